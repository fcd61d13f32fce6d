import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** What the endpoint does with one request. */
export type Step = (response: ServerResponse) => unknown;

/** A chat endpoint on loopback that plays a script, and lives until the test ends. */
export async function scriptedEndpoint() {
  const script: Step[] = [];
  const requests: { url?: string; headers: IncomingHttpHeaders; body: any }[] = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await json(request) });
    await (script.shift() ?? status(400))(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return { url, requests, play: (...steps: Step[]) => script.push(...steps) };
}

export function say(content: string, message: object = {}, finish_reason = "stop"): Step {
  const choices = [{ message: { role: "assistant", content, ...message }, finish_reason }];
  return (response) => response.end(JSON.stringify({ choices }));
}

export function answer(...facts: object[]) {
  return say(JSON.stringify({ facts }));
}

export function status(code: number, headers: Record<string, string> = {}): Step {
  return (response) => response.writeHead(code, headers).end();
}

/** Says nothing until the client hangs up. */
export const stall: Step = () => {};

/** Does `work` while the model seems to think, then goes on with `step`. */
export function after(work: () => unknown, step: Step): Step {
  return async (response) => {
    await work();
    await step(response);
  };
}
