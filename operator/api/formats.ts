// The version of each thing that outlives a release. test/fixtures/formats has samples, which must always open.

/** Adding a field needs no new version. A change that an older reader would misread does. */
export const FORMAT_VERSIONS = {
  'task folder': 1,
  rubric: 1,
  'browser submission': 1,
  'event log': 1,
  replay: 1,
  trace: 1,
  ledger: 1,
  results: 1,
} as const;
export type Format = keyof typeof FORMAT_VERSIONS;

export function objectionToVersion(format: Format, version: unknown): string | undefined {
  const known = FORMAT_VERSIONS[format];
  if (typeof version !== 'number' || !Number.isInteger(version) || version < 1)
    return `This ${format} needs a format version that is a whole number, such as ${known}.`;
  if (version > known)
    return `This ${format} has format version ${version}, and this Rollyard reads up to ${known}. Upgrade Rollyard.`;
  return undefined;
}

export function requireKnownVersion(format: Format, version: unknown): void {
  const objection = objectionToVersion(format, version);
  if (objection) throw new Error(objection);
}
