// The screen, live or replayed. It brings noVNC with it, so it is loaded only when needed.
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { parseReplay, type Replay } from '../../api/rfb/replay.ts';
import { display, noticeOf, Player, type PlayerState } from '../../viewer/display.ts';
import { useGet } from '../data.ts';
import { socketUrl } from '../gateway.ts';
import { Icon } from '../parts/icon.tsx';
import { Loaded, Notice } from '../parts/states.tsx';
import { useBlobPath, type Artifact } from './artifacts.tsx';
import type { Connection } from './connection.ts';

export function Desktop({ path, hasControl, onClose }: Connection & { hasControl: boolean }): VNode {
  const target = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!target.current) return undefined;
    const screen = display(target.current, socketUrl(path), hasControl);
    let isOpen = true;
    screen.addEventListener('connect', () => hasControl && screen.focus({ preventScroll: true }));
    screen.addEventListener('disconnect', () => {
      isOpen = false;
      onClose('');
    });
    return () => isOpen && screen.disconnect();
  }, [path]);
  return <div ref={target} class="screen" />;
}

function Playing({ replay }: { replay: Replay }): VNode {
  const target = useRef<HTMLDivElement>(null);
  const player = useRef<Player>(null);
  const [state, setState] = useState<PlayerState>();
  useEffect(() => {
    player.current = target.current && new Player(target.current, replay, setState);
    return () => player.current?.close();
  }, [replay]);
  const notice = noticeOf(replay);
  return (
    <div class="card stack">
      {notice && <Notice>{notice}</Notice>}
      <div ref={target} class="screen" />
      <div class="row player">
        <button
          class="primary"
          title={state?.isPlaying ? 'Pause' : 'Play'}
          onClick={() => player.current?.toggle()}
        >
          <Icon name={state?.isPlaying ? 'pause' : 'play'} />
        </button>
        <input
          type="range"
          aria-label="Position"
          step="any"
          max={replay.durationMs}
          value={state?.positionMs ?? 0}
          onInput={({ currentTarget }) => player.current?.moveTo(currentTarget.valueAsNumber)}
        />
        <span class="muted" role="timer">
          {state?.time}
        </span>
      </div>
    </div>
  );
}

export function ReplayPlayer(artifact: Artifact): VNode {
  const parse = async (response: Response): Promise<Replay> => parseReplay(await response.bytes());
  const replay = useGet(useBlobPath(artifact), { parse, isFixed: true });
  return <Loaded result={replay}>{(data) => <Playing replay={data} />}</Loaded>;
}
