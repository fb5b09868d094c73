// OpenAI's Chat Completions API, which other servers speak too. They all cache by themselves.
import OpenAI, { type ClientOptions } from 'openai';
import type { ToolCall } from '../api/agent.ts';
import type { Content, Message, Model, Reply, ToolResult } from './conversation.ts';

/** Gemini signs a call in `extra_content`, and refuses a conversation that lacks that, however it has been trimmed. */
const extras = new WeakMap<ToolCall, unknown>();

export function openaiModel(model: string, options: ClientOptions): Model {
  const client = new OpenAI(options);
  return async ({ system, messages, tools, answerSchema, maxReplyTokens, temperature, extra }, signal) => {
    const body: OpenAI.ChatCompletionCreateParamsNonStreaming = {
      model,
      max_completion_tokens: maxReplyTokens,
      temperature,
      messages: [
        ...(system ? [{ role: 'system' as const, content: system }] : []),
        ...messages.flatMap(messageParams),
      ],
      tools: tools?.map(({ inputSchema, ...tool }) => ({
        type: 'function',
        function: { ...tool, parameters: inputSchema },
      })),
      response_format: answerSchema && {
        type: 'json_schema',
        json_schema: { name: 'answer', strict: true, schema: answerSchema },
      },
    };
    return replyOf(await client.chat.completions.create({ ...body, ...extra, stream: false }, { signal }));
  };
}

function textOf(content: readonly Content[]): string {
  return content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
}

/** Servers without vision may take only a string. */
function userParam(content: readonly Content[]): OpenAI.ChatCompletionUserMessageParam {
  if (content.every(({ type }) => type === 'text')) return { role: 'user', content: textOf(content) };
  return {
    role: 'user',
    content: content.map((part) =>
      part.type === 'text' ? part : { type: 'image_url', image_url: { url: dataUrl(part.png) } },
    ),
  };
}

/** A tool's message holds only text, so its images follow as the user's. */
function resultParams(results: readonly ToolResult[]): OpenAI.ChatCompletionMessageParam[] {
  const images = results.flatMap(({ content }) => content.filter(({ type }) => type === 'image'));
  const texts = results.map(({ id, content, isError }) => ({
    role: 'tool' as const,
    tool_call_id: id,
    content: (isError ? 'Error: ' : '') + (textOf(content) || 'The image follows.'),
  }));
  return images.length > 0 ? [...texts, userParam(images)] : texts;
}

function isJsonObject(text: string): boolean {
  try {
    return Object.getPrototypeOf(JSON.parse(text)) === Object.prototype;
  } catch {
    return false;
  }
}

/** Servers refuse a whole conversation for one malformed call in it, even their own model's. */
export function replayable(name: string, input: string): { name: string; arguments: string } {
  return {
    name: name.replace(/[^\w-]/g, '_').slice(0, 64) || '_',
    arguments: isJsonObject(input) ? input : JSON.stringify({ invalid: input }),
  };
}

export function dataUrl(png: string): string {
  return `data:image/png;base64,${png}`;
}

function messageParams(message: Message): OpenAI.ChatCompletionMessageParam[] {
  if (message.role === 'user') return [userParam(message.content)];
  if (message.role === 'tool') return resultParams(message.results);
  const { text, calls, native } = message;
  const tool_calls = calls.map((call) => ({
    id: call.id,
    type: 'function' as const,
    function: replayable(call.name, call.input),
    extra_content: extras.get(call),
  }));
  return [
    {
      ...(native as object),
      role: 'assistant',
      content: text,
      ...(calls.length > 0 && { content: text || null, tool_calls }),
    },
  ];
}

function callOf(given: OpenAI.ChatCompletionMessageFunctionToolCall & { extra_content?: unknown }): ToolCall {
  const call = { id: given.id, name: given.function.name, input: given.function.arguments || '{}' };
  extras.set(call, given.extra_content);
  return call;
}

function replyOf({ choices: [choice], usage }: OpenAI.ChatCompletion): Reply {
  if (!choice) throw new Error('The reply has no choice in it.');
  const { finish_reason, message } = choice;
  // vLLM and SGLang end a reply so when they stop, or load new weights.
  if (['abort', 'error'].includes(finish_reason)) throw new Error(`The reply ended with "${finish_reason}".`);
  // Other servers add these, and some need them back.
  const { reasoning, reasoning_content } = message as { reasoning?: string; reasoning_content?: string };
  const isRefused = Boolean(message.refusal) || finish_reason === 'content_filter';
  return {
    message: {
      role: 'assistant',
      text: message.content ?? message.refusal ?? '',
      reasoning: reasoning ?? reasoning_content ?? undefined,
      native: { reasoning: reasoning ?? undefined, reasoning_content: reasoning_content ?? undefined },
      calls: (message.tool_calls ?? []).flatMap((call) => ('function' in call ? callOf(call) : [])),
    },
    stop: isRefused ? 'refused' : finish_reason === 'length' ? 'cutShort' : 'done',
    usage: {
      inputTokens: usage?.prompt_tokens ?? 0,
      cachedTokens: usage?.prompt_tokens_details?.cached_tokens ?? 0,
      outputTokens: usage?.completion_tokens ?? 0,
    },
  };
}
