import { writeFileSync } from 'node:fs';

const bookings = await (await fetch('http://127.0.0.1:3000/bookings')).json();
const [{ room, meeting } = {}] = bookings;
const isRight = bookings.length === 1 && room === 'Library' && meeting.trim() === 'Budget review';

const verdict = { reward: Number(isRight), message: `The app has ${bookings.length} bookings.` };
writeFileSync(process.env.ROLLYARD_VERDICT, JSON.stringify(verdict));
