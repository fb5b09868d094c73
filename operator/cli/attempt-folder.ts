// One attempt's trace, submission and grade, as files.
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import split from 'split2';
import { messageOf } from '../api/errors.ts';
import { artifactsOf, type BlobOwner } from '../api/gateway.ts';
import { readSnapshot } from '../api/submission.ts';
import { parseTrace } from '../api/trace.ts';
import type { RolloutId, Row } from '../results/ledger.ts';

const TRACE = 'trace.jsonl';

const FILE_NAMES: Record<string, string> = {
  log: 'grader.log',
  result: 'result.json',
  events: 'events.jsonl',
  screenshot: 'screenshot.png',
  replay: 'replay.bin',
};

export interface Store {
  download(owner: BlobOwner, digest: string): Promise<Readable>;
  trace(owner: BlobOwner): Promise<Readable>;
}

/** A path below a folder, with its own folders made. An agent's name for a file cannot lead elsewhere, on any system. */
async function placeIn(folder: string, name: string): Promise<string> {
  const path = resolve(folder, name);
  if (!path.startsWith(resolve(folder) + sep)) throw new Error('Its name leads out of the folder.');
  await mkdir(dirname(path), { recursive: true });
  return path;
}

/** Leaves no part of a file that would pass for the whole. */
async function save(source: Readable, path: string): Promise<void> {
  await pipeline(source, createWriteStream(path)).catch(async (error: unknown) => {
    await rm(path, { force: true });
    throw error;
  });
}

async function imagesIn(tracePath: string): Promise<Set<string>> {
  const digests = new Set<string>();
  for await (const line of createReadStream(tracePath).pipe(split()) as AsyncIterable<string>) {
    const contents = parseTrace(line).flatMap((event) => (event.type === 'result' ? event.content : []));
    for (const content of contents) if (content.type === 'image') digests.add(content.digest);
  }
  return digests;
}

/** Writes all that it can, and resolves with a line for each part that it could not. */
export async function saveAttempt(
  store: Store,
  namespace: string,
  row: Row,
  folder: string,
): Promise<string[]> {
  const problems: string[] = [];

  async function part(name: string, write: (path: string) => Promise<void>): Promise<void> {
    try {
      await write(await placeIn(folder, name));
    } catch (error) {
      problems.push(`${join(folder, name)}: ${messageOf(error)}`);
    }
  }

  function blob(name: string, owner: BlobOwner, digest: string): Promise<void> {
    return part(name, async (path) => save(await store.download(owner, digest), path));
  }

  function trace(owner: BlobOwner): Promise<void> {
    return part(TRACE, async (path) => {
      await save(await store.trace(owner), path);
      if (row.usage.steps > 0 && (await stat(path)).size === 0)
        throw new Error('The store no longer has it.');
      for (const digest of await imagesIn(path))
        await blob(`screenshots/${digest.replace('sha256:', '')}.png`, owner, digest);
    });
  }

  function submission(owner: BlobOwner, digest: string): Promise<void> {
    return part('submission', async (path) => {
      // A submission is small by its limits, and is read as its grader read it: regular files only.
      const { files } = await readSnapshot(Readable.from(await buffer(await store.download(owner, digest))));
      await mkdir(path);
      for (const [name, content] of files)
        await part(`submission/${name}`, (file) => writeFile(file, content, { flag: 'wx' }));
    });
  }

  // After a regrade, the trace and perhaps the submission belong to earlier Rollouts.
  const ownerOf = ({ uid }: RolloutId): BlobOwner => artifactsOf({ namespace, uid });
  if (row.episode) await trace(ownerOf(row.episode));
  if (row.submission) await submission(ownerOf(row.submission), row.submission.submission);
  for (const [name, digest] of Object.entries(row.artifacts ?? {}))
    if (row.rollout && name !== 'submission')
      await blob(FILE_NAMES[name] ?? name, ownerOf(row.rollout), digest);
  return problems;
}
