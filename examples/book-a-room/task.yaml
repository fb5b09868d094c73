version: 1
environment: browser
prompt: Book the smallest room that seats six, for the meeting "Budget review". Book nothing else.
services:
  - name: app
    image: node:24-trixie-slim
    port: 3000
    readyPath: /
    # Your app would be in its image. This one is here, so that there is nothing to build.
    command: [node, -e]
    args:
      - |
        const rooms = { Attic: 4, Library: 8, Hall: 40 };
        const bookings = [];
        const escape = (text) => text.replace(/[<&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
        const page = () => `<!doctype html><meta charset="utf-8"><title>Rooms</title>
          <body style="font: 20px sans-serif; margin: 3em"><h1>Book a room</h1><form method="post">
          <label>Meeting <input name="meeting" required></label>
          <label>Room <select name="room">${Object.entries(rooms).map(
            ([room, seats]) => `<option value="${room}">${room}, ${seats} seats</option>`).join('')}</select></label>
          <button>Book</button></form>
          <ul>${bookings.map(({ room, meeting }) => `<li>${room}: ${escape(meeting)}</li>`).join('')}</ul>`;

        http.createServer(async (request, response) => {
          if (request.url === '/bookings') return response.end(JSON.stringify(bookings));
          if (request.method !== 'POST') return response.setHeader('content-type', 'text/html').end(page());
          const form = new URLSearchParams(await require('node:stream/consumers').text(request));
          const [room, meeting] = [form.get('room'), form.get('meeting')];
          if (Object.hasOwn(rooms, room) && meeting) bookings.push({ room, meeting });
          response.writeHead(303, { location: '/' }).end();
        }).listen(3000, '127.0.0.1');
grader:
  name: script
  options:
    page: http://localhost:3000/
    image: node:24-trixie-slim # The browser's own has no Node.
    command: node check.mjs
    files: []
wrong:
  books-both: { caughtBy: '2 bookings' }
