// Working and waiting are true, also where no hook tells.
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { Agent, expect, type Home, test, until } from "../support/index.ts";
import type { AgentOptions } from "../support/agent.ts";
import { project } from "../support/lanes.ts";
import { countEvents, later, team } from "../support/runs.ts";
import { keepText, shell } from "../support/talk.ts";

const activity = async (home: Home) => (await team(home)).shop;
const waiting = async (home: Home) => (await home.ok(["peer", "show", "shop"])).waiting;

async function inTurn(home: Home, options: Partial<AgentOptions> = {}, fields = {}) {
  const agent = await Agent.start(home, { cwd: project(home, "shop").path, ...options });
  await agent.boot(fields);
  await agent.prompt(fields);
  return agent;
}

/** Starts a command in the agent's shell. It runs until the returned function is called. */
async function startCommand(home: Home, agent: Agent, env: Record<string, string>) {
  const gate = join(home.root, crypto.randomUUID());
  const script = 'touch "$0.began"; until test -e "$0"; do sleep 0.1; done';
  const running = agent.exec("sh", ["-c", script, gate], { env });
  await until("the command to begin", () => existsSync(`${gate}.began`));
  return async () => {
    appendFileSync(gate, "");
    await running;
  };
}

test("a subagent changes neither a prompt nor a turn, but may itself ask", async ({ home }) => {
  const agent = await inTurn(home);
  const subagent = { agent_id: "7" };
  await agent.stop(subagent);
  await agent.end(subagent);
  expect(await activity(home)).toBe("working");

  await agent.hook("PermissionRequest");
  await agent.hook("PostToolUse", subagent);
  expect(await activity(home)).toBe("waiting");
  await agent.hook("PostToolUse");
  expect(await activity(home)).toBe("working");

  await agent.hook("PermissionRequest", subagent);
  await agent.hook("Notification", { notification_type: "permission_prompt" });
  await agent.hook("PostToolUse", { agent_id: "8" });
  expect(await activity(home)).toBe("waiting");
  await agent.hook("PostToolUse", subagent);
  expect(await activity(home)).toBe("working");
});

test.for(["make", "rm -r out"])(
  "of two requests at once, the other still waits when %s returns",
  async (approved, { home }) => {
    await keepText(home);
    const agent = await inTurn(home);
    const commands = ["make", "rm -r out"];
    for (const command of commands) await agent.hook("PermissionRequest", shell(command));
    await agent.hook("PostToolUse", shell(approved));
    const other = commands.find((command) => command !== approved)!;
    expect(await waiting(home)).toMatchObject({ reason: "permission", detail: other });
    await agent.hook("PostToolUse", shell(other));
    expect(await activity(home)).toBe("working");
  },
);

test("a call that returns beside Claude Code's prompt does not answer it", async ({ home }) => {
  await keepText(home);
  const transcript_path = home.file("claude/projects/shop/session.jsonl", "");
  const agent = await inTurn(home, {}, { transcript_path });
  await agent.hook("PermissionRequest", { ...shell("rm -r out"), transcript_path });
  agent.reportStatus("waiting");
  await agent.hook("PostToolUse", { ...shell("ls"), transcript_path });
  expect(await waiting(home)).toMatchObject({ reason: "permission", detail: "rm -r out" });

  // The operator said no, and the model does something else.
  agent.reportStatus("busy");
  await agent.hook("PostToolUse", { ...shell("ls out"), transcript_path });
  expect(await activity(home)).toBe("working");
});

test("a prompt that is typed ahead begins a turn, unless a tool call took it in", async ({
  home,
}) => {
  const turn = (prompt_id: string) => ({ prompt_id, last_assistant_message: "Done." });
  const agent = await inTurn(home, {}, turn("1"));
  await agent.prompt(turn("1"));
  await agent.stop(turn("1"));
  expect(await activity(home)).toBe("working");
  await agent.stop(turn("2"));
  expect(await waiting(home)).toMatchObject({ reason: "finished" });

  await agent.prompt(turn("3"));
  await agent.prompt(turn("3"));
  await agent.hook("PostToolUse", turn("3"));
  await agent.stop(turn("3"));
  expect(await waiting(home)).toMatchObject({ reason: "finished" });

  // No hook tells of the Escape between these two.
  await agent.prompt(turn("4"));
  await agent.prompt(turn("5"));
  await agent.stop(turn("5"));
  expect(await waiting(home)).toMatchObject({ reason: "finished" });
});

test("a server that runs on hides no question and no Escape", async ({ home }) => {
  const transcript_path = home.file("claude/projects/shop/session.jsonl", "");
  const agent = await inTurn(home, {}, { transcript_path });
  const background_tasks = [{ id: "b", type: "shell", status: "running" }];
  await agent.stop({ background_tasks, last_assistant_message: "It is up. Should I use tabs?" });
  expect(await waiting(home)).toMatchObject({ reason: "question" });

  await agent.prompt();
  agent.reportStatus("shell");
  expect(await waiting(home)).toMatchObject({ reason: "interrupted" });
});

test("an agent that idles for days still waits, until it is gone", async ({ home }) => {
  const agent = await inTurn(home);
  await agent.stop();
  const { activitySince } = await home.ok(["peer", "show", "shop"]);
  const env = later("60h");
  expect(await home.ok(["peer", "show", "shop"], { env })).toMatchObject({
    state: "awake",
    activity: "waiting",
    activitySince,
    activityClaim: { state: "fresh", sourceAuthority: "agent:processes" },
  });
  expect(countEvents(home, "lease.lapsed")).toBe(0);
  await agent.crash();
  expect(await team(home, env)).toEqual({ shop: "lapsed" });
});

test("a turn that is silent for an hour is unknown, and no crash", async ({ home }) => {
  await inTurn(home);
  expect(await team(home, later("1h"))).toEqual({ shop: "unknown" });
});

test("Claude Code's status tells of an approval, background work and Escape", async ({ home }) => {
  const transcript_path = home.file("claude/projects/shop/session.jsonl", "");
  const agent = await inTurn(home, {}, { transcript_path });
  const report = (status: string, sessionId?: string) => {
    agent.reportStatus(status, sessionId);
    return activity(home);
  };

  await agent.hook("PermissionRequest");
  expect(await report("busy", "another session")).toBe("waiting");
  expect(await report("busy")).toBe("working");
  expect(await report("idle")).toBe("waiting");

  await agent.prompt();
  await agent.stop({ background_tasks: [{ id: "b", type: "shell", status: "running" }] });
  await agent.hook("Notification", { notification_type: "idle_prompt" });
  expect(await activity(home)).toBe("working");
  expect(await report("idle")).toBe("waiting");
});

test.for(["codex", "gemini"] as const)(
  "%s: its processes tell of an approval and of background work",
  async (harness, { home }) => {
    const agent = await inTurn(home, { harness });
    const inShell: Record<string, string> =
      harness === "codex" ? { CODEX_THREAD_ID: agent.session } : { GEMINI_CLI_IN_SHELL: "1" };
    const endEarlier = await startCommand(home, agent, inShell);
    await agent.hook(harness === "codex" ? "PermissionRequest" : "Notification");
    expect(await activity(home)).toBe("waiting");

    const endApproved = await startCommand(home, agent, inShell);
    expect(await activity(home)).toBe("working");
    await endApproved();
    await agent.stop();
    expect(await activity(home)).toBe("working");
    await endEarlier();
    expect(await activity(home)).toBe("waiting");
  },
);

test("Gemini CLI's log tells of Escape, once", async ({ home }) => {
  const transcript_path = home.file("chat.jsonl", "");
  const agent = await inTurn(home, { harness: "gemini" }, { transcript_path });
  const row = { timestamp: new Date(), type: "info", content: "Request cancelled." };
  appendFileSync(transcript_path, `${JSON.stringify(row)}\n`);
  expect(await activity(home)).toBe("waiting");
  await agent.prompt();
  expect(await activity(home)).toBe("working");
});

test("Gemini CLI gets the view where it passes it on, and after each real compaction", async ({
  home,
}) => {
  const agent = await Agent.start(home, { cwd: project(home, "shop").path, harness: "gemini" });
  expect(await agent.boot({ source: "resume" })).toBeUndefined();
  expect(countEvents(home, "self.delivered")).toBe(0);
  expect(await agent.prompt()).toContain("Called “shop”");

  const callModel = async (summary?: string) => {
    const compacted = [summary, "Got it. Thanks for the additional context!"];
    const messages = [...(summary ? compacted : []), "Go on"].map((content) => ({ content }));
    await agent.hook("PreCompress", { trigger: "auto" });
    await agent.hook("BeforeModel", { llm_request: { messages } });
    return agent.hook("AfterTool");
  };
  expect(await callModel()).toBeUndefined();
  expect(await callModel("First summary")).toContain("Called “shop”");
  expect(await callModel("First summary")).toBeUndefined();
  expect(await callModel("Second summary")).toContain("Called “shop”");
});

test("a hook with nothing to record runs no Git and changes no row", async ({ home }) => {
  const agent = await Agent.start(home, { cwd: project(home, "shop").path });
  await agent.boot();
  await agent.prompt();
  await agent.hook("PostToolUse");
  const rows = () => ["runs", "leases", "hook_arrivals"].map((t) => home.sql(`SELECT * FROM ${t}`));
  const before = rows();

  const trace = join(home.root, "git-trace");
  const input = JSON.stringify({ hook_event_name: "PostToolUse", session_id: agent.session });
  const env = { GIT_TRACE2: trace };
  expect(await agent.run(["hook", "claude-code"], { input, env })).toMatchObject({ stderr: "" });
  expect(rows()).toEqual(before);
  expect(existsSync(trace)).toBe(false);

  await agent.run(["worktree", "list"], { env });
  expect(existsSync(trace)).toBe(true);
});
