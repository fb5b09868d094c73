// OpenAI's Responses API. Its newer models take tools only here, unless they are kept from reasoning.
import OpenAI, { type ClientOptions } from 'openai';
import type { Content, Message, Model, Reply } from './conversation.ts';
import { dataUrl, replayable } from './openai.ts';

type Item = OpenAI.Responses.ResponseInputItem;

/** A reply that has failed comes with a 200. With any other code, asking again would not help. */
const PASSING_CODES = ['server_error', 'rate_limit_exceeded', 'vector_store_timeout'];

export function responsesModel(model: string, options: ClientOptions): Model {
  const client = new OpenAI(options);
  return async ({ system, messages, tools, answerSchema, maxReplyTokens, temperature, extra }, signal) => {
    const body: OpenAI.Responses.ResponseCreateParamsNonStreaming = {
      model,
      max_output_tokens: maxReplyTokens,
      temperature,
      instructions: system || undefined,
      input: messages.flatMap(itemsOf),
      tools: tools?.map(({ inputSchema, ...tool }) => ({
        ...tool,
        type: 'function',
        parameters: inputSchema,
        strict: false,
      })),
      text: answerSchema && {
        format: { type: 'json_schema', name: 'answer', strict: true, schema: answerSchema },
      },
      // Nothing is kept at the provider, so reasoning travels with the conversation.
      store: false,
      include: ['reasoning.encrypted_content'],
    };
    return replyOf(await client.responses.create({ ...body, ...extra, stream: false }, { signal }));
  };
}

function partOf(content: Content): OpenAI.Responses.ResponseInputText | OpenAI.Responses.ResponseInputImage {
  return content.type === 'text'
    ? { type: 'input_text', text: content.text }
    : { type: 'input_image', image_url: dataUrl(content.png), detail: 'auto' };
}

function itemsOf(message: Message): Item[] {
  if (message.role === 'user') return [{ role: 'user', content: message.content.map(partOf) }];
  if (message.role === 'tool') {
    return message.results.map(({ id, content, isError }) => ({
      type: 'function_call_output',
      call_id: id,
      output: [...(isError ? [{ type: 'text' as const, text: 'Error:' }] : []), ...content].map(partOf),
    }));
  }
  const { text, calls, native } = message;
  const items: Item[] = (native as Item[] | undefined) ?? [
    ...(text ? [{ role: 'assistant' as const, content: text }] : []),
    ...calls.map(({ id, name, input }) => ({
      type: 'function_call' as const,
      call_id: id,
      name,
      arguments: input,
    })),
  ];
  return items.map((item) =>
    item.type === 'function_call' ? { ...item, ...replayable(item.name, item.arguments) } : item,
  );
}

function replyOf({ status, output, error, incomplete_details, usage }: OpenAI.Responses.Response): Reply {
  if (status !== 'completed' && status !== 'incomplete') {
    const like = error && !PASSING_CODES.includes(error.code) ? { status: 400, code: error.code } : {};
    throw Object.assign(new Error(`The reply is ${status}: ${error?.message}`), like);
  }
  const parts = output.flatMap((item) => (item.type === 'message' ? item.content : []));
  const isRefused =
    incomplete_details?.reason === 'content_filter' || parts.some(({ type }) => type === 'refusal');
  const summaries = output.flatMap((item) => (item.type === 'reasoning' ? item.summary : []));
  return {
    message: {
      role: 'assistant',
      text: parts.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join(''),
      reasoning: summaries.map(({ text }) => text).join('\n') || undefined,
      calls: output.flatMap((item) =>
        item.type === 'function_call' ? { id: item.call_id, name: item.name, input: item.arguments } : [],
      ),
      // The API refuses reasoning that nothing follows.
      native: output.at(-1)?.type === 'reasoning' ? undefined : output,
    },
    stop: isRefused ? 'refused' : status === 'incomplete' ? 'cutShort' : 'done',
    usage: {
      inputTokens: usage?.input_tokens ?? 0,
      cachedTokens: usage?.input_tokens_details?.cached_tokens ?? 0,
      outputTokens: usage?.output_tokens ?? 0,
    },
  };
}
