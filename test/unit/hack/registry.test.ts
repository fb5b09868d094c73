import { expect, test } from '@jest/globals';
import { checkedRegistry, needsTls } from '../../../hack/images/registry.ts';

test.each([
  ['registry.example/some/team', true],
  ['registry:5000', true],
  ['localhost.example/team', true],
  ['127.0.0.1.example', true],
  ['localhost:5000/team', false],
  ['127.0.0.1:5000', false],
])('%s is a registry, and needs TLS: %s', (registry, tls) => {
  expect(checkedRegistry(`${registry}/`)).toBe(registry);
  expect(needsTls(`${registry}/services:1`)).toBe(tls);
});

test.each(['', 'team', 'team/rollyard', 'https://registry.example', 'registry.example/Team'])(
  '"%s" is no registry',
  (given) => expect(() => checkedRegistry(given)).toThrow('REGISTRY must be a host'),
);
