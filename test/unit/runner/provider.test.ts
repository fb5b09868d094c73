import { describe, expect, test } from '@jest/globals';
import { providerFor } from '../../../operator/runner/model/provider.ts';

describe("a model's Secret", () => {
  const encoded = (fields: object) =>
    Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, btoa(value)]));
  const secrets = {
    'agent-openai': { apiKey: 'paid\n' },
    'agent-vllm': { baseUrl: 'http://vllm/v1' },
    'agent-other': { apiKey: 'other' },
  };
  const kube: any = { get: async (_resource, { name }) => secrets[name] && { data: encoded(secrets[name]) } };
  const find = (model: object) => providerFor(model as any, 'lab', kube);

  test.each([
    [{ name: 'openai/m' }, { apiKey: 'paid', baseUrl: '' }],
    [{ name: 'vllm/m' }, { apiKey: '', baseUrl: 'http://vllm/v1' }],
    [{ name: 'openai/m', baseUrl: 'http://mine' }, { baseUrl: 'http://mine' }],
    [
      { name: 'openai/m', baseUrl: 'http://mine', secret: 'agent-other' },
      { apiKey: 'other', baseUrl: 'http://mine' },
    ],
  ])('for %j', async (model, provider) => {
    expect(await find(model)).toEqual(provider);
  });

  test.each(['anthropic/m', 'other/m'])(
    'for %s is lacking, and the message has the command',
    async (name) => {
      await expect(find({ name })).rejects.toMatchObject({
        reason: 'ModelNotConfigured',
        message: expect.stringContaining('kubectl create secret'),
      });
    },
  );
});
