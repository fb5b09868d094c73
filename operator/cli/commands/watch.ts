import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../api/errors.ts';
import { artifactsOf } from '../../api/gateway.ts';
import { HttpError } from '../../api/http.ts';
import { isFinished, isOpen, type Rollout } from '../../api/rollout.ts';
import { serveViewer, type Subject } from '../../viewer/server.ts';
import { RECORDINGS, type Recording, type View } from '../../viewer/view.ts';
import { browse, type BrowseFlags } from '../browse.ts';
import { complain, outcomeOf, reportWaits } from '../output.ts';
import type { Session } from '../session.ts';

function recordingsOf({ status }: Rollout): Recording[] {
  return RECORDINGS.filter((recording) => status.artifacts?.[recording]);
}

function viewOf(rollout: Rollout, control: boolean): View {
  const names = { name: rollout.metadata.name, task: rollout.spec.task };
  if (!isFinished(rollout)) return { ...names, mode: 'live', control };
  return { ...names, mode: 'finished', outcome: outcomeOf(rollout), recordings: recordingsOf(rollout) };
}

function requireScreen(rollout: Rollout): void {
  const { metadata, status } = rollout;
  if (isOpen(rollout) && !status.endpoints?.rfb)
    throw new Error(`Rollout "${metadata.name}" has no screen: its Environment does not offer rfb.`);
  if (isFinished(rollout) && recordingsOf(rollout).length === 0)
    throw new Error(`Rollout "${metadata.name}" is ${status.phase}, and left no recording of a screen.`);
}

/** Serves until it is interrupted. A live view turns into the replay when the Rollout ends. */
export async function watch(
  session: Session,
  name: string,
  flags: BrowseFlags & { control?: boolean },
): Promise<void> {
  const { rollouts } = session;
  const { control = false, port = 0 } = flags;
  let rollout = await rollouts.started(await rollouts.get(name), reportWaits());
  if (!isOpen(rollout)) rollout = await rollouts.finished(rollout);
  requireScreen(rollout);

  const { metadata } = rollout;
  const gateway = await session.gateway();
  const finished = Promise.withResolvers<void>();
  const subject: Subject = {
    view: () => viewOf(rollout, control),
    finished: finished.promise,
    tunnel: () =>
      gateway.tunnel(metadata, 'rfb', { viewOnly: !control }).catch((error: unknown) => {
        // A browser tells its page nothing about why a WebSocket failed.
        complain(messageOf(error));
        throw error;
      }),
    download(recording) {
      const digest = rollout.status.artifacts?.[recording];
      if (!digest) throw new HttpError(404, `The Rollout has no ${recording}.`);
      return gateway.download(artifactsOf(metadata), digest);
    },
  };
  const script = await readFile(join(import.meta.dirname, 'viewer.js'), 'utf8');
  const site = await serveViewer(subject, script, port);
  await browse({ url: site.url }, flags);

  try {
    rollout = await rollouts.finished(rollout);
  } catch (error) {
    await site.close();
    throw error;
  }
  finished.resolve();
  console.error(`${name} is ${rollout.status.phase}. The page shows its recordings until you press Ctrl-C.`);
}
