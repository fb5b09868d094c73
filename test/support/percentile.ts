export function percentile(values: number[], fraction: number) {
  return values.toSorted((a, b) => a - b)[Math.ceil(fraction * values.length) - 1]!;
}
