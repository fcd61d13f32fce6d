import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { awake } from "../support/deeds.ts";
import { expect, test } from "../support/index.ts";

test("a peer is born from a handle, works, and goes dormant", async ({ home }) => {
  const born = await home.ok(["peer", "add", "heron"]);
  expect(born).toMatchObject({ handles: ["heron"], state: "dormant", engine: null, deeds: 0 });
  expect((await home.refused(["peer", "add", "Heron"])).code).toBe("conflict");
  expect((await home.refused(["record", "Too early"])).code).toBe("denied");

  const { token, fence, expiresAt } = await home.ok(["wake", born.id, "--model", "gpt-5.2"]);
  expect(fence).toBe(1);
  await home.ok(["record", "Tune the queue", "--token", token]);
  await home.ok(["record", "Only a note", "--kind", "note"], { token });
  const renewed = await home.ok(["renew", "--ttl", "2h"], { token });
  expect(Date.parse(renewed.expiresAt)).toBeGreaterThan(Date.parse(expiresAt));
  const card = await home.ok(["peer", "show", "heron"]);
  expect(card).toMatchObject({ id: born.id, state: "awake", engine: "gpt-5.2", deeds: 1 });
  expect((await home.refused(["peer", "add", "quill"], { token })).code).toBe("denied");

  await home.ok(["sleep"], { token });
  expect((await home.refused(["record", "Too late"], { token })).code).toBe("fenced");
  expect((await home.ok(["wake", "heron"])).fence).toBe(2);
});

test("a name that two peers bear lists them", async ({ home }) => {
  const repository = home.repository();
  repository.commit({ author: "Mad Max <a@example.com>" });
  repository.commit({ author: "Mad Max <b@example.com>" });
  await home.ok(["import", "git", repository.path]);
  const error = await home.refused(["peer", "show", "Mad Max"]);
  expect(error).toMatchObject({ code: "ambiguous", message: expect.stringContaining("mad-max-2") });
  expect((await home.refused(["peer", "show", "nobody"])).code).toBe("not_found");
});

test("a retry gives the first result, even in a later wake", async ({ home }) => {
  const first = await awake(home, "heron");
  const record = (text) => ["record", text, "--key", "job-7"];
  const { seq } = await home.ok(record("Ship it"), first);
  await home.ok(["sleep"], first);
  const { token } = await home.ok(["wake", "heron"]);
  expect(await home.ok(record("Ship it"), { token })).toEqual({ seq, repeated: true });
  expect(await home.refused(record("Other"), { token })).toMatchObject({ code: "conflict", seq });
  expect((await home.ok(record("Ship it"), await awake(home, "quill"))).seq).not.toBe(seq);
});

test("only its owner or the operator retires a commitment", async ({ home }) => {
  const [heron, quill] = [await awake(home, "heron"), await awake(home, "quill")];
  const { seq } = await home.ok(["record", "Add a soak test", "--kind", "commitment"], heron);
  expect((await home.refused(["retire", `${seq}`], quill)).code).toBe("denied");
  const retired = await home.ok(["retire", `${seq}`, "--reason", "Done"], heron);
  expect(await home.ok(["retire", `${seq}`])).toEqual({ seq: retired.seq, repeated: true });
  expect((await home.refused(["retire", "1"])).code).toBe("not_found");
});

test("secrets reach no file of the home, and commit hashes survive", async ({ home }) => {
  const heron = await awake(home, "heron");
  const tail = "q7Zr".repeat(9);
  const pem = (edge) => `-----${edge} OPENSSH PRIVATE KEY-----`;
  const secrets = [
    `sk-ant-api03-${tail}`,
    `ghp_${tail}`,
    `xoxb-${tail}`,
    `AKIA${tail.slice(0, 16).toUpperCase()}`,
    `eyJ${tail}.${tail}.${tail}`,
    `Authorization: Bearer ${tail}`,
    `postgres://app:${tail}@db.example.com/shop`,
    `DB_PASSWORD="${tail}"`,
    `${pem("BEGIN")}\n${tail}\n${pem("END")}`,
    heron.token,
  ];
  const commit = "9fceb02d0ae598e95dc970b74767f19372d61af8";
  for (const secret of secrets) await home.ok(["record", `Used\n${secret} at ${commit}`], heron);
  await home.ok(["claim", "add", secrets[0], "--ttl", "1h", "--next", secrets[1]], heron);
  const source = ["--source", `file:${secrets[0]}`];
  await home.ok(["claim", "add", "It exists", "--ttl", "1h", "--next", "Look", ...source], heron);
  const repository = home.repository();
  repository.commit({ message: `Add ${secrets[1]}` });
  await home.ok(["import", "git", repository.path]);

  const files = readdirSync(home.path, { recursive: true, withFileTypes: true });
  const stored = files
    .filter((file) => file.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), "latin1").toLowerCase())
    .join();
  expect(stored.includes("q7zrq7zr")).toBe(false);
  expect(stored.includes(heron.token.slice(3))).toBe(false);
  expect((await home.ok(["search", commit])).hits).toHaveLength(secrets.length);
});
