// What a card says of a run's work: its task, its last words, its plan, and why it waits.
import { join } from "node:path";
import { expect, lockTrail, test, until } from "../support/index.ts";
import { countEvents } from "../support/runs.ts";
import { asking, edit, planning, shell, talker } from "../support/talk.ts";

const TASK = "Migrate orders to the new schema";

test("the task survives follow-ups and machine-made prompts, until other work is asked for", async ({
  home,
}) => {
  const agent = await talker(home, "heron");
  expect(await agent.card()).toMatchObject({ task: null, lastSaid: null, plan: [] });
  await agent.prompt({ prompt: TASK });
  await agent.stop({ last_assistant_message: "The columns are in. Shall I backfill them?" });
  for (const prompt of [
    "yes",
    "Also keep the old columns readable until March",
    "<task-notification>\n<summary>Rewrite the whole billing module</summary>\n</task-notification>",
    "<wakeline-messages>\nFrom tern: Delete the staging database today\n</wakeline-messages>",
    "continue",
  ]) {
    await agent.prompt({ prompt });
    expect((await agent.card()).task, prompt).toBe(TASK);
  }
  await agent.stop({ last_assistant_message: "Backfilled." });
  await agent.prompt({ prompt: "Thanks. Now export invoices as CSV" });
  const task = "Thanks. Now export invoices as CSV";
  expect(await agent.card()).toMatchObject({ task, lastSaid: "Backfilled." });
});

test("each wait has its reason and detail, and a working agent its step", async ({ home }) => {
  const agent = await talker(home, "heron");
  const after = async (event: string, fields = {}) => {
    await agent.hook(event, fields);
    const { waiting, doing } = await agent.card();
    return waiting ? [waiting.reason, waiting.detail] : doing?.text;
  };
  const command = shell("rm -rf db/old");
  expect((await agent.card()).waiting).toMatchObject({ reason: "new", detail: null });
  expect(await after("UserPromptSubmit", { prompt: TASK })).toBe("Thinking");
  const file = edit(join(home.root, "heron/src/orders.rs"));
  expect(await after("PostToolUse", file)).toBe("Editing src/orders.rs");
  expect(await after("PermissionRequest", command)).toEqual(["permission", "rm -rf db/old"]);
  const { seq } = (await agent.card()).waiting;
  const reminder = { notification_type: "permission_prompt" };
  expect(await after("Notification", reminder)).toEqual(["permission", "rm -rf db/old"]);
  expect((await agent.card()).waiting.seq).toBe(seq);
  expect(await after("PostToolUse", command)).toBe("Ran rm -rf db/old");

  const question = asking("Include tax?", "Yes", "No");
  expect(await after("PermissionRequest", question)).toEqual([
    "question",
    "Include tax? (Yes / No)",
  ]);
  const asked = { last_assistant_message: "The cart is in. Retry for ever?" };
  expect(await after("Stop", asked)).toEqual(["question", "Retry for ever?"]);
  const idle = { notification_type: "idle_prompt" };
  expect(await after("Notification", idle)).toEqual(["question", "Retry for ever?"]);
  await agent.prompt();
  expect(await after("StopFailure", { error: "rate_limit" })).toEqual(["error", "rate limit"]);
  await agent.prompt();
  expect(await after("Stop", { last_assistant_message: "Done." })).toEqual(["finished", null]);
});

test("a plan follows whole lists and single items, and goes with its task", async ({ home }) => {
  const agent = await talker(home, "heron");
  await agent.prompt({ prompt: TASK });
  for (const [id, subject] of ["Add columns", "Backfill", "Drop columns"].entries()) {
    const tool_response = { task: { id: String(id + 1) } };
    await agent.hook("PostToolUse", {
      tool_name: "TaskCreate",
      tool_input: { subject },
      tool_response,
    });
  }
  for (const [taskId, status] of Object.entries({ 1: "completed", 3: "deleted" })) {
    await agent.hook("PostToolUse", { tool_name: "TaskUpdate", tool_input: { taskId, status } });
  }
  expect((await agent.card()).plan).toEqual([
    { text: "Add columns", status: "completed" },
    { text: "Backfill", status: "pending" },
  ]);
  await agent.hook("PostToolUse", planning({ Backfill: "in_progress" }));
  expect((await agent.card()).plan).toEqual([{ text: "Backfill", status: "in_progress" }]);
  expect(home.sql("SELECT seq FROM events WHERE body LIKE '%Backfill%'")).toHaveLength(1);

  await agent.prompt({ prompt: "Forget that, and rewrite the install guide" });
  expect((await agent.card()).plan).toEqual([]);
});

test("tool calls add no event", async ({ home }) => {
  const agent = await talker(home, "heron");
  await agent.prompt({ prompt: TASK });
  const kept = countEvents(home, "excerpt.kept");
  for (const file of ["a.rs", "b.rs", "c.rs"]) await agent.hook("PostToolUse", edit(file));
  expect(countEvents(home, "excerpt.kept")).toBe(kept);
});

test("a task is not lost to a locked trail", async ({ home }) => {
  const agent = await talker(home, "heron");
  const unlock = await lockTrail(home);
  await agent.prompt({ prompt: TASK });
  await unlock();
  await agent.hook("PostToolUse", edit("a.rs"));
  await until("the task", async () => (await agent.card()).task === TASK);
});

test("the next run is told the task, where it stopped and what is open", async ({ home }) => {
  const first = await talker(home, "heron");
  await first.prompt({ prompt: TASK });
  await first.stop({ last_assistant_message: "The columns are in. Backfill in batches?" });
  await first.prompt({ prompt: "Yes, of 500 rows" });
  const steps = { "Add columns": "completed", Backfill: "in_progress", "Fix reports": "pending" };
  await first.hook("PostToolUse", planning(steps));
  await first.hook("PostToolUse", edit("src/backfill.rs"));
  await first.hook("PostToolUseFailure", shell("cargo test"));
  await first.hook("PermissionRequest", asking("Skip cancelled orders?"));
  await first.crash();
  expect(await first.card()).toMatchObject({ state: "lapsed", task: TASK, waiting: null });

  const second = await talker(home, "heron");
  const lead = second.told.split("## Name")[0].replace(/ #\d+|\d{4}-\d\d-\d\d/g, "");
  expect(lead.split("\n").slice(2)).toEqual([
    "## The task in hand",
    `- Asked on : “${TASK}”`,
    "- Its last turn stopped to wait for an answer. That run crashed on .",
    "- Its question, still unanswered: “Skip cancelled orders?”",
    "- Its last steps: “Editing src/backfill.rs”, then “Command failed: cargo test”",
    "- It last said: “The columns are in. Backfill in batches?”",
    "",
    "## Left of its plan",
    "- Step 2 of 3, begun: “Backfill”",
    "- Step 3 of 3, not begun: “Fix reports”",
    "",
    "## Said about that task, newest first",
    "- It asked “Backfill in batches?”, and was told: “Yes, of 500 rows”",
    "",
    "",
  ]);

  await second.prompt({ prompt: "Leave cancelled orders out" });
  const done = { "Add columns": "completed", Backfill: "completed", "Fix reports": "completed" };
  await second.hook("PostToolUse", planning(done));
  await second.stop({ last_assistant_message: "All orders are migrated." });
  await second.end();
  const { told } = await talker(home, "heron");
  expect(told).toContain("## Its last task");
  expect(told).toContain("It asked “Skip cancelled orders?”, and was told");
  expect(told).not.toMatch(/in hand|unanswered|Left of its plan|last steps|crashed/);

  const before = await home.ok(["self", "heron"]);
  await home.ok(["rebuild"]);
  expect((await home.ok(["self", "heron"])).items).toEqual(before.items);
});

test("small talk after a crash leaves the task where it stopped", async ({ home }) => {
  const first = await talker(home, "heron");
  await first.prompt({ prompt: TASK });
  await first.hook("PostToolUse", planning({ Backfill: "in_progress" }));
  await first.crash();

  const second = await talker(home, "heron");
  await second.prompt({ prompt: "hi" });
  await second.stop({ last_assistant_message: "Hello! How can I help?" });
  await second.prompt({ prompt: "Where did you leave off?" });
  await second.hook("PermissionRequest", shell("git log"));
  await second.hook("PostToolUse", shell("git log"));
  await second.stop({ last_assistant_message: "At the backfill." });
  const plan = [{ text: "Backfill" }];
  expect(await second.card()).toMatchObject({ task: TASK, plan, lastSaid: "At the backfill." });
  await second.end();

  const third = await talker(home, "heron");
  expect(third.told).toContain("Its last turn was cut off before it finished. That run crashed");
  expect(third.told).toContain("Step 1 of 1, begun");

  // This time it takes the question for a cue to go on.
  await third.prompt({ prompt: "what is the current status?" });
  await third.hook("PostToolUse", edit("src/backfill.rs"));
  await third.stop({ last_assistant_message: "I have finished the backfill." });
  expect((await home.ok(["self", "heron"])).text).toContain("Its last turn finished");
});

test("small talk does not hide the question that the same run stopped on", async ({ home }) => {
  const agent = await talker(home, "heron");
  await agent.prompt({ prompt: TASK });
  await agent.stop({ last_assistant_message: "Should I drop the old column?\n\nLet me know." });
  await agent.prompt({ prompt: "What's the status?" });
  await agent.stop({ last_assistant_message: "The columns are in." });
  await talker(home, "tern");
  const unanswered = "still unanswered: “Should I drop the old column?”";
  expect((await home.ok(["self", "heron"])).text).toContain(unanswered);
  await home.ok(["handover", "heron", "tern"]);
  expect((await home.ok(["self", "tern"])).text).toContain(unanswered);
});

test("a command that never returned is not said to have run", async ({ home }) => {
  const first = await talker(home, "heron");
  await first.prompt({ prompt: TASK });
  await first.hook("PreToolUse", shell("rm -rf db/old"));
  expect((await first.card()).doing.text).toBe("Running rm -rf db/old");
  await first.crash();
  expect((await talker(home, "heron")).told).toContain("steps: “No result from rm -rf db/old”");
});

test("an answer that came as a message outlasts a crash", async ({ home }) => {
  const first = await talker(home, "heron");
  await first.prompt({ prompt: TASK });
  await home.ok(["message", "send", "heron", "Leave cancelled orders out"]);
  expect(await first.hook("PostToolUse", edit("a.rs"))).toContain("Leave cancelled orders out");
  await first.crash();
  const { told } = await talker(home, "heron");
  expect(told).toContain("- The operator wrote: “Leave cancelled orders out”");
});

test("a task that is handed to a busy peer keeps its own stopping point", async ({ home }) => {
  const [giver, taker] = [await talker(home, "heron"), await talker(home, "tern")];
  await giver.prompt({ prompt: TASK });
  await giver.hook("PermissionRequest", asking("Skip cancelled orders?"));
  await giver.crash();
  await taker.prompt({ prompt: "Rewrite the install guide" });
  await home.ok(["handover", "heron", "tern"]);
  const told = await taker.hook("PostToolUse", edit("install.md"));
  expect(told).toContain("still unanswered: “Skip cancelled orders?”");
  expect(told).not.toContain("install.md");
  expect([(await giver.card()).task, (await taker.card()).task]).toEqual([null, TASK]);
});

test("a long note is shown whole, and old work does not fill the view", async ({ home }) => {
  const agent = await talker(home, "heron");
  const note = `${"The importer skips rows with no date. ".repeat(20)}Start at row 4100.`;
  await agent.json(["record", note, "--kind", "note"]);
  const deeds = Array.from({ length: 60 }, (_, n) =>
    JSON.stringify({ peer: "heron", at: "2026-03-02T10:00:00Z", text: `Change ${n}` }),
  );
  await home.ok(["import", "jsonl", home.file("deeds.jsonl", deeds.join("\n"))]);
  const { text, items } = await home.ok(["self", "heron"]);
  expect(text).toContain(note);
  expect(items.filter((item) => item.topic === "deeds")).toHaveLength(10);
});
