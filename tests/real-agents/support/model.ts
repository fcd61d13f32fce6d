// A scripted model. It runs in the test's process, and listens on the box's loopback.
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo, Server } from "node:net";
import { text } from "node:stream/consumers";
import { protocolAt, serverSentEvent, type Step } from "./wire.ts";

export const FAKE_KEY = "fake-key-for-a-scripted-model";
/** The reply to a request for a summary. Finding it in a later request proves a compaction. */
export const SUMMARY = "A short summary.";

/** Fits each schema that an agent asks for on the side: a title, and Gemini's choice of model. */
const STRUCTURED_REPLY = JSON.stringify({
  title: "Build the cart",
  reasoning: "None",
  next_speaker: "user",
  model_choice: "pro",
  complexity_reasoning: "None",
  complexity_score: 90,
});

/** The parts of a request that tell the conversation from the calls that an agent makes on the side. */
interface Body {
  model?: string;
  tools?: unknown[];
  input?: { tools?: unknown[] }[];
  text?: { format?: unknown };
  output_config?: { format?: unknown };
  generationConfig?: { responseMimeType?: string };
}

/** A prompt and the model's replies to it, one for each request, ending with `lastWords`. */
export class Turn {
  readonly prompt: string;
  readonly lastWords: string;
  /** The JSON text of each request so far. */
  readonly requests: string[] = [];
  /** Whether the agent hung up on a reply, as it does when it is interrupted. */
  abandoned = false;
  /** Lets a model that was held reply. */
  release = () => {};
  private held = Promise.resolve();
  private readonly steps: Step[];

  constructor(number: number, steps: Step[]) {
    this.prompt = `Work on the shop [turn ${number}]`;
    this.lastWords = `Finished part ${number}.`;
    this.steps = [...steps];
  }

  /** Keeps the model thinking until `release`. */
  hold() {
    this.held = new Promise((resolve) => (this.release = resolve));
  }

  /** Whether the model was sent these words at any point of the turn, as in a tool's result. */
  saw(words: string) {
    return this.requests.some((request) => request.includes(words));
  }

  async reply(request: string): Promise<Step> {
    this.requests.push(request);
    await this.held;
    return this.steps.shift() ?? { text: this.lastWords };
  }
}

export class Model {
  url = "";
  /** The body of every request. */
  readonly log: string[] = [];
  private readonly turns: Turn[] = [];
  private readonly server = createServer((request, response) => {
    this.answer(request, response).catch((error) => response.destroy(error));
  });

  serve(listener: Server) {
    this.url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
    this.server.listen(listener);
  }

  script(steps: Step[] = []) {
    const turn = new Turn(this.turns.length + 1, steps);
    this.turns.push(turn);
    return turn;
  }

  close() {
    this.server.close();
    this.server.closeAllConnections();
  }

  private async answer(request: IncomingMessage, response: ServerResponse) {
    const sent = await text(request);
    const { pathname } = new URL(request.url!, this.url);
    const protocol = protocolAt(pathname);
    if (!protocol) {
      return sendJson(response, { input_tokens: 100, totalTokens: 100, models: [], data: [] });
    }
    const id = this.log.push(sent);
    const body: Body = JSON.parse(sent);
    const step = await this.nextStep(sent, body, response);
    if (step.error) {
      const error = { type: "invalid_request_error", code: 400, message: step.error };
      return sendJson(response, { type: "error", error }, 400);
    }
    const events = protocol({ tokens: 1000, ...step }, id, body.model);
    if (pathname.endsWith(":generateContent")) return sendJson(response, events[0]);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map(serverSentEvent).join(""));
  }

  /** Calls for a title or a summary quote the prompt too, and must not use up its steps. */
  private async nextStep(sent: string, body: Body, response: ServerResponse): Promise<Step> {
    if (wantsJson(body)) return { text: STRUCTURED_REPLY };
    const turn = this.turns.findLast(({ prompt }) => sent.includes(prompt));
    if (!turn || !offersTools(body)) return { text: SUMMARY };
    response.on("close", () => (turn.abandoned ||= !response.writableEnded));
    return turn.reply(sent);
  }
}

function wantsJson({ text, output_config, generationConfig }: Body) {
  if (generationConfig?.responseMimeType === "application/json") return true;
  return Boolean(text?.format ?? output_config?.format);
}

/** Codex lists its tools in an item of the input. */
function offersTools({ tools = [], input = [] }: Body) {
  return tools.length > 0 || input.some((item) => item.tools?.length);
}

function sendJson(response: ServerResponse, value: unknown, status = 200) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
}
