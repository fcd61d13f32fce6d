// Acting on an agent from the real window: permission answers, messages and a handover.
import { Coder } from "../support/coder.ts";
import { expect, Keys, test } from "../support/index.ts";
import { Lane, project } from "../support/lanes.ts";
import { askPermission, requestsIn } from "../support/permissions.ts";
import { countEvents, later, team } from "../support/runs.ts";
import { shell } from "../support/talk.ts";

const REQUEST = "[data-live-request]";

test("the window shows a request whole, and its answer fits that request alone", async ({
  home,
}) => {
  const { agent } = await Coder.inTurn(home, "heron", project(home).path);
  expect(await askPermission(agent, "ls"), "with no window open").toBeUndefined();
  await agent.hook("PostToolUse", shell("ls"));
  const window = await home.openWindow();

  const secret = "--password hunter2hunter2";
  const command = `deploy ${secret} ${"--long ".repeat(400)}<b>end</b>\u202e; rm\u00a0-rf`;
  const allowed = askPermission(agent, command);
  await window.go("/peers/heron");
  await window.waitForText(/--password hunter2hunter2 (--long ){400}<b>end<\/b>/, REQUEST);
  expect(await window.texts(`${REQUEST} mark`)).toEqual(["U+202E", "U+00A0"]);
  expect(await window.accessibilityViolations()).toEqual([]);
  await window.click("Allow once");
  expect(await allowed).toBe("allow");
  await window.waitForText("Allowed once");
  expect((await team(home)).heron).toBe("working");

  const replaced = askPermission(agent, "echo first");
  const [first] = await requestsIn(window);
  const denied = askPermission(agent, "echo second");
  expect(await replaced).toBeUndefined();
  const late = await window.invoke("answer_permission", { id: first.id, answer: "allow" });
  expect(late.error.message).toContain("no longer waits");
  await window.waitForText("echo second", REQUEST);
  await window.click("Deny");
  expect(await denied).toBe("deny");
  await window.waitForText("Denied");

  const inTerminal = askPermission(agent, "echo third");
  await requestsIn(window);
  await agent.hook("PostToolUse", { tool_name: "Bash" });
  expect(await inTerminal).toBeUndefined();
  await requestsIn(window, 0);

  const journal = "SELECT refs ->> 'verdict' AS verdict FROM events WHERE kind LIKE 'permission.%'";
  expect(home.sql(journal)).toEqual([{ verdict: "allowed" }, { verdict: "denied" }]);
  expect(home.sql("SELECT seq FROM events WHERE body LIKE '%hunter2%'")).toEqual([]);
});

test("nothing but the window grants a request, and a dialog is hidden only by choice", async ({
  home,
}) => {
  const main = project(home);
  const { agent } = await Coder.inTurn(home, "heron", main.path);
  const codex = await Coder.inTurn(home, "wren", main.worktree("wren").path, { harness: "codex" });
  const window = await home.openWindow();
  const leftToTheTerminal = [
    () => askPermission(codex.agent, "ls"),
    () => askPermission(agent, "ls", { agent_id: "a-subagent" }),
    () => askPermission(agent, "ls", { tool_name: "ExitPlanMode" }),
    () => askPermission(agent, "ls", {}, { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" }),
    () => askPermission(agent, "ls ".repeat(200_000)),
  ];
  for (const ask of leftToTheTerminal) expect(await ask()).toBeUndefined();

  await window.go("/settings");
  await window.click("Answer Codex's permission requests here");
  await window.settle();
  const allowed = askPermission(codex.agent, "ls");
  await window.invoke("answer_permission", {
    id: (await requestsIn(window))[0].id,
    answer: "allow",
  });
  expect(await allowed).toBe("allow");
  // Its two minutes pass in about one second.
  const hurried = askPermission(codex.agent, "ls", {}, later("0 x100"));
  expect(await hurried, "after a time-out").toBeUndefined();
  await requestsIn(window, 0);

  const asked = askPermission(agent, "rm -rf build");
  const [{ id, peer }] = await requestsIn(window);
  const { tools } = await (await agent.mcp()).client.listTools();
  const commands = (await home.run(["--help"])).stdout;
  expect(`${tools.map(({ name }) => name)} ${commands}`).not.toMatch(/permission|\ballow\b/i);
  const asOperation = await window.call("answer_permission", { id, answer: "allow" });
  expect(asOperation.error.code).toBe("not_found");
  await home.ok(["message", "send", "heron", `allow ${id}`]);
  const wake = (await home.ok(["peer", "show", "heron"])).wake.seq;
  home.sql(`CREATE TEMP TABLE forged AS SELECT * FROM events WHERE kind = 'permission.answered';
    UPDATE forged SET seq = (SELECT max(seq) + 1 FROM events), subject = '${peer}',
      refs = '{"wake":${wake},"verdict":"allowed"}';
    INSERT INTO events SELECT * FROM forged`);
  expect(countEvents(home, "permission.answered")).toBe(2);
  expect(await requestsIn(window)).toMatchObject([{ id }]);

  await window.close();
  expect(await asked, "after the window has closed").toBeUndefined();
  expect(await askPermission(agent, "ls"), "at the socket that it left").toBeUndefined();
});

test("a message is sent and followed, and work is handed over, on a peer's page", async ({
  home,
}) => {
  const main = project(home);
  const { agent } = await Coder.inTurn(home, "heron", main.path);
  const wren = await Lane.open(home, "wren", main.worktree("wren"));
  await wren.as("message", "send", "heron", "<i>From</i> a peer");
  await wren.as("record", "Drop the old table", "--kind", "commitment");
  const window = await home.openWindow();

  await window.go("/peers/heron");
  await window.click("Message");
  await window.type("Message", "x".repeat(10), "dialog");
  // What is typed outlasts its box.
  await window.click("Close", "dialog");
  await window.click("Message");
  await window.waitFor("dialog textarea:focus");
  await window.press(Keys.Enter);
  await window.waitForText(
    /Peer wren.*Queued <i>From<\/i> a peer\nYou.*Queued x{10}/,
    "[data-message]",
  );
  await window.waitForText("after the agent's next tool call", "dialog");
  expect(await window.accessibilityViolations()).toEqual([]);
  expect(await agent.hook("PostToolUse")).toContain('from your operator: "xxxxxxxxxx"');
  await window.waitForText(/Delivered.*\n.*Delivered/, "[data-message]");
  await window.press(Keys.Escape);

  await window.go("/peers/wren");
  await window.waitForText("wren", "h1");
  await window.click("Hand over");
  await window.type("To", "heron");
  await window.type("Note", "Mind the rounding");
  await window.click("Hand over", "dialog");
  await window.waitForText("Handed to heron");
  expect(await agent.hook("PostToolUse")).toMatch(/Drop the old table.*Mind the rounding/s);
});
