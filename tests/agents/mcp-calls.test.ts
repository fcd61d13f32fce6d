// Tool calls as models and their clients really make them.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Home, Mcp, test, until } from "../support/index.ts";

const AS_HERON = ["--peer", "heron"];
const CLAIM = { text: "Tests pass", ttl: "1h", next: "Look", source: "check:slow" };

test("an argument that comes as a string gets the type of its schema", async ({ home }) => {
  const mcp = await Mcp.start(home, AS_HERON);
  const { seq } = await mcp.ok("record", {
    text: '["stays", "text"]',
    directions: '["core", "docs"]',
    private: "False",
    kind: null,
  });
  const stored = home.sql(`SELECT tier, body FROM events WHERE seq = ${seq}`)[0];
  expect(stored.tier).toBe("shared");
  expect(JSON.parse(stored.body)).toMatchObject({
    text: '["stays", "text"]',
    directions: ["core", "docs"],
  });
  const event = await mcp.ok("event", { seq });
  for (const typed of [`${seq}`, `#${seq}`, `${seq}.0`]) {
    expect(await mcp.ok("event", { seq: typed })).toEqual(event);
  }

  const note = await mcp.ok("record", { text: 42, private: "true", directions: null });
  expect(home.sql(`SELECT tier FROM events WHERE seq = ${note.seq}`)[0].tier).toBe("private");
});

test("an argument that could mean anything is refused", async ({ home }) => {
  const mcp = await Mcp.start(home, AS_HERON);
  expect((await mcp.refused("event", { seq: "ten" })).message).toContain('"ten"');
  expect((await mcp.refused("event", { seq: 1.5 })).message).toContain("1.5");
  expect((await mcp.refused("record", { text: "A", private: "maybe" })).code).toBe("invalid");
  expect((await mcp.refused("record", { text: "A", directions: "['a'" })).code).toBe("invalid");
  expect(home.sql("SELECT seq FROM events WHERE kind = 'record.added'")).toEqual([]);
});

test("half of an emoji is stored as a replacement character", async ({ home }) => {
  const mcp = await Mcp.start(home, AS_HERON);
  const { seq } = await mcp.ok("record", { text: "Whole 😀, cut \ud83d" });
  const { body } = home.sql(`SELECT body FROM events WHERE seq = ${seq}`)[0];
  expect(JSON.parse(body).text).toBe("Whole 😀, cut \ufffd");
});

/** A server whose check starts a process of its own, which runs until the file `go` exists. */
async function withSlowCheck(home: Home) {
  const script = "(until [ -e go ]; do sleep 0.05; done) & echo $! >pid.new; mv pid.new pid; wait";
  home.file(
    "home/config.toml",
    `[checks.slow]\ncommand = "${script}"\ndir = "${home.root}"\npeers = true\n`,
  );
  return Mcp.start(home, AS_HERON);
}

const checkProcess = (home: Home) =>
  until("the check to start", () => Number(readFileSync(join(home.root, "pid"), "utf8")));

function hasEnded(pid: number) {
  const stat = `/proc/${pid}/stat`;
  return !existsSync(stat) || readFileSync(stat, "utf8").includes(") Z ");
}

test("other calls are served during a long check", async ({ home }) => {
  const mcp = await withSlowCheck(home);
  const claim = mcp.ok("claim_add", CLAIM);
  const pid = await checkProcess(home);

  const { seq } = await mcp.ok("record", { text: "Meanwhile" });
  expect((await mcp.ok("self_view")).text).toContain("Meanwhile");
  expect(hasEnded(pid)).toBe(false);

  home.file("go", "");
  expect((await claim).state).toBe("fresh");
  expect((await claim).seq).toBeGreaterThan(seq);
});

test("a cancelled call's check ends, and leaves no claim", async ({ home }) => {
  const mcp = await withSlowCheck(home);
  const cancel = new AbortController();
  const request = { name: "claim_add", arguments: CLAIM };
  const claim = mcp.client.callTool(request, undefined, { signal: cancel.signal });
  const pid = await checkProcess(home);

  cancel.abort();
  await expect(claim).rejects.toThrow();
  await until("the check's process to end", () => hasEnded(pid));

  // The same call still works afterwards, and is the only one that counts.
  home.file("go", "");
  const { seq } = await mcp.ok("claim_add", CLAIM);
  await mcp.close();
  expect(home.sql("SELECT seq FROM events WHERE kind LIKE 'claim.%'")).toEqual([{ seq }]);
});
