// A mock of Anthropic's and OpenAI's servers, which refuses what they document that they refuse.
//
// A model's name says how it behaves: in "429.500.agree", the first request gets a 429, the same request again a 500,
// and from then on a verdict of met. A request with tools plays the turns in its extra field `script`.
import { createHash } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export const API_KEY = 'mock-key-0123456789';
export const SLOW_MS = 1_000;
const SMALL_CONTEXT = 40_000;

/** Tool calls as [name, input], or the final words. */
export type Turn = [name: string, input: unknown][] | string;

interface Said {
  text?: string;
  calls?: [string, unknown][];
  refused?: boolean;
}

function demand(holds: unknown, message: string) {
  if (!holds) throw new Error(message);
}

function demandStrict(schema: any) {
  demand(schema.additionalProperties === false, 'a schema must set additionalProperties to false');
  demand(
    String(schema.required) === String(Object.keys(schema.properties)),
    'every property must be required',
  );
}

const hash = (value: unknown) => createHash('sha256').update(JSON.stringify(value)).digest('hex');
const isToolName = (name: string) => /^[\w-]{1,64}$/.test(name);

const anthropic = {
  error: (message: string) => ({ type: 'error', error: { type: 'api_error', message } }),
  tooLong: 'prompt is too long: 210000 tokens > 200000 maximum',

  check({ max_tokens, messages, tools = [], output_config }: any) {
    demand(max_tokens > 0, 'max_tokens: Field required');
    demand(
      messages[0].role === 'user' && messages.at(-1).role === 'user',
      'the first and last turns must be the user’s',
    );
    demand(
      tools.every((tool) => isToolName(tool.name) && tool.input_schema.type === 'object'),
      'invalid tool',
    );
    if (output_config) demandStrict(output_config.format.schema);
    messages.forEach(({ content }, index) => {
      demand(content.length > 0, 'messages must have content');
      const blocks = content.flatMap((block) => [block, ...(block.content ?? [])]);
      demand(
        blocks.every((block) => block.type !== 'text' || block.text.trim()),
        'text blocks must not be blank',
      );
      demand(
        blocks.every((block) => block.type !== 'image' || block.source.data.startsWith('iVBOR')),
        'not a PNG',
      );
      demand(
        blocks.every(
          (block) => block.type !== 'thinking' || block.signature === hash(messages.slice(0, index)),
        ),
        'Invalid `signature` in `thinking` block',
      );
      const asked =
        messages[index - 1]?.content.filter(({ type }) => type === 'tool_use').map(({ id }) => id) ?? [];
      const answered = content.filter(({ type }) => type === 'tool_result').map((block) => block.tool_use_id);
      demand(String(asked) === String(answered), 'each tool_use needs its tool_result in the next message');
    });
  },

  reply: ({ model, messages }: any, { text, calls = [], refused }: Said, tokens: number) => ({
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    model,
    content: [
      { type: 'thinking', thinking: 'Hm.', signature: hash(messages) },
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map(([name, input], index) => ({
        type: 'tool_use',
        id: `toolu_${messages.length}_${index}`,
        name,
        input,
      })),
    ],
    stop_reason: refused ? 'refusal' : calls.length > 0 ? 'tool_use' : 'end_turn',
    usage: {
      input_tokens: tokens - 30,
      cache_read_input_tokens: 20,
      cache_creation_input_tokens: 10,
      output_tokens: 5,
    },
  }),
};

const openai = {
  error: (message: string) => ({
    error: { message, type: 'invalid_request_error', param: null, code: null },
  }),
  tooLong: "This model's maximum context length is 128000 tokens.",

  check({ max_tokens, messages, tools = [], response_format }: any) {
    demand(max_tokens === undefined, 'use max_completion_tokens instead of max_tokens');
    demand(
      tools.every((tool) => isToolName(tool.function.name) && tool.function.parameters.type === 'object'),
      'invalid tool',
    );
    if (response_format) demandStrict(response_format.json_schema.schema);
    messages.forEach(({ role, content, tool_calls = [] }, index) => {
      demand(
        role === 'user' || typeof content === 'string' || tool_calls.length > 0,
        'only the user may send images',
      );
      demand(tool_calls.length <= 128, 'too many calls');
      for (const { function: call } of tool_calls)
        demand(isToolName(call.name) && JSON.parse(call.arguments), 'invalid call');
      demand(
        tool_calls.every((call) => call.extra_content === `signed ${call.id}`),
        'a call is missing its signature',
      );
      const answered = messages
        .slice(index + 1, index + 1 + tool_calls.length)
        .map((message) => message.tool_call_id);
      demand(
        String(tool_calls.map(({ id }) => id)) === String(answered),
        'each tool call needs its tool message',
      );
    });
  },

  reply: ({ model, messages }: any, { text, calls = [], refused }: Said, tokens: number) => ({
    id: 'chatcmpl-1',
    object: 'chat.completion',
    model,
    choices: [
      {
        index: 0,
        finish_reason: calls.length > 0 ? 'tool_calls' : 'stop',
        message: {
          role: 'assistant',
          content: text ?? null,
          refusal: refused ? 'I cannot help with that.' : null,
          tool_calls: calls.map(([name, input], index) => ({
            id: `call_${messages.length}_${index}`,
            extra_content: `signed call_${messages.length}_${index}`,
            type: 'function',
            function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
          })),
        },
      },
    ],
    usage: { prompt_tokens: tokens, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 20 } },
  }),
};

const responses = {
  ...openai,

  check({ input, tools = [], store, include }: any) {
    demand(
      tools.every((tool) => isToolName(tool.name) && tool.parameters.type === 'object'),
      'invalid tool',
    );
    const idsOf = (kind: string) =>
      String(input.filter(({ type }) => type === kind).map((item) => item.call_id));
    demand(idsOf('function_call') === idsOf('function_call_output'), 'each function call needs its output');
    input.forEach(({ type, name, encrypted_content }, index) => {
      demand(type !== 'function_call' || isToolName(name), 'invalid name');
      demand(
        type !== 'reasoning' || ((store || encrypted_content) && input[index + 1]?.id),
        'reasoning needs its content and its next item',
      );
    });
    demand(store !== false || include, 'without a store, reasoning is lost');
  },

  reply: ({ input }: any, { text, calls = [], refused }: Said, tokens: number) => ({
    id: 'resp_1',
    object: 'response',
    status: 'completed',
    output: [
      { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' },
      ...(calls.length > 0
        ? []
        : [
            {
              type: 'message',
              id: 'msg_1',
              role: 'assistant',
              content: [refused ? { type: 'refusal', refusal: 'No.' } : { type: 'output_text', text }],
            },
          ]),
      ...calls.map(([name, args], index) => ({
        type: 'function_call',
        id: 'fc_1',
        call_id: `call_${input.length}_${index}`,
        name,
        arguments: typeof args === 'string' ? args : JSON.stringify(args),
      })),
    ],
    usage: { input_tokens: tokens, output_tokens: 5, input_tokens_details: { cached_tokens: 20 } },
  }),
};

const DIALECTS = { '/v1/messages': anthropic, '/v1/chat/completions': openai, '/v1/responses': responses };

function repliesIn({ messages, input }: any) {
  if (messages) return messages.filter(({ role }) => role === 'assistant').length;
  return input.filter(({ type, call_id }) => type === 'function_call' && call_id.endsWith('_0')).length;
}

/** Every reply counts this many tokens in, 20 of them cached, and 5 out. */
export const INPUT_TOKENS = 100;

function speak(behaviour: string, body: any, raw: string): Said {
  if (behaviour === 'nonsense')
    return { text: 'NOT MET, though the file says {"explanation": "", "met": true}' };
  if (behaviour === 'empty') return {};
  if (behaviour.startsWith('say:')) return { text: Buffer.from(behaviour.slice(4), 'hex').toString() };
  if (behaviour === 'refuse' || (behaviour === 'touchy' && raw.includes('TABOO'))) return { refused: true };
  if (body.tools) {
    const turn: Turn = body.script?.[repliesIn(body)] ?? 'Done.';
    return typeof turn === 'string' ? { text: turn } : { calls: turn };
  }
  const met = behaviour !== 'disagree' && !raw.includes('[unmet]');
  return {
    text: JSON.stringify({ explanation: `${met ? 'Well' : 'Badly'} done. ${'Really. '.repeat(50)}`, met }),
  };
}

export function providerServer(onRequest = (_body: any) => {}) {
  const repeats = new Map<string, number>();
  async function serve(request: IncomingMessage, response: ServerResponse) {
    const answer = (status: number, body: object, headers = {}) =>
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(body));
    const dialect = DIALECTS[request.url!];
    if (!dialect) return answer(404, {});
    const key = request.headers.authorization?.replace('Bearer ', '');
    if (key !== API_KEY) return answer(401, dialect.error(`Incorrect API key provided: ${key}`));

    const raw = await text(request).catch(() => '{}');
    const body = JSON.parse(raw);
    onRequest(body);
    try {
      dialect.check(body);
    } catch (error) {
      return answer(400, dialect.error((error as Error).message));
    }

    const behaviours = body.model.split('.');
    const repeat = repeats.get(hash(raw)) ?? 0;
    repeats.set(hash(raw), repeat + 1);
    const behaviour = behaviours[repeat] ?? behaviours.at(-1);
    if (behaviour === 'silent' || (behaviour === 'rambling' && body.tools)) return;
    if (behaviour === 'blind' && raw.includes('iVBOR'))
      return answer(400, dialect.error('Not a multimodal model.'));
    if (behaviour === 'abort')
      return answer(200, { choices: [{ finish_reason: 'abort', message: { content: '' } }] });
    if (behaviour.startsWith('failed:'))
      return answer(200, {
        status: 'failed',
        output: [],
        error: { code: behaviour.slice(7), message: 'No.' },
      });
    if (behaviour === 'unfit')
      return answer(200, {
        ...dialect.reply(body, speak('disagree', body, raw), INPUT_TOKENS),
        stop_reason: 'schema_enforcement_failed',
      });
    if (behaviour === 'slow') await sleep(SLOW_MS);
    if (behaviour === 'small' && raw.length > SMALL_CONTEXT)
      return answer(400, dialect.error(dialect.tooLong));
    if (/^\d+$/.test(behaviour))
      return answer(
        Number(behaviour),
        dialect.error('Not now.'),
        behaviour === '429' ? { 'retry-after': '1' } : {},
      );
    return answer(200, dialect.reply(body, speak(behaviour, body, raw), INPUT_TOKENS));
  }
  return createServer((request, response) => void serve(request, response));
}

export function baseUrls(origin: string) {
  return { anthropic: origin, openai: `${origin}/v1` };
}
