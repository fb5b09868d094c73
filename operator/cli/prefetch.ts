import { Readable } from 'node:stream';
import {
  keyOfArtifact,
  MAX_FILES_IN_BATCH,
  TRACE_NAME,
  type ArtifactName,
  type BlobOwner,
} from '../api/gateway.ts';
import type { Gateway } from '../client/gateway.ts';
import type { Row } from '../results/ledger.ts';
import type { Store } from './attempt-folder.ts';

/** As many as fit in one batch, with a trace and six artifacts each. */
export const ROWS_IN_BATCH = Math.floor(MAX_FILES_IN_BATCH / 7);

function filesOf({ episode, submission, rollout, artifacts = {} }: Row): ArtifactName[] {
  const { submission: _listedAlready, ...others } = artifacts;
  return [
    ...(episode ? [{ uid: episode.uid, name: TRACE_NAME }] : []),
    ...(submission ? [{ uid: submission.uid, name: submission.submission }] : []),
    ...(rollout ? Object.values(others).map((name) => ({ uid: rollout.uid, name })) : []),
  ];
}

/** The gateway's store, with the small files of these rows already at hand. */
export async function prefetched(
  gateway: Store & Pick<Gateway, 'downloadSmall'>,
  namespace: string,
  rows: readonly Row[],
): Promise<Store> {
  const files = rows.flatMap(filesOf).slice(0, MAX_FILES_IN_BATCH);
  // If this fails, each file is tried by itself, and its own failure is reported.
  const contents = files.length > 0 ? await gateway.downloadSmall(namespace, files).catch(() => []) : [];
  const atHand = new Map(files.map((file, index) => [keyOfArtifact(file), contents[index]]));

  function find({ id: uid }: BlobOwner, name: string): Readable | undefined {
    const content = atHand.get(keyOfArtifact({ uid, name }));
    return content && Readable.from([content]);
  }
  return {
    download: async (owner, digest) => find(owner, digest) ?? gateway.download(owner, digest),
    trace: async (owner) => find(owner, TRACE_NAME) ?? gateway.trace(owner),
  };
}
