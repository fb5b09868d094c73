import { expect, test } from '@jest/globals';
import { turnAt } from '../../../operator/runner/turn.ts';
import { rollout } from '../../support/objects.ts';

const [MODEL, SCRIPT] = [{ model: { name: 'openai/a' } }, { reference: {} }];

test.each<[string, object, object, object, string]>([
  ['claims what nobody has', MODEL, {}, {}, 'claim'],
  ['unless it is stopping', MODEL, {}, { isDraining: true }, 'leave'],
  ['finishes its own even then', MODEL, { runner: 'me' }, { isDraining: true }, 'work'],
  ["leaves a living runner's alone", SCRIPT, { runner: 'other' }, { isHolderAlive: true }, 'leave'],
  ["takes a lost runner's script over", SCRIPT, { runner: 'other' }, {}, 'claim'],
  ['but never its model', MODEL, { runner: 'other' }, {}, 'lost'],
  ['whose work it submits if that had ended', MODEL, { runner: 'other', stop: 'StepLimit' }, {}, 'work'],
  ['unless an answer went with it', MODEL, { runner: 'other', stop: 'Done' }, {}, 'lost'],
  ['or is about to follow', MODEL, { runner: 'other', stop: 'Done' }, { isHolderAlive: true }, 'leave'],
  ['needs no claim to do nothing', { none: {} }, {}, {}, 'work'],
])('a runner %s', (_name, agent, status, changes, kind) => {
  const observed = {
    rollout: rollout('Ready', { agent }, { agent: status }),
    identity: 'me',
    isDraining: false,
    isHolderAlive: false,
  };
  expect(turnAt({ ...observed, ...changes }).kind).toBe(kind);
});
