import PQueue from 'p-queue';

export const times = <T>(count: number, work: () => Promise<T>, concurrency = count) =>
  new PQueue({ concurrency }).addAll(Array.from({ length: count }, () => work));
