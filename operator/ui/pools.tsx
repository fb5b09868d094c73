import type { VNode } from 'preact';
import type { EnvironmentView } from '../api/views.ts';
import { Card, Facts, Heading } from './parts/layout.tsx';
import { Listing } from './parts/listing.tsx';
import { Badge, Bar } from './parts/marks.tsx';
import { Empty, Notice } from './parts/states.tsx';

function Pool({ name, warm, starting, warmPool, obstacle, image, capabilities }: EnvironmentView): VNode {
  const room = Math.max(warmPool.max, warm + starting, 1);
  const badge =
    warm > 0 ? <Badge text="Warm" tone="good" /> : <Badge text={starting > 0 ? 'Filling' : 'Empty'} />;
  return (
    <Card title={name} tools={obstacle ? <Badge text={obstacle.reason} tone="fault" /> : badge}>
      <div class="stack">
        <p>
          <strong class="figure">{warm}</strong> <span class="muted">warm, {starting} starting</span>
        </p>
        <Bar shares={{ good: warm / room, live: starting / room }} />
        {obstacle?.message && <Notice>{obstacle.message}</Notice>}
        <Facts
          of={{
            Bounds: `${warmPool.min} to ${warmPool.max} pods`,
            Endpoints: capabilities.join(', '),
            Image: image,
          }}
        />
      </div>
    </Card>
  );
}

export function PoolsPage(): VNode {
  const empty = (
    <Empty title="No Environments" command="kubectl get environments.rollyard.dev">
      The chart installs its own in each namespace that it serves.
    </Empty>
  );
  return (
    <>
      <Heading
        title="Warm pools"
        about="Pods that wait for a Rollout. Each pool follows demand within its bounds."
      />
      <Listing<EnvironmentView> resource="environments" empty={empty}>
        {(items) => (
          <div class="tiles">
            {items
              .toSorted((a, b) => a.name.localeCompare(b.name))
              .map((environment) => (
                <Pool key={environment.uid} {...environment} />
              ))}
          </div>
        )}
      </Listing>
    </>
  );
}
