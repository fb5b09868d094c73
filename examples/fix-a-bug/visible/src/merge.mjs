export function merge(bookings) {
  const merged = [];
  for (const [start, end] of bookings.toSorted(([a], [b]) => String(a).localeCompare(String(b)))) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = end;
    else merged.push([start, end]);
  }
  return merged;
}
