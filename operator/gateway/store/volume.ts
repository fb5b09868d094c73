import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, open, opendir, rename, rm, rmdir, stat, statfs, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { HttpError } from '../../api/http.ts';
import type { Shelf } from './shelf.ts';

const FULL =
  "The store's volume is full. Enlarge its PersistentVolumeClaim, or delete Evals and lower store.retentionDays.";

/** A folder that one gateway has to itself. */
export async function openVolume(root: string): Promise<Shelf> {
  const drafts = join(root, 'partial');
  await rm(drafts, { recursive: true, force: true });
  await mkdir(drafts, { recursive: true });

  async function* list(folder: string): ReturnType<Shelf['list']> {
    if (!existsSync(join(root, folder))) return;
    for await (const entry of await opendir(join(root, folder))) {
      const key = relative(root, join(entry.parentPath, entry.name));
      if (entry.isDirectory()) yield* list(key);
      else yield { key, modifiedMs: (await stat(join(root, key))).mtimeMs };
    }
  }

  return {
    async write(key, content) {
      const [draft, path] = [join(drafts, randomUUID()), join(root, key)];
      try {
        await writeFile(draft, content, { flush: true });
        await mkdir(dirname(path), { recursive: true });
        await rename(draft, path);
      } catch (error) {
        await rm(draft, { force: true });
        throw hasCode(error, 'ENOSPC', 'EDQUOT') ? new HttpError(507, FULL) : error;
      }
    },

    async read(key) {
      try {
        const file = await open(join(root, key));
        return { size: (await file.stat()).size, content: file.createReadStream() };
      } catch (error) {
        if (hasCode(error, 'ENOENT')) return undefined;
        throw error;
      }
    },

    list,

    async remove(key) {
      await rm(join(root, key), { force: true });
      // Folders go with their last file, or they would use up the inodes.
      const removeEmpty = (folder: string): Promise<void> =>
        folder === '.'
          ? Promise.resolve()
          : rmdir(join(root, folder)).then(
              () => removeEmpty(dirname(folder)),
              () => {},
            );
      await removeEmpty(dirname(key));
    },

    async room() {
      const { bavail, blocks, bsize } = await statfs(root);
      return { freeBytes: bavail * bsize, totalBytes: blocks * bsize };
    },
  };
}

function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException).code ?? '');
}
