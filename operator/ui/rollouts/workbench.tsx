// An open Rollout: watching it, working in it, and ending it.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { tunnelPath } from '../../api/gateway.ts';
import { useBase, useRights } from '../data.ts';
import { post } from '../gateway.ts';
import { useRoute } from '../hooks.ts';
import { Action } from '../parts/action.tsx';
import { Card } from '../parts/layout.tsx';
import { Badge } from '../parts/marks.tsx';
import { Empty, lazy, Notice } from '../parts/states.tsx';
import type { Connection } from './connection.ts';
import { useControl } from './control.ts';
import type { Subject } from './subject.ts';

const Desktop = lazy('desktop', async () => (await import('./screen.tsx')).Desktop);
const Terminal = lazy('terminal', async () => (await import('./terminal.tsx')).Terminal);

/** A desktop or a terminal takes every other key, Tab too. */
function letFocusLeave(event: KeyboardEvent): void {
  if (event.key === 'Tab' && event.shiftKey) event.stopPropagation();
}

function Reconnecting({ children }: { children: (onClose: Connection['onClose']) => VNode }): VNode {
  const [tries, setTries] = useState(0);
  const [reason, setReason] = useState<string>();
  function reconnect(): void {
    setReason(undefined);
    setTries(tries + 1);
  }
  return (
    <div key={tries} class="stack" onKeyDownCapture={letFocusLeave}>
      {reason !== undefined && (
        <Notice>
          {reason || 'The connection has closed.'} <button onClick={reconnect}>Connect again</button>
        </Notice>
      )}
      {children(setReason)}
    </div>
  );
}

/** Looking at a page never disturbs an agent: control has to be asked for. */
export function Workbench({ name = '', uid = '', endpoints = {} }: Subject): VNode {
  const { namespace } = useRoute();
  const base = useBase();
  const { act } = useRights();
  const [isWanted, toggleControl] = useControl(uid);
  const hasControl = Boolean(act && isWanted);
  const toggle = (on: string, off: string): VNode | false | undefined =>
    act && <button onClick={toggleControl}>{hasControl ? off : on}</button>;

  const screen = tunnelPath({ namespace, name }, 'rfb', !hasControl);
  const mode = hasControl ? <Badge text="You have control" tone="live" /> : <Badge text="View only" />;
  return (
    <>
      {endpoints.rfb && (
        <Card title="Desktop" tools={[mode, toggle('Take control', 'Only watch')]}>
          <Reconnecting key={screen}>
            {(onClose) => <Desktop path={screen} hasControl={hasControl} onClose={onClose} />}
          </Reconnecting>
        </Card>
      )}
      {endpoints.ssh && (
        <Card title="Terminal" tools={toggle('Open a terminal', 'Close the terminal')}>
          {hasControl ? (
            <Reconnecting>
              {(onClose) => <Terminal path={`${base}/rollouts/${name}/terminal`} onClose={onClose} />}
            </Reconnecting>
          ) : act === false ? (
            <Empty title="You may only watch">A terminal needs the rights of the chart's users.</Empty>
          ) : (
            <p class="muted">
              A shell in /workspace, as the agent. What you do there is graded with its work.
            </p>
          )}
        </Card>
      )}
    </>
  );
}

export function Endings({ name, open, phase, agentName, endpoints }: Subject): VNode | null {
  const path = `${useBase()}/rollouts/${name}`;
  if (!useRights().end || !name || !(open || phase === 'Pending')) return null;
  return (
    <>
      <Action
        label="Cancel"
        title="Cancel this Rollout?"
        verbs={['Cancel the Rollout', 'Cancelling…']}
        perform={() => post(`${path}/cancel`)}
      >
        <p>It ends with no reward, and the work is lost.</p>
      </Action>
      {open && (
        <Action
          label="Submit"
          isPrimary={!agentName}
          title="Submit this work?"
          verbs={['Grade it', 'Grading…']}
          perform={({ answer }) => post(`${path}/submit`, { answer: answer || undefined })}
        >
          <p>
            {agentName ? `${agentName} is cut off` : 'Every connection closes'}, and the work is graded as it
            stands.
          </p>
          {endpoints?.ssh && (
            <label>
              Answer, if the prompt asks for one
              <textarea name="answer" rows={3} />
            </label>
          )}
        </Action>
      )}
    </>
  );
}
