import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, answer, say, scriptedEndpoint, stall, status } from "../support/endpoint.ts";
import { expect, type Home, test, until } from "../support/index.ts";
import { FERRY, MANIFEST, Persona } from "../support/persona.ts";

const RUN = ["persona", "run", "When does the ferry leave?"];

async function setUp(home: Home) {
  const endpoint = await scriptedEndpoint();
  return { endpoint, persona: await Persona.create(home, endpoint.url) };
}

/** Every byte of the trail and of the repository's history. */
function stored(home: Home, persona: Persona) {
  const files = readdirSync(home.path).filter((name) => name.startsWith("trail"));
  const trail = files.map((name) => readFileSync(join(home.path, name), "latin1"));
  return trail.join() + persona.git("log", "--all", "--patch");
}

test("two cycles each commit a checkpoint, and the second reads the first", async ({ home }) => {
  const { endpoint, persona } = await setUp(home);
  const before = persona.commit({ files: { "diary.md": "Not on the allowlist." } });
  for (const hook of ["pre-commit", "post-commit", "reference-transaction", "post-index-change"]) {
    persona.write({ [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch "${home.root}/hooked"\nexit 1\n` });
    chmodSync(join(persona.path, ".git/hooks", hook), 0o755);
  }
  endpoint.play(answer(FERRY), answer());

  const first = await persona.cycle();
  expect(existsSync(join(home.root, "hooked"))).toBe(false);
  expect(first).toMatchObject({ runtimeState: "DORMANT", modelInferenceStarted: true });
  await persona.expectDormantAndClean(first.commit);
  const path = persona.manifest().currentCheckpoint;
  const format = "--format=%P%n%an%n%cn%n%(trailers:key=Responsible-Human,valueonly)";
  const shown = persona.git("show", "--name-only", format).split(/\n+/);
  expect(shown).toEqual([before, "wren", "wren", "Ada", path, MANIFEST]);
  const { facts, trailHead } = JSON.parse(persona.read(path));
  expect(facts).toEqual([FERRY]);
  await home.ok(["verify", "--against", `${trailHead.seq}:${trailHead.hash}`]);

  const second = await persona.cycle("Who keeps the lighthouse?");
  expect(persona.git("rev-parse", `${second.commit}^`)).toBe(first.commit);
  const [asked, askedAgain] = endpoint.requests.map(({ body }) => JSON.stringify(body));
  expect(asked).toContain(FERRY.quote);
  expect(asked).not.toMatch(/diary|allowlist\.|"tools"/);
  expect(askedAgain).toContain(FERRY.statement);
});

test("a bad answer changes nothing, and the receipt says whether a model ran", async ({ home }) => {
  const { endpoint, persona } = await setUp(home);
  const head = persona.commit({ files: { "diary.md": "Maud has a boat." } });
  const busy = status(429, { "Retry-After": "0" });
  for (const [steps, cause, inference] of [
    [[say("It leaves at seven.")], "not JSON", "confirmed"],
    [[say('{"facts": "none"}')], "is not {", "confirmed"],
    [[say('{"facts": [{"sta', {}, "length")], "cut off", "confirmed"],
    [[answer(FERRY, { ...FERRY, quote: "It leaves at noon." })], "fact 2 has a quote", "confirmed"],
    [[answer({ ...FERRY, quote: " " })], "fact 1 has a quote", "confirmed"],
    [[answer({ ...FERRY, path: "diary.md", quote: "Maud has" })], "allowlisted", "confirmed"],
    [[busy, busy, busy], "HTTP 429", "not-started"],
    [[status(307, { Location: `${endpoint.url}/elsewhere` })], "redirect", "not-started"],
  ] as const) {
    endpoint.play(...steps);
    const error = await home.refused(RUN, { token: await persona.wake() });
    expect(error.message).toContain(cause);
    const truth = { inference, modelInferenceStarted: inference !== "not-started" };
    expect(error.details).toMatchObject({ ...truth, runtimeState: "DORMANT" });
    expect((await home.ok(["persona", "show", "wren"])).persona.lastWake).toMatchObject(truth);
    await persona.expectDormantAndClean(head);
  }
  expect(stored(home, persona)).not.toContain("at noon");
});

test("a stall ends at the time-out, or when the operator interrupts", async ({ home }) => {
  const { endpoint, persona } = await setUp(home);
  const head = persona.head();
  endpoint.play(stall, stall);
  const running = home.spawn(RUN, { token: await persona.wake() });
  await until("the question", () => endpoint.requests.length === 1);
  running.kill("SIGINT");
  await once(running, "exit");
  await persona.expectDormantAndClean(head);
  const { lastWake } = (await home.ok(["persona", "show", "wren"])).persona;
  expect(lastWake).toMatchObject({ outcome: "cancelled", inference: "unconfirmed" });

  const error = await home.refused([...RUN, "--timeout", "2s"], { token: await persona.wake() });
  expect(error.message).toContain("did not answer within 2s");
  await persona.expectDormantAndClean(head);
});

test("the lease is kept alive through a 429 and a slow answer", async ({ home }) => {
  const { endpoint, persona } = await setUp(home);
  const { token, expiresAt } = await home.ok(persona.wakeArgs("--ttl", "3s"));
  const slowly = async () => {
    await until("the first term to pass", () => Date.now() > Date.parse(expiresAt) + 1500);
    await until(
      "a renewal",
      async () => (await home.ok(["peer", "show", "wren"])).state === "awake",
    );
    expect((await home.refused(RUN, { token })).code).toBe("lease_held");
  };
  endpoint.play(status(429, { "Retry-After": "1" }), after(slowly, answer(FERRY)));
  await persona.expectDormantAndClean((await home.ok(RUN, { token })).commit);
});

test("what a person does during inference is never overwritten", async ({ home }) => {
  const { endpoint, persona } = await setUp(home);
  let theirs = "";
  endpoint.play(after(() => (theirs = persona.commit()), answer(FERRY)));
  const moved = await home.refused(RUN, { token: await persona.wake() });
  expect(moved).toMatchObject({ code: "conflict", details: { modelInferenceStarted: true } });
  await persona.expectDormantAndClean(theirs);

  endpoint.play(after(() => persona.write({ [MANIFEST]: "edited" }), answer(FERRY)));
  expect((await home.refused(RUN, { token: await persona.wake() })).code).toBe("conflict");
  expect([persona.head(), persona.read(MANIFEST)]).toEqual([theirs, "edited"]);
  expect(persona.git("status", "--porcelain")).toBe(`M ${MANIFEST}`);
});

test("a run that loses its lease commits nothing and spares its successor", async ({ home }) => {
  const { endpoint, persona } = await setUp(home);
  const [head, token] = [persona.head(), await persona.wake()];
  let successor = "";
  const takeOver = async () => {
    await home.ok(["sleep"], { token });
    successor = (await home.ok(["wake", "wren"])).token;
  };
  endpoint.play(after(takeOver, answer(FERRY)));
  const error = await home.refused(RUN, { token });
  expect(error).toMatchObject({ code: "fenced", details: { modelInferenceStarted: true } });
  await until("the successor", () => successor);
  expect((await home.refused(RUN, { token: successor })).message).toContain("persona wake");
  await home.ok(["sleep"], { token: successor });
  await persona.expectDormantAndClean(head);
});

test("everything is checked again before a question is sent", async ({ home }) => {
  const { endpoint, persona } = await setUp(home);
  const refusalAfter = async (change: () => unknown) => {
    const token = await persona.wake();
    change();
    const error = await home.refused(RUN, { token });
    expect(error.details).toMatchObject({ modelInferenceStarted: false, runtimeState: "DORMANT" });
    return error;
  };
  const rebind = () => persona.edit((it) => (it.modelBinding.modelId = "large"));
  expect((await refusalAfter(rebind)).message).toContain("HEAD is at");
  const scribble = () => persona.write({ "brain.md": "x".repeat(300_000) });
  expect((await refusalAfter(scribble)).message).toContain("not clean");
  const large = persona.commit();
  expect((await refusalAfter(() => {})).code).toBe("too_large");
  await persona.expectDormantAndClean(large);

  const forge = () => {
    const triggers = home.sql("SELECT name FROM sqlite_schema WHERE type = 'trigger'");
    for (const { name } of triggers) home.sql(`DROP TRIGGER "${name}"`);
    home.sql(`UPDATE events SET body = json_set(body, '$.head', 'forged')
      WHERE seq = (SELECT max(seq) FROM events WHERE kind = 'persona.waking')`);
  };
  expect((await refusalAfter(forge)).code).toBe("chain_broken");
  expect(endpoint.requests).toEqual([]);
});

test("a key goes only to its own endpoint; neither it nor reasoning is stored", async ({
  home,
}) => {
  const { endpoint, persona } = await setUp(home);
  const env = { MODEL_KEY: "planted-key-1", OPENAI_API_KEY: "planted-key-2" };
  const tie = (url: string) => `[[endpoints]]\nurl = "${url}"\nkey_env = "MODEL_KEY"\n`;
  const facts = JSON.stringify({ facts: [{ ...FERRY, statement: "Seven, planted-key-1." }] });
  endpoint.play(answer(), say(`<think>mulling</think>${facts}`, { reasoning_content: "mulling" }));
  for (const url of [endpoint.url.replace("/v1", "/other/v1"), endpoint.url]) {
    home.file("home/config.toml", tie(url));
    await home.ok(RUN, { token: await persona.wake(), env });
  }
  const sent = endpoint.requests.map(({ headers }) => headers.authorization);
  expect(sent).toEqual([undefined, "Bearer planted-key-1"]);
  expect(stored(home, persona)).not.toMatch(/planted-key|mulling/);
  const unset = await home.refused(RUN, { token: await persona.wake() });
  expect(unset.message).toContain("MODEL_KEY");
});

test("an endpoint that is not on loopback waits for the operator", async ({ home }) => {
  // Its key is never set, so that no run gets as far as the network, approved or not.
  const url = "https://models.invalid/v1";
  const persona = await Persona.create(home, url);
  home.file("home/config.toml", `[[endpoints]]\nurl = "${url}"\nkey_env = "UNSET_KEY"\n`);
  const refusal = async () => home.refused(RUN, { token: await persona.wake() });
  expect(await refusal()).toMatchObject({ code: "denied", hint: expect.stringMatching(/approve/) });

  const token = await persona.wake();
  expect((await home.refused(["persona", "approve", url], { token })).code).toBe("denied");
  await home.ok(["sleep"], { token });
  await home.ok(["persona", "approve", url]);
  expect((await refusal()).message).toContain("UNSET_KEY");
  await home.ok(["persona", "approve", url, "--revoke"]);
  expect((await refusal()).code).toBe("denied");
});

test("a checkpoint is one deed of its peer, even after an import", async ({ home }) => {
  const { endpoint, persona } = await setUp(home);
  endpoint.play(answer(FERRY));
  await persona.cycle();
  expect((await home.ok(["peer", "show", "wren"])).deeds).toBe(1);
  await home.ok(["import", "git", persona.path]);
  expect((await home.ok(["roster", "--all"])).peers).toMatchObject([{ name: "wren", deeds: 2 }]);
  const shown = await home.ok(["persona", "show", "wren"]);
  await home.ok(["rebuild"]);
  expect(await home.ok(["persona", "show", "wren"])).toEqual(shown);
});

test("a statement that strays from its quote is hedged in the pack's words", async ({ home }) => {
  const { endpoint, persona } = await setUp(home);
  endpoint.play(answer(FERRY, { ...FERRY, statement: "Penguins prefer jazz." }));
  const { facts, result } = await persona.cycle("When?", "--identity", "precision_first_v1");
  expect(facts.map((fact: any) => fact.hedge)).toEqual([null, "Not established by the quote:"]);
  expect(result.measurements.evidence).toEqual({ share: 0.5, pieces: 2 });
  expect(result.deviation_axes).toEqual(["truthfulness"]);
});
