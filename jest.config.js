const project = (displayName, pattern) => ({
  displayName,
  roots: ['<rootDir>/test'],
  testMatch: [`<rootDir>/test/${pattern}/*.test.ts`],
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^rollyard/office$': '<rootDir>/graders/office/library/index.ts' },
  transform: {
    '\\.ts$': ['@swc/jest', { jsc: { target: 'es2024', experimental: { keepImportAttributes: true } } }],
  },
});

const capped = { setupFilesAfterEnv: ['<rootDir>/test/memory-cap.ts'] };

export default {
  projects: [
    { ...project('unit', 'unit/**'), ...capped },
    // Graders with their real tools, which need no cluster.
    { ...project('sandbox', 'integration/*'), ...capped },
    project('integration', 'integration'),
    project('e2e', 'e2e'),
    // These break or starve what every other test shares.
    project('alone', 'e2e/alone'),
  ],
  testSequencer: '<rootDir>/test/sequencer.ts',
  testTimeout: 180_000,
};
