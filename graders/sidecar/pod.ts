import type { ObjectName } from '../../operator/api/meta.ts';
import type { Claim, RolloutStatus } from '../../operator/api/rollout.ts';
import type { Assignment } from '../../operator/api/sidecar.ts';
import type { Grader, Judge } from '../grader.ts';
import type { Sandbox } from '../sandbox/client.ts';
import type { Rooms } from '../sandbox/rooms.ts';
import type { Endpoints } from './endpoints.ts';
import type { Screen } from './screen/screen.ts';
import type { Store } from './store.ts';
import type { Workspace } from './workspace.ts';

/** The world outside the sidecar, once all of it has answered. */
export interface Pod {
  networkPolicy: Claim['networkPolicy'];
  has: Grader['needs'];
  endpoints: Endpoints;
  workspace: Workspace;
  sandbox: Sandbox;
  rooms?: Rooms;
  screen?: Screen;
  reachGateway(): Promise<void>;
  prepareToWrite(): void;
  storeFor(assignment: Assignment): Store;
  judgeFor(assignment: Assignment): Promise<Judge | undefined>;
  writeStatus(rollout: ObjectName, status: RolloutStatus): Promise<void>;
}

/** Whether every container in which a submission may run is still there. */
export function canGrade({ sandbox, rooms }: Pod): boolean {
  return sandbox.connected && (rooms?.connected ?? true);
}
