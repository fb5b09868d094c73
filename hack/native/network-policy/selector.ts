import type { Labels, Selector } from './model.ts';

/** An empty selector matches everything. */
export function matches(
  { matchLabels = {}, matchExpressions = [] }: Selector = {},
  labels: Labels = {},
): boolean {
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, operator, values = [] }) => {
      const exists = Object.hasOwn(labels, key);
      const listed = values.some((value) => value === labels[key]);
      return { In: listed, NotIn: !listed, Exists: exists, DoesNotExist: !exists }[operator];
    })
  );
}
