import { createReadStream, readlinkSync } from 'node:fs';
import { sep } from 'node:path';
import type { Entry } from '../api/archive.ts';
import type { Rollout } from '../api/rollout.ts';
import { isFolder, listFiles } from '../tasks/files.ts';
import { copyToWorkspace, logIn } from '../tools/ssh/connection.ts';
import type { Session } from './session.ts';

/** Lists the folder now, so that a mistake costs no Rollout, and returns the step that copies it. */
export async function prepareCopy(
  folder: string,
): Promise<(session: Session, rollout: Rollout) => Promise<void>> {
  if (!isFolder(folder)) throw new Error(`--files: ${folder} is not a folder.`);
  const entries: Entry[] = [];
  for (const { path, source, kind, size, executable } of listFiles(folder)) {
    if (kind === 'file') entries.push({ path, executable, size, open: () => createReadStream(source) });
    else if (kind === 'link') entries.push({ path, linkTo: readlinkSync(source).replaceAll(sep, '/') });
    else console.error(`Skipping ${source}: neither a file nor a link.`);
  }

  return async (session, { metadata }) => {
    const shell = await logIn(await (await session.gateway()).tunnel(metadata, 'ssh'));
    await copyToWorkspace(shell, entries).finally(() => shell.end());
  };
}
