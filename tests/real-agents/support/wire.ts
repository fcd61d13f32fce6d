// The least of each vendor's streaming protocol that its agent accepts as a model's reply.

/** One reply: words, or a call of a tool. `tokens` is the size that the model reports for its input. */
export interface Step {
  text?: string;
  tool?: string;
  args?: object | string;
  tokens?: number;
}

/** The server-sent events of a reply. One with a `type` is sent under that name. */
export type Protocol = (step: Step & { tokens: number }, id: number, model?: string) => object[];

const OUTPUT_TOKENS = 20;

const anthropicMessages: Protocol = ({ text, tool, args, tokens }, id, model) => {
  const usage = { input_tokens: tokens, output_tokens: OUTPUT_TOKENS };
  const message = {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [],
    usage,
  };
  const block = tool
    ? { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} }
    : { type: "text", text: "" };
  const delta = tool
    ? { type: "input_json_delta", partial_json: JSON.stringify(args) }
    : { type: "text_delta", text };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
};

const openAiResponses: Protocol = ({ text, tool, args, tokens }, id) => {
  const content = [{ type: "output_text", text }];
  const item = tool
    ? { type: "custom_tool_call", call_id: `call_${id}`, name: tool, input: args }
    : { type: "message", id: `msg_${id}`, role: "assistant", content };
  const total_tokens = tokens + OUTPUT_TOKENS;
  const usage = { input_tokens: tokens, output_tokens: OUTPUT_TOKENS, total_tokens };
  return [
    { type: "response.created", response: { id: `resp_${id}` } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ];
};

const openAiChat: Protocol = ({ text, tool, args, tokens }, id, model) => {
  const called = { name: tool, arguments: JSON.stringify(args) };
  const call = { index: 0, id: `call_${id}`, type: "function", function: called };
  const delta = { role: "assistant", ...(tool ? { tool_calls: [call] } : { content: text }) };
  const choices = [{ index: 0, delta, finish_reason: tool ? "tool_calls" : "stop" }];
  const usage = { prompt_tokens: tokens, completion_tokens: OUTPUT_TOKENS };
  return [{ id: `chat_${id}`, model, choices, usage }];
};

const geminiContent: Protocol = ({ text, tool, args, tokens }) => {
  const parts = [tool ? { functionCall: { name: tool, args } } : { text }];
  const candidates = [{ content: { role: "model", parts }, finishReason: "STOP" }];
  const usageMetadata = {
    promptTokenCount: tokens,
    candidatesTokenCount: OUTPUT_TOKENS,
    totalTokenCount: tokens + OUTPUT_TOKENS,
  };
  return [{ candidates, usageMetadata }];
};

export function protocolAt(path: string): Protocol | undefined {
  if (path.endsWith("/messages")) return anthropicMessages;
  if (path.endsWith("/responses")) return openAiResponses;
  if (path.endsWith("/chat/completions")) return openAiChat;
  if (/:(streamG|g)enerateContent$/.test(path)) return geminiContent;
  return undefined;
}

export function serverSentEvent(event: object) {
  const name = "type" in event ? `event: ${event.type}\n` : "";
  return `${name}data: ${JSON.stringify(event)}\n\n`;
}
