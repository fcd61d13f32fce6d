// The least of each vendor's streaming protocol that its agent accepts as a model's reply.

interface Call {
  tool?: string;
  args?: object | string;
}

/** One reply: words, a call of a tool, or both. `tokens` is the size that the model reports for its input. */
export interface Step extends Call {
  text?: string;
  /** A second call in the same reply, which the agent may run at the same time. */
  beside?: Call;
  tokens?: number;
  /** Refuses the request with this message, in place of a reply. */
  error?: string;
}

/** The server-sent events of a reply. One with a `type` is sent under that name. */
export type Protocol = (step: Step & { tokens: number }, id: number, model?: string) => object[];

const OUTPUT_TOKENS = 20;

function callsOf(step: Step, id: number) {
  const calls = [step, step.beside ?? {}].filter(({ tool }) => tool);
  return calls.map(({ tool, args }, index) => ({ name: tool, args, id: `${id}_${index}` }));
}

const anthropicMessages: Protocol = (step, id, model) => {
  const { text, tool, tokens } = step;
  const usage = { input_tokens: tokens, output_tokens: OUTPUT_TOKENS };
  const message = {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [],
    usage,
  };
  const blocks: [object, object][] = [];
  if (text)
    blocks.push([
      { type: "text", text: "" },
      { type: "text_delta", text },
    ]);
  for (const call of callsOf(step, id)) {
    blocks.push([
      { type: "tool_use", id: `toolu_${call.id}`, name: call.name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(call.args) },
    ]);
  }
  return [
    { type: "message_start", message },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
};

const openAiResponses: Protocol = (step, id) => {
  const { text, tokens } = step;
  const content = [{ type: "output_text", text }];
  const items: object[] = [];
  if (text) items.push({ type: "message", id: `msg_${id}`, role: "assistant", content });
  for (const { name, args, id: callId } of callsOf(step, id)) {
    items.push({ type: "custom_tool_call", call_id: `call_${callId}`, name, input: args });
  }
  const total_tokens = tokens + OUTPUT_TOKENS;
  const usage = { input_tokens: tokens, output_tokens: OUTPUT_TOKENS, total_tokens };
  return [
    { type: "response.created", response: { id: `resp_${id}` } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ];
};

const openAiChat: Protocol = (step, id, model) => {
  const { text, tool, tokens } = step;
  const calls = callsOf(step, id).map((call, index) => {
    const called = { name: call.name, arguments: JSON.stringify(call.args) };
    return { index, id: `call_${call.id}`, type: "function", function: called };
  });
  const delta = { role: "assistant", content: text, tool_calls: tool ? calls : undefined };
  const choices = [{ index: 0, delta, finish_reason: tool ? "tool_calls" : "stop" }];
  const usage = { prompt_tokens: tokens, completion_tokens: OUTPUT_TOKENS };
  return [{ id: `chat_${id}`, model, choices, usage }];
};

const geminiContent: Protocol = (step, id) => {
  const { text, tokens } = step;
  const parts: object[] = text ? [{ text }] : [];
  for (const { name, args } of callsOf(step, id)) parts.push({ functionCall: { name, args } });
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
