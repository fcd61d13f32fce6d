// A home that takes no write, on a read-only mount or a full disk, can still be read and saved.
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { awake, importDeeds, manyDeeds } from "../support/deeds.ts";
import { CLI, expect, type Home, Mcp, test } from "../support/index.ts";
import { Sandbox } from "../support/sandbox.ts";
import { withoutWording } from "../support/stored-answers.ts";

const RELEASED = join(import.meta.dirname, "../fixtures/homes/2026-12-29");
const trail = (home: Home, suffix = "") => join(home.path, `trail.sqlite${suffix}`);

interface Commands {
  ok(args: string[]): ReturnType<Home["ok"]>;
}

/** Reads, proves and saves the home through `inside`, and checks the backup from outside. */
async function expectReadable(home: Home, inside: Commands, deeds: number) {
  expect((await inside.ok(["peer", "show", "heron"])).deeds).toBe(deeds);
  expect((await inside.ok(["roster"])).total).toBeGreaterThan(0);
  expect((await inside.ok(["self", "heron"])).text).toMatch(/heron/i);
  const { findings } = await inside.ok(["doctor"]);
  expect(findings).toContainEqual(expect.objectContaining({ subject: "Home", verdict: "problem" }));
  expect(findings).toContainEqual(expect.objectContaining({ subject: "Git", verdict: "ok" }));

  const { witness } = await inside.ok(["verify"]);
  const file = join(home.root, "elsewhere/backup");
  await inside.ok(["backup", file]);
  const restored = ["--home", join(home.root, "restored")];
  await home.ok(["restore", file, ...restored]);
  await home.ok(["verify", "--against", witness, ...restored]);
  expect((await home.ok(["peer", "show", "heron", ...restored])).deeds).toBe(deeds);
}

const readOnly = (home: Home) => new Sandbox(home, { writable: [home.folder("elsewhere")] });

/** Leaves a server running, and a fourth deed that is only in the write-ahead log. */
async function withLiveLog(home: Home) {
  await importDeeds(home, manyDeeds("heron", 3));
  const mcp = await Mcp.start(home, ["--peer", "heron"]);
  await mcp.ok("record", { text: "Only in the log" });
  expect(fs.readFileSync(trail(home)).includes("Only in the log")).toBe(false);
  return mcp;
}

async function kill(mcp: Mcp) {
  const closed = new Promise<void>((resolve) => (mcp.client.onclose = resolve));
  process.kill(mcp.pid, "SIGKILL");
  await closed;
}

test("a read-only home that nobody has open can be read", async ({ home }) => {
  await importDeeds(home, manyDeeds("heron", 3));
  expect(fs.existsSync(trail(home, "-wal"))).toBe(false);
  await expectReadable(home, readOnly(home), 3);
});

test("a read-only home can be read beside a live writer", async ({ home }) => {
  const mcp = await withLiveLog(home);
  await expectReadable(home, readOnly(home), 4);
  await mcp.close();
});

test.for(["with", "without"])(
  "a read-only home shows what a killed writer logged, %s the log's index",
  async (index, { home }) => {
    await kill(await withLiveLog(home));
    if (index === "without") fs.rmSync(trail(home, "-shm"));
    await expectReadable(home, readOnly(home), 4);
    expect((await readOnly(home).ok(["peer", "show", "heron"])).state).toBe("lapsed");
  },
);

function copyReleased(home: Home) {
  fs.cpSync(join(RELEASED, "home"), home.path, { recursive: true });
  return JSON.parse(fs.readFileSync(join(RELEASED, "answers.json"), "utf8"));
}

test.for(["closed", "held open"])(
  "a released home that is read-only and %s gives its answers",
  async (state, { home }) => {
    const { answers, asOf, head } = copyReleased(home);
    if (state === "held open") {
      const sqlite = home.start("sqlite3", [trail(home)]);
      sqlite.stdin!.write("PRAGMA journal_mode = WAL; SELECT count(*) FROM events;\n");
      await once(sqlite.stdout!, "data");
    }
    const sandbox = readOnly(home);
    await sandbox.ok(["verify", "--against", `${head.seq}:${head.hash}`]);
    const log = "log --limit 1000";
    expect(await sandbox.ok([...log.split(" "), "--as-of", asOf])).toMatchObject(
      withoutWording(answers[log]),
    );
    await expectReadable(home, sandbox, (await sandbox.ok(["peer", "show", "heron"])).deeds);
    expect((await sandbox.refused(["rebuild"])).message).toContain("read-only");
  },
);

test("a changed config does not stop reads of a read-only home", async ({ home }) => {
  await importDeeds(home, manyDeeds("heron", 3));
  home.file("home/config.toml", '[directions]\nqueue = ["core/queue/**"]\n');
  await expectReadable(home, readOnly(home), 3);
});

test("a claim's source is still read from a read-only home", async ({ home }) => {
  const repository = home.repository();
  repository.commit();
  const terms = ["--ttl", "1h", "--next", "Look", "--source", `git:${repository.path}#main`];
  await home.ok(["claim", "add", "Main is green", ...terms], await awake(home, "heron"));
  const state = async () => (await readOnly(home).ok(["claim", "list"])).claims[0].state;
  expect(await state()).toBe("fresh");
  repository.commit();
  expect(await state()).toBe("stale");
});

test.for(["closed", "held open"])(
  "a write to a read-only home that is %s is refused, and names the MCP tool",
  async (state, { home }) => {
    const heron = await awake(home, "heron");
    const server = state === "closed" ? undefined : await Mcp.start(home, ["--peer", "tern"]);
    const sandbox = readOnly(home);
    const refusal = await sandbox.refused(["record", "Lost?"], heron);
    expect(refusal).toMatchObject({
      code: "unavailable",
      message: expect.stringContaining("read-only"),
    });
    expect(refusal.hint).toContain("MCP tool `record`");
    expect((await sandbox.refused(["claim", "close", "c1"], heron)).hint).toContain(
      "`claim_close`",
    );

    const withoutTool = await sandbox.refused(["peer", "add", "quill"]);
    expect(withoutTool.message).toContain("read-only");
    expect(withoutTool.hint).not.toContain("MCP");
    await server?.close();
  },
);

test("a server on a read-only home reads what others write later", async ({ home }) => {
  await importDeeds(home, manyDeeds("heron", 3));
  const args = ["--ro-bind", "/", "/", "--dev", "/dev", CLI, "mcp", "--peer", "heron"];
  const client = new Client({ name: "wakeline-tests", version: "1" });
  await client.connect(new StdioClientTransport({ command: "bwrap", args, env: home.env }));
  const roster = async () => (await client.callTool({ name: "roster" })).structuredContent;
  expect(await roster()).toMatchObject({ data: { total: 1 } });
  await home.ok(["peer", "add", "tern"]);
  expect(await roster()).toMatchObject({ data: { total: 2 } });
  await client.close();
});

test("a read-only home gives whole answers while writers come and go", async ({ home }) => {
  const ROUNDS = 12;
  let written = 2000;
  await importDeeds(home, manyDeeds("heron", written));
  const tern = await awake(home, "tern");
  const sandbox = readOnly(home);
  let isReading = true;
  const writing = (async () => {
    while (isReading) {
      await home.ok(["record", "x".repeat(50_000)], tern);
      written += 1;
    }
  })();
  try {
    for (let round = 0; round < ROUNDS; round++) {
      const before = written;
      const { peers } = await sandbox.ok(["roster"]);
      expect(peers[0].deeds + peers[1].deeds).toBeGreaterThanOrEqual(before);
      expect(peers[0].deeds + peers[1].deeds).toBeLessThanOrEqual(written + 1);
      const backup = ["backup", join(home.root, "elsewhere/backup"), "--force"];
      const { witness } = await sandbox.ok(round % 4 ? ["verify"] : backup);
      const [seq, hash] = witness.split(":");
      const stored = home.sql(`SELECT lower(hex(hash)) AS hash FROM events WHERE seq = ${seq}`);
      expect(stored).toEqual([{ hash }]);
    }
  } finally {
    isReading = false;
    await writing;
  }
});

/** Runs each command where the home and the temporary folder share a small disk with no room left. */
function onFullDisk(home: Home) {
  const disk = home.folder("disk");
  home.folder("elsewhere");
  const fill = 'cp -r "$WAKELINE_HOME" "$TMPDIR/home"; cat /dev/zero >"$TMPDIR/filler" 2>&-';
  const mounts = ["--dev-bind", "/", "/", "--size", String(8 << 20), "--tmpfs", disk];
  const run = async (script: string) => {
    const shell = ["sh", "-c", `${fill}; WAKELINE_HOME="$TMPDIR/home"; ${script}`];
    const child = home.start("bwrap", [...mounts, ...shell], { env: { TMPDIR: disk } });
    const lines = (await text(child.stdout!)).trim().split("\n");
    return lines.map((line) => JSON.parse(line));
  };
  const ok = async (args: string[]) => {
    const [receipt] = await run(`wakeline --json ${args.join(" ")}`);
    expect(receipt.error, args.join(" ")).toBeUndefined();
    return receipt.data;
  };
  return { run, ok };
}

test("a home on a full disk can be read, and written once there is room", async ({ home }) => {
  await importDeeds(home, manyDeeds("heron", 3));
  const disk = onFullDisk(home);
  await expectReadable(home, disk, 3);

  const add = "wakeline --json peer add quill";
  const [refused, added] = await disk.run(`${add}; rm "$TMPDIR/filler"; ${add}`);
  expect(refused.error.message).toContain("full");
  expect(added.data.name).toBe("quill");
});

test("a home on a full disk shows what a killed writer logged", async ({ home }) => {
  await kill(await withLiveLog(home));
  fs.rmSync(trail(home, "-shm"));
  await expectReadable(home, onFullDisk(home), 4);
});

test("a released home on a full disk can be read", async ({ home }) => {
  const { head } = copyReleased(home);
  const disk = onFullDisk(home);
  await disk.ok(["verify", "--against", `${head.seq}:${head.hash}`]);
  await expectReadable(home, disk, (await disk.ok(["peer", "show", "heron"])).deeds);
});
