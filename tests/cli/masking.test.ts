import { randomBytes } from "node:crypto";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { awake, importDeeds, jsonLines } from "../support/deeds.ts";
import { traces } from "../support/erasure.ts";
import { Agent, expect, type Home, Mcp, test } from "../support/index.ts";
import { project } from "../support/lanes.ts";

const madeUp = () => `a1b2c3${randomBytes(17).toString("hex")}`;
const bodyOf = (home: Home, seq: number) =>
  JSON.parse(home.sql(`SELECT body FROM events WHERE seq = ${seq}`)[0].body);
const AT = "2026-03-02T10:00:00Z";

test("the secrets of shells, flags, Markdown and URLs are masked, and the receipt says so", async ({
  home,
}) => {
  const heron = await awake(home, "heron");
  const secret = madeUp();
  for (const form of [
    "DB_PASS=… npm start",
    "migrate --password … --host db",
    "token: `…`",
    "git clone https://…@git.example.com/shop.git",
    "Post to https://hooks.slack.com/services/… when done",
  ]) {
    const receipt = await home.receipt(["record", form.replace("…", secret)], heron);
    expect(receipt.masked, form).toBe(true);
    expect(bodyOf(home, receipt.data.seq).text).toBe(form.replace("…", "[masked]"));
  }
  expect(traces(home, [secret])).toEqual([]);
});

test("a short key is masked where a variable is set with no equals sign", async ({ home }) => {
  const heron = await awake(home, "heron");
  const { seq } = await home.ok(
    ["record", "ENV SECRET_KEY k3Jx9Qw2\nsetx API_KEY k3Jx9Qw2"],
    heron,
  );
  expect(bodyOf(home, seq).text).toBe("ENV SECRET_KEY [masked]\nsetx API_KEY [masked]");
});

test("versions, counts and a key's header alone are kept", async ({ home }) => {
  const heron = await awake(home, "heron");
  for (const text of [
    "Pin jsonwebtoken==9.0.2.post1",
    "Set max_token=100000000",
    "It starts with -----BEGIN RSA PRIVATE KEY----- and the parser rejects it.\nFix that next.",
    "The log shows password=[masked]",
  ]) {
    const receipt = await home.receipt(["record", text], heron);
    expect(receipt).not.toHaveProperty("masked");
    expect(bodyOf(home, receipt.data.seq).text).toBe(text);
  }
});

test("a work tree that is named like a key gives a peer of that name, with credit", async ({
  home,
}) => {
  const name = "sk-1234567-fix-login-loop";
  const path = "data/token=3fa9c0d1e2b4/rows.csv";
  const tree = project(home).worktree(name);
  const agent = await Agent.start(home, { cwd: tree.path });
  await agent.boot();
  await agent.prompt();
  tree.commit({ message: "Fix the loop", files: { [path]: "a" } });
  await agent.stop();
  await home.ok(["survey", name]);

  expect(await home.ok(["peer", "show", name])).toMatchObject({
    handles: [name],
    worktree: tree.path,
    branch: name,
  });
  const { deeds } = await home.ok(["deeds", name]);
  expect(deeds).toMatchObject([{ text: "Fix the loop" }]);
  expect(bodyOf(home, deeds[0].seq).paths).toEqual([path]);
});

test("a credential is no handle", async ({ home }) => {
  const secret = madeUp();
  const handle = `ghp_${secret}`;
  await home.ok(["peer", "add", "heron"]);
  for (const command of [
    ["peer", "add", handle],
    ["peer", "handle", "heron", handle],
  ]) {
    expect((await home.refused(command)).message).toContain("looks like a secret");
  }
  const agent = await Agent.start(home, { cwd: project(home).worktree(handle).path });
  expect(await agent.boot()).toContain("Called “peer”");
  expect(traces(home, [secret])).toEqual([]);
});

test("every door says that it masked", async ({ home }) => {
  const text = `Set DB_PASS=${madeUp()}`;
  const { stdout } = await home.run(["record", text], await awake(home, "heron"));
  expect(stdout).toContain("What looked like a secret was stored as [masked].");

  const mcp = await Mcp.start(home, ["--peer", "tern"]);
  const result = await mcp.call("record", { text });
  expect(result.structuredContent.masked).toBe(true);
  expect(JSON.parse(result.content[0].text).masked).toBe(true);
  expect((await mcp.call("record", { text: "Done" })).structuredContent.masked).toBeUndefined();
});

test("only a call that stored masked text says so", async ({ home }) => {
  const heron = await awake(home, "heron");
  const text = `Set DB_PASS=${madeUp()}`;
  const repository = home.repository();
  repository.commit({ message: text });
  const deeds = home.file("deeds.jsonl", jsonLines([{ peer: "tern", at: AT, text }]));
  const beliefs = home.file("beliefs.json", JSON.stringify({ habits: [text] }));

  for (const [command, options] of [
    [["record", text, "--key", "once"], heron],
    [["attest", beliefs], heron],
    [["import", "jsonl", deeds], {}],
    [["import", "git", repository.path], {}],
  ]) {
    expect((await home.receipt(command, options)).masked, command[0]).toBe(true);
    expect((await home.receipt(command, options)).masked, `${command[0]} again`).toBeUndefined();
  }
  expect((await home.receipt(["wake", "tern", "--model", text])).masked).toBe(true);
  expect((await home.receipt(["self"], heron)).masked).toBeUndefined();
});

// Wakeline 0.1 imported `deeds.jsonl` into this trail, and then erased the last line's deed.
// It also recorded the two texts below, under their keys.
const FIRST = join(import.meta.dirname, "../fixtures/first-masking");

test("what the first release stored under its masking rules is known again", async ({ home }) => {
  cpSync(join(FIRST, "trail.sqlite"), join(home.path, "trail.sqlite"));
  const imported = await home.ok(["import", "jsonl", join(FIRST, "deeds.jsonl")]);
  expect(imported).toMatchObject({ deeds: 0, repeated: 11 });
  expect(traces(home, ["jsonwebtoken"])).toEqual([]);

  const heron = { token: (await home.ok(["wake", "heron"])).token };
  const retry = (text: string, key: string) => ["record", text, "--key", key];
  expect((await home.ok(retry("Set max_token=100000000", "old"), heron)).repeated).toBe(true);
  expect((await home.ok(retry("Set DB_PASS=hunter22", "new"), heron)).repeated).toBe(true);
  expect((await home.refused(retry("Set max_token=5", "old"), heron)).code).toBe("conflict");
});

test("lines that the first release would have masked alike are different deeds", async ({
  home,
}) => {
  const line = (count: number) => ({ peer: "heron", at: AT, text: `Set max_token=${count}` });
  await importDeeds(home, [line(100_000_000)]);
  const both = [line(200_000_000), line(100_000_000)];
  expect(await importDeeds(home, both)).toMatchObject({ deeds: 1, repeated: 1 });
  expect(await importDeeds(home, both)).toMatchObject({ deeds: 0, repeated: 2 });
});
