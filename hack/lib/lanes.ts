/** Suites on real pods mostly wait, so they run side by side, each in a namespace that `hack/values.yaml` lists. */
export const LANES = [1, 2];

export const namespaceOfLane = (lane: number): string => `rollyard-test-${lane}`;
