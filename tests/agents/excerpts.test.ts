// When excerpts are kept, and what never gets into one. privacy.test.ts has who may read them.
import { connect, project } from "../support/connecting.ts";
import { traces } from "../support/erasure.ts";
import { Agent, expect, type Home, test } from "../support/index.ts";
import { asking, edit, planning, shell, talker } from "../support/talk.ts";

const isOn = async (home: Home) => (await home.ok(["config", "show"])).values.keep_text;

test("a home keeps no text until it is told to, and still says why an agent waits", async ({
  home,
}) => {
  const agent = await Agent.start(home, { cwd: home.folder("shop") });
  await agent.boot();
  await agent.prompt({ prompt: "Study the quokka in depth" });
  await agent.hook("PostToolUse", planning({ "Find a quokka": "pending" }));
  await agent.hook("PreToolUse", shell("feed quokka"));
  await agent.hook("PermissionRequest", asking("Which quokka?"));
  await agent.stop({ last_assistant_message: "Shall I pet the quokka?" });
  expect(await home.ok(["peer", "show", "shop"])).toMatchObject({
    task: null,
    waiting: { reason: "question", detail: null },
  });
  expect(traces(home, ["quokka"])).toEqual([]);

  await agent.prompt();
  await agent.crash();
  const next = await Agent.start(home, { cwd: home.folder("shop") });
  expect(await next.boot()).toContain("Its last turn was cut off before it finished.");
});

test("connect says that it turns text on, and a no outlasts later connects", async ({ home }) => {
  const shop = project(home);
  const says = async (...args: string[]) =>
    (await connect(home, shop, ...args)).next.join().includes("excerpts");
  expect([await says("codex", "--dry-run"), await isOn(home)]).toEqual([true, undefined]);
  expect([await says("codex"), await isOn(home)]).toEqual([true, true]);
  expect([await says("codex", "--no-text"), await isOn(home)]).toEqual([false, false]);
  expect([await says("gemini"), await isOn(home)]).toEqual([false, false]);
});

test("no excerpt holds a secret, a private call, an injected view or a whole text", async ({
  home,
}) => {
  const first = await talker(home, "heron");
  await first.json(["record", "A private doubt", "--kind", "note", "--private"]);
  await first.end();
  const agent = await talker(home, "heron");
  expect(agent.told).toContain("A private doubt");

  const token = `ghp_${"a1B2c3D4e5".repeat(4).slice(0, 36)}`;
  // The token lies where the text is cut.
  const long = `${"Port it. ".repeat(87)}${token} ${"Filler. ".repeat(900)}quokka ${"End. ".repeat(99)}`;
  await agent.prompt({ prompt: `<hook_context>${agent.told}</hook_context>\n\n${long}` });
  const record = { text: "The quokka", private: true };
  for (const call of [
    { tool_name: "mcp__wakeline__record", tool_input: record },
    shell("wakeline record 'The quokka' --private"),
  ]) {
    await agent.hook("PermissionRequest", call);
    await agent.hook("PostToolUse", call);
  }
  await agent.hook("StopFailure", {});
  await agent.stop({ last_assistant_message: `I was told:\n${agent.told}\nThat is all.` });

  const { task, lastSaid } = await agent.card();
  expect(task).toMatch(/^Port it\. .* … .*End\.$/);
  expect(lastSaid).toMatch(/^I was told:\s+That is all\.$/);
  expect(traces(home, ["quokka", "ghp_a1B2"])).toEqual([]);
  const copies = "SELECT seq FROM events WHERE tier != 'private' AND body LIKE '%private doubt%'";
  expect(home.sql(copies)).toEqual([]);
});

test("a boot that showed a task is as guarded as the task, and is erased with it", async ({
  home,
}) => {
  const first = await talker(home, "heron");
  await first.prompt({ prompt: "Study the quokka in depth" });
  await first.crash();
  const second = await talker(home, "heron");
  await second.hook("PostToolUse", edit("quokka.md"));
  const tern = await talker(home, "tern");
  expect((await home.ok(["boots", "heron"])).boots[0].text).toContain("quokka");
  expect(JSON.stringify(await tern.json(["boots", "heron"]))).not.toContain("quokka");

  await home.ok(["event", "erase", String((await second.card()).taskSeq), "--yes"]);
  expect(await second.card()).toMatchObject({ task: null, doing: null });
  expect(traces(home, ["quokka"])).toEqual([]);
});
