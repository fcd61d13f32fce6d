// A hook's standard input, which an agent need not close.
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, type Home, test } from "../support/index.ts";

/** Sends a hook these pieces, and leaves its input open. */
async function answerTo(home: Home, ...pieces: string[]) {
  const hook = home.spawn(["hook", "claude-code", "--peer", "heron"]);
  const exited = once(hook, "exit");
  for (const piece of pieces) await new Promise((sent) => hook.stdin!.write(piece, sent));
  const [stdout, stderr] = await Promise.all([text(hook.stdout!), text(hook.stderr!)]);
  expect(await exited).toEqual([0, null]);
  return { answer: JSON.parse(stdout), stderr };
}

const start = (home: Home, fields = {}) =>
  JSON.stringify({ ...fields, hook_event_name: "SessionStart", session_id: "s", cwd: home.root });

test("a whole payload is answered while the input stays open", async ({ home }) => {
  const payload = start(home, { tool_input: { command: 'echo "}"', long: "x".repeat(200_000) } });
  const { answer } = await answerTo(home, payload.slice(0, 40), payload.slice(40));
  expect(answer.hookSpecificOutput.additionalContext).toContain("heron");
});

test("half of an emoji does not lose the payload", async ({ home }) => {
  const { answer } = await answerTo(home, start(home, { source: "startup \ud83d" }));
  expect(answer.hookSpecificOutput.additionalContext).toContain("heron");
});

test.for([
  ["no payload", ""],
  ["half a payload", '{"hook_event_name": "Sess'],
])("a hook that gets %s says so, and succeeds", async ([, sent], { home }) => {
  const { answer, stderr } = await answerTo(home, sent);
  expect(answer).toEqual({});
  expect(stderr).toContain("did not arrive");
});
