// One server under simulated agents, each sending a hook a second, with five cockpits open.
//
// The hooks are those of a real `wakeline hook`, captured once and sent again for each agent, each over
// a connection of its own. A cockpit makes the Overview's reads whenever the server tells of a change.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "../support/agent.ts";
import { Home } from "../support/home.ts";
import { project } from "../support/lanes.ts";
import { Server } from "../support/server.ts";

const COCKPITS = 5;
const AGENTS_PER_MACHINE = 10;
const TOOL_CALLS_PER_TURN = 9;
const TARGET = { agents: 500, p99: 50, megabytes: 200 };
/** A hook gives up after this long. */
const PATIENCE_MS = 800;
const OVERVIEW = { status: {}, overview: {}, attention: {}, feed: {}, "review.list": { limit: 1 } };

/** The reports of a start, and of one whole turn. */
async function capture(home: Home) {
  const reports: any[] = [];
  const recorder = createServer(async (incoming, response) => {
    const report: any = await json(incoming);
    if (report.news.hook) reports.push(report);
    response.end("{}");
  });
  await once(recorder.listen(0, "127.0.0.1"), "listening");
  const WAKELINE_SERVER = `http://127.0.0.1:${(recorder.address() as AddressInfo).port}`;
  const env = { WAKELINE_SERVER, WAKELINE_KEY: "none" };
  const agent = await Agent.start(home, { cwd: project(home).path, env });
  await agent.boot({ model: "claude-opus-4-6" });
  await agent.prompt({ prompt: "Add a cart to the shop, with its tests" });
  for (let call = 0; call < TOOL_CALLS_PER_TURN; call++) {
    const tool = { tool_name: "Bash", tool_input: { command: `npm test -- cart-${call}` } };
    await agent.hook("PreToolUse", tool);
    await agent.hook("PostToolUse", tool);
  }
  await agent.stop({ last_assistant_message: "The cart is in, and its tests pass." });
  await agent.exit();
  recorder.close().closeAllConnections();
  const [start, ...turn] = reports;
  return { start, turn };
}

/**
 * Resolves to how many milliseconds the answer took, or to Infinity if there was none in time.
 * It is a bare socket, since Node's HTTP client would take as much of the machine as the server does.
 */
function send(server: Server, key: string, report: object, patience: number) {
  const began = performance.now();
  const { host, hostname, port } = new URL(server.url);
  const body = JSON.stringify(report);
  const head = [
    "POST /runs HTTP/1.1",
    `Host: ${host}`,
    `Authorization: Bearer ${key}`,
    `Content-Length: ${Buffer.byteLength(body)}`,
    "Connection: close",
  ];
  return new Promise<number>((resolve) => {
    const socket = connect(Number(port), hostname);
    const finish = (took: number) => {
      clearTimeout(timer);
      socket.destroy();
      resolve(took);
    };
    const timer = setTimeout(finish, patience, Infinity);
    socket.on("error", () => finish(Infinity));
    socket.once("data", (answer) => {
      finish(answer.includes("HTTP/1.1 200") ? performance.now() - began : Infinity);
    });
    socket.write(`${head.join("\r\n")}\r\n\r\n${body}`);
  });
}

async function keepCockpitOpen(server: Server, key: string, signal: AbortSignal) {
  const headers = { Authorization: `Bearer ${key}` };
  const { body } = await fetch(`${server.url}/changes`, { headers, signal });
  const reading = new Set<string>();
  for await (const piece of body!) {
    if (!Buffer.from(piece).includes("data")) continue;
    for (const [operation, fields] of Object.entries(OVERVIEW)) {
      if (reading.has(operation)) continue;
      reading.add(operation);
      const read = server.ok(key, operation, fields).then(() => reading.delete(operation));
      read.catch((error) => signal.aborted || console.error(error));
    }
  }
}

function megabytes(server: Server) {
  const status = readFileSync(`/proc/${server.process.pid}/status`, "utf8");
  return Math.round(Number(/VmRSS:\s+(\d+)/.exec(status)![1]) / 1024);
}

export async function measure(seconds = 60) {
  const home = new Home();
  const { start, turn } = await capture(home);
  await home.ok(["config", "set", "keep_text", "true"]);
  const server = await Server.start(home);

  const agents = [];
  let key = "";
  for (let number = 0; number < TARGET.agents; number++) {
    if (number % AGENTS_PER_MACHINE === 0) key = await server.key(`machine-${number}`, "agent");
    const run = {
      ...start.run,
      process: { pid: number + 1, started: "simulated" },
      session: crypto.randomUUID(),
      folder: { ...start.run.folder, root: `/work/agent-${number}`, siblings: null },
    };
    // They are at different points of their turns.
    agents.push({ key, run, step: number % turn.length, at: Date.now() });
    await send(server, key, { ...start, run }, 10_000);
  }
  const closing = new AbortController();
  const operator = await server.key("operator", "operator");
  for (let cockpit = 0; cockpit < COCKPITS; cockpit++) {
    keepCockpitOpen(server, operator, closing.signal).catch(() => closing.signal.aborted);
  }

  /** Hooks leave on schedule, whether or not earlier ones have been answered. */
  async function load(rate: number, seconds: number) {
    const answers = [];
    const memory = [];
    const began = performance.now();
    for (let sent = 0; sent < rate * seconds; sent++) {
      const wait = began + (sent * 1000) / rate - performance.now();
      if (wait > 0) await sleep(wait);
      const agent = agents[sent % agents.length];
      agent.at = Math.max(Date.now(), agent.at + 1);
      const at = new Date(agent.at).toISOString();
      const report = { ...turn[agent.step++ % turn.length], run: agent.run, at };
      answers.push(send(server, agent.key, report, PATIENCE_MS));
      if ((sent + 1) % Math.floor((rate * seconds) / 3) === 0) memory.push(megabytes(server));
    }
    const times = (await Promise.all(answers)).sort((a, b) => a - b);
    const [p50, p99] = [0.5, 0.99].map((share) => times[Math.floor(share * times.length)]);
    const missed = times.filter((time) => time === Infinity).length;
    const figures = `p50 ${p50.toFixed(1)} ms, p99 ${p99.toFixed(1)} ms, ${missed} unanswered`;
    console.log(`${rate} hooks a second for ${seconds} s: ${figures}, ${memory.join(" → ")} MB`);
    return { p99, peak: Math.max(...memory) };
  }

  const { p99, peak } = await load(TARGET.agents, seconds);
  console.log(`p99 under ${TARGET.p99} ms: ${p99 < TARGET.p99 ? "met" : "MISSED"}`);
  console.log(`memory under ${TARGET.megabytes} MB: ${peak < TARGET.megabytes ? "met" : "MISSED"}`);
  let rate = TARGET.agents;
  for (let last = p99; last < PATIENCE_MS; last = (await load(rate, seconds / 6)).p99) rate += 250;
  console.log(`Full at ${rate} hooks a second: over one in a hundred has to wait in its queue.`);
  closing.abort();
  await home.dispose();
}
