// Anthropic's Messages API.
import Anthropic, { type ClientOptions } from '@anthropic-ai/sdk';
import type { AssistantMessage, Content, Message, Model, Reply } from './conversation.ts';

/** The API has no default. */
const DEFAULT_REPLY_TOKENS = 16_384;

const STOPS: Partial<Record<Anthropic.StopReason, Reply['stop']>> = {
  end_turn: 'done',
  tool_use: 'done',
  stop_sequence: 'done',
  refusal: 'refused',
};

export function anthropicModel(model: string, options: ClientOptions): Model {
  const client = new Anthropic(options);
  return async ({ system, messages, tools, answerSchema, maxReplyTokens, temperature, extra }, signal) => {
    const body = {
      model,
      max_tokens: maxReplyTokens ?? DEFAULT_REPLY_TOKENS,
      temperature,
      system: system || undefined,
      messages: messages.map(messageParam).filter(({ content }) => content.length > 0),
      ...(tools && {
        tools: tools.map(({ inputSchema, ...tool }) => ({
          ...tool,
          input_schema: { ...inputSchema, type: 'object' as const },
        })),
        cache_control: { type: 'ephemeral' as const },
      }),
      ...(answerSchema && {
        output_config: { format: { type: 'json_schema' as const, schema: answerSchema } },
      }),
    };
    return replyOf(await client.messages.create({ ...body, ...extra, stream: false }, { signal }));
  };
}

function blockOf(content: Content): Anthropic.TextBlockParam | Anthropic.ImageBlockParam {
  return content.type === 'text'
    ? content
    : { type: 'image', source: { type: 'base64', media_type: 'image/png', data: content.png } };
}

function assistantBlocks({ text, calls, native }: AssistantMessage): Anthropic.ContentBlockParam[] {
  const blocks = (native as Anthropic.ContentBlockParam[] | undefined) ?? [
    { type: 'text', text },
    ...calls.map(({ id, name, input }) => ({
      type: 'tool_use' as const,
      id,
      name,
      input: JSON.parse(input),
    })),
  ];
  // The API refuses blank text, even its own.
  return blocks.filter((block) => block.type !== 'text' || block.text.trim() !== '');
}

function messageParam(message: Message): Anthropic.MessageParam {
  if (message.role === 'assistant') return { role: 'assistant', content: assistantBlocks(message) };
  if (message.role === 'user') return { role: 'user', content: message.content.map(blockOf) };
  return {
    role: 'user',
    content: message.results.map(({ id, content, isError }) => ({
      type: 'tool_result',
      tool_use_id: id,
      is_error: isError,
      content: content.map(blockOf),
    })),
  };
}

function replyOf({ content, stop_reason, usage }: Anthropic.Message): Reply {
  if (stop_reason === 'schema_enforcement_failed') throw new Error('The reply does not fit its schema.');
  const cachedTokens = usage.cache_read_input_tokens ?? 0;
  return {
    message: {
      role: 'assistant',
      text: content.flatMap((block) => (block.type === 'text' ? block.text : [])).join(''),
      reasoning:
        content.flatMap((block) => (block.type === 'thinking' ? block.thinking : [])).join('\n') || undefined,
      calls: content
        .filter((block) => block.type === 'tool_use')
        .map(({ id, name, input }) => ({ id, name, input: JSON.stringify(input) })),
      native: content,
    },
    stop: STOPS[stop_reason ?? 'end_turn'] ?? 'cutShort',
    usage: {
      inputTokens: usage.input_tokens + (usage.cache_creation_input_tokens ?? 0) + cachedTokens,
      cachedTokens,
      outputTokens: usage.output_tokens,
    },
  };
}
