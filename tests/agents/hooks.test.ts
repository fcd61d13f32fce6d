import { Agent, expect, HARNESSES, type Home, lockTrail, test } from "../support/index.ts";

const AS_HERON = ["--peer", "heron"];
const card = (home: Home) => home.ok(["peer", "show", "heron"]);
const count = (home: Home, kind: string) =>
  home.sql(`SELECT count(*) AS n FROM events WHERE kind = '${kind}'`)[0].n;
const engines = async (home: Home) =>
  (await home.ok(["era", "list", "heron"])).eras.map((era) => era.engine);

test.for(Object.keys(HARNESSES) as (keyof typeof HARNESSES)[])(
  "%s: the connected hooks wake a peer, follow its turn and release it",
  async (harness, { home }) => {
    const repository = home.repository("heron");
    repository.commit();
    await home.ok(["connect", harness, "--dir", repository.path]);
    const agent = await Agent.start(home, { cwd: repository.path, harness, connected: true });

    expect(await agent.boot({ model: "first-model" })).toContain("Called “heron”");
    expect(await card(home)).toMatchObject({
      state: "awake",
      engine: "first-model",
      repository: "heron",
      worktree: repository.path,
      branch: "main",
      wake: { harness },
    });

    expect(await agent.prompt()).toBeUndefined();
    expect((await card(home)).activity).toBe("working");
    repository.branch("parser");
    await agent.stop();
    expect(await card(home)).toMatchObject({ activity: "waiting", branch: "parser" });

    await agent.end();
    await agent.exit();
    expect((await card(home)).state).toBe("dormant");
    expect((await home.ok(["attention"])).items).toEqual([]);
    expect(count(home, "lease.lapsed")).toBe(0);
  },
);

test.for([
  ["claude-code", [["SessionStart", { source: "compact" }]]],
  ["codex", [["SessionStart", { source: "compact" }]]],
  ["gemini", [["PreCompress", { trigger: "auto" }], ["BeforeAgent"]]],
  ["cursor", [["preCompact"], ["beforeSubmitPrompt"], ["postToolUse"]]],
] as const)(
  "%s: after compaction the same wake gets its self-view again, once",
  async ([harness, hooks], { home }) => {
    const agent = await Agent.start(home, { cwd: home.root, harness, args: AS_HERON });
    await agent.boot();
    await agent.json(["record", "Add a soak test", "--kind", "commitment"]);
    const before = await card(home);

    const answers = [];
    for (const [event, fields] of hooks) answers.push(await agent.hook(event, fields));
    expect(answers.pop()).toContain("“Add a soak test”");
    expect(answers.filter(Boolean)).toEqual([]);
    expect(await agent.prompt()).toBeUndefined();
    expect(await card(home)).toMatchObject({ id: before.id, wake: { seq: before.wake.seq } });
    expect(count(home, "self.delivered")).toBe(2);
  },
);

test("hooks and a server that race in a new home make one peer and one wake", async ({ home }) => {
  const agent = await Agent.start(home, { cwd: home.repository().path });
  const [mcp] = await Promise.all([agent.mcp(), agent.boot(), agent.boot(), agent.boot()]);
  await mcp.ok("record", { text: "Raced" });
  await agent.prompt();
  expect([count(home, "peer.born"), count(home, "wake.began")]).toEqual([1, 1]);
  await agent.boot({ source: "resume" });
  const [tokens] = home.sql("SELECT count(*) AS n, count(DISTINCT fence) AS fences FROM tokens");
  expect(tokens.n).toBeGreaterThan(1);
  expect(tokens.fences).toBe(1);
});

test("a cleared conversation, or a change of folder, is the same run", async ({ home }) => {
  const [first, second] = [home.repository("heron"), home.repository("other")];
  const agent = await Agent.start(home, { cwd: first.path });
  await agent.boot();
  await agent.end({ reason: "clear" });
  agent.session = crypto.randomUUID();
  expect(await agent.boot({ source: "clear" })).toContain("“heron”");
  await agent.prompt({ cwd: second.path });
  expect((await home.ok(["roster"])).peers).toMatchObject([{ worktree: first.path }]);
  expect(count(home, "wake.began")).toBe(1);
});

test("a hook that straggles in after the end wakes nobody", async ({ home }) => {
  const agent = await Agent.start(home, { cwd: home.root, args: AS_HERON });
  await agent.boot();
  await agent.end();
  await agent.stop();
  expect(await agent.hook("PostToolUse")).toBeUndefined();
  expect((await card(home)).state).toBe("dormant");
});

test("the engine is the harness's word, and only a lasting change makes an era", async ({
  home,
}) => {
  const agent = await Agent.start(home, { cwd: home.root, args: AS_HERON });
  await agent.boot();
  await agent.json(["record", "I run on gpt-9", "--kind", "self-description"]);
  expect(await engines(home)).toEqual([]);

  await agent.boot({ model: "claude-opus-4-6[1m]" });
  await agent.boot({ model: "claude-opus-4-6" });
  await agent.hook("PostToolUse", { model: "a-subagents-model", agent_id: "7" });
  await agent.hook("PostModelSwitch", { to_model: "claude-haiku-4-5" });
  await agent.hook("PostModelSwitch", { to_model: "claude-opus-4-6" });
  expect(await engines(home)).toEqual(["claude-opus-4-6"]);
});

test("the helper models of a Gemini turn leave no mark", async ({ home }) => {
  const agent = await Agent.start(home, { cwd: home.root, harness: "gemini", args: AS_HERON });
  await agent.boot();
  for (const model of ["gemini-3-pro", "gemini-flash-lite", "gemini-3-pro"]) {
    await agent.hook("BeforeModel", { llm_request: { model } });
  }
  await agent.stop();
  expect(await engines(home)).toEqual(["gemini-3-pro"]);
  expect(count(home, "engine.observed")).toBe(1);
});

test("with the trail locked a start still gets its self-view, and wakes afterwards", async ({
  home,
}) => {
  await home.ok(["peer", "add", "heron"]);
  const agent = await Agent.start(home, { cwd: home.root, args: AS_HERON });
  const unlock = await lockTrail(home);
  expect(await agent.boot()).toContain("Called “heron”");
  await unlock();
  await expect.poll(async () => (await card(home)).state).toBe("awake");
  expect(await agent.prompt()).toContain("Called “heron”");
});

test("a start that cannot finish an upgrade says so, and wakes afterwards", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  home.sql("UPDATE state SET fold_version = 1");
  const agent = await Agent.start(home, { cwd: home.root, args: AS_HERON });
  const unlock = await lockTrail(home);
  expect(await agent.boot()).toContain("recall is unavailable");
  await unlock();
  await expect.poll(async () => (await card(home)).state).toBe("awake");
  expect(await agent.prompt()).toContain("Called “heron”");
});

test("a trail that cannot be read makes a start say that recall is unavailable", async ({
  home,
}) => {
  await home.ok(["peer", "add", "heron"]);
  const agent = await Agent.start(home, { cwd: home.root, args: AS_HERON });
  const unlock = await lockTrail(home, "EXCLUSIVE");
  expect(await agent.boot()).toMatch(/^Wakeline: recall is unavailable: .*locked/);
  await unlock();

  home.file("home/trail.sqlite", "not a database, but long enough to be taken for a header");
  expect(await agent.boot()).toMatch(/recall is unavailable: .*corrupted/);
  expect(await agent.stop()).toBeUndefined();
});

test("no payload fails a hook, and no prompt is stored or echoed", async ({ home }) => {
  const agent = await Agent.start(home, { cwd: home.root, args: AS_HERON });
  const prompt = "the-words-of-a-prompt";
  const start = { hook_event_name: "SessionStart", prompt };
  const payloads = [
    ...["", "null", "[]", `"${prompt}"`, `{"prompt": "${prompt}`, "[".repeat(100_000)],
    ...[
      { ...start, model: "\u001b[2J\n" + "m".repeat(10_000) },
      { ...start, cwd: "/no/such/\0folder", session_id: { id: 1 } },
      { ...start, cwd: "x".repeat(100_000), session_id: "s".repeat(1_000_000) },
      { ...start, hook_event_name: "UserPromptSubmit", transcript: prompt.repeat(1_000_000) },
      { ...start, hook_event_name: "AddedNextYear", model: [prompt] },
    ].map((payload) => JSON.stringify(payload)),
  ];
  for (const input of payloads) {
    const { status, stdout, stderr } = await agent.run(["hook", "codex", ...AS_HERON], { input });
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toBeTypeOf("object");
    expect(stdout + stderr).not.toContain(prompt);
  }
  await agent.prompt({ prompt });
  expect((await card(home)).state).toBe("awake");
  const stored = home.sql("SELECT body FROM events UNION ALL SELECT state FROM runs");
  expect(JSON.stringify(stored)).not.toContain(prompt);
});

test("waiting peers sort first, and the same activity adds no event", async ({ home }) => {
  const start = (peer: string) => Agent.start(home, { cwd: home.root, args: ["--peer", peer] });
  const [heron, tern] = [await start("heron"), await start("tern")];
  for (const agent of [heron, tern]) await agent.prompt();
  await home.ok(["wake", (await home.ok(["peer", "add", "moss"])).id]);

  const working = await card(home);
  await heron.hook("PostToolUse");
  expect(count(home, "activity.observed")).toBe(2);
  expect((await card(home)).activitySince).toBe(working.activitySince);

  await heron.hook("Notification", { notification_type: "permission_prompt" });
  const { peers } = await home.ok(["roster"]);
  expect(peers.map((peer) => [peer.name, peer.activity])).toEqual([
    ["heron", "waiting"],
    ["moss", "unknown"],
    ["tern", "working"],
  ]);
  expect(peers[0].activityClaim).toMatchObject({
    state: "fresh",
    sourceAuthority: "hook:Notification",
    observedAt: peers[0].activitySince,
    freshnessTtl: "1d",
    ownerOrNextAction: "The operator answers it",
    privacyTier: "shared",
    notAuthority: true,
  });
  const earlier = await home.ok(["peer", "show", "heron", "--as-of", working.activitySince]);
  expect(earlier.activity).toBe("working");
});
