import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe } from "vitest";
import { expect, type Home, test, until } from "../support/index.ts";
import { Lane, lines, project } from "../support/lanes.ts";

/** Heron, awake in a work tree of its own. */
async function setUp(home: Home) {
  const main = project(home);
  const heron = await Lane.open(home, "heron", main.worktree("parser"));
  const add = (source?: string, ...flags: string[]) => {
    const ttl = flags.includes("--ttl") ? [] : ["--ttl", "1h"];
    const from = source ? ["--source", source] : [];
    return heron.as("claim", "add", "It holds", "--next", "Look", ...ttl, ...from, ...flags);
  };
  const shown = async ({ id }: { id: string }) =>
    (await home.ok(["claim", "list", "--all"])).claims.find((claim: any) => claim.id === id);
  const refresh = async ({ id }: { id: string }) =>
    (await home.ok(["claim", "refresh", id])).claims[0];
  const lapses = () => home.sql("SELECT at FROM events WHERE kind = 'claim.lapsed'");
  return { main, heron, add, shown, refresh, lapses };
}

const MERGEABLE = ["--class", "merge-eligibility"];

test("a claim carries its five fields, and a peer's word proves no present state", async ({
  home,
}) => {
  const { main, add } = await setUp(home);
  expect(await add()).toMatchObject({
    state: "fresh",
    sourceAuthority: "peer-word",
    observedAt: expect.stringMatching(/Z$/),
    freshnessTtl: "1h",
    ownerOrNextAction: "Look",
    privacyTier: "shared",
    notAuthority: true,
  });
  for (const kind of ["merge-eligibility", "lane-state", "lifecycle"]) {
    expect((await add(undefined, "--class", kind)).state).toBe("unverified");
  }
  expect((await add(`git:${main.path}#main`, "--class", "lane-state")).state).toBe("fresh");
  expect((await add(`git:${main.path}#main`, ...MERGEABLE)).state).toBe("unverified");
});

test("a TTL lapses once, dated when it fell due, and is never recalled as current", async ({
  home,
}) => {
  const { heron, add, shown, lapses } = await setUp(home);
  const claim = await add(undefined, "--ttl", "1s");
  await sleep(1100);
  const reads = await Promise.all([shown(claim), shown(claim), shown(claim)]);
  expect(reads.map((read) => read.state)).toEqual(["stale", "stale", "stale"]);
  expect(await heron.selfView()).toContain("Stale, no longer current: “It holds”");
  expect(lapses().map(({ at }) => at)).toEqual([claim.expiresAt]);
  await heron.as("claim", "close", claim.id);
  expect(await heron.selfView()).not.toContain("It holds");
  expect((await home.refused(["claim", "refresh", claim.id])).code).toBe("conflict");
});

describe("a changed source lapses its claim at the next read, and says why", () => {
  for (const read of [["roster"], ["peer", "show", "heron"], ["self", "heron"], ["attention"]]) {
    test(`a Git ref, at \`${read[0]}\``, async ({ home }) => {
      const { main, add, shown, lapses } = await setUp(home);
      const before = main.head().slice(0, 7);
      const claim = await add(`git:${main.path}#main`);
      expect(claim.reading).toBe(`main at ${before}`);
      const { head } = await home.receipt(read);
      expect((await home.receipt(read)).head).toEqual(head);

      const after = main.commit().slice(0, 7);
      await home.ok(read);
      expect(lapses()).toHaveLength(1);
      expect((await shown(claim)).reason).toBe(`main moved from ${before} to ${after}`);
    });
  }

  test("a trial merge, which touches no ref, index or file", async ({ home }) => {
    const { main, heron, add, shown, refresh } = await setUp(home);
    heron.tree.commit({ files: { "shared.txt": lines({ 3: "ours" }) } });
    const refs = main.git("for-each-ref");
    const claim = await add(`merge:${main.path}#main..parser`, ...MERGEABLE);
    expect(claim.state).toBe("fresh");
    expect([main.git("for-each-ref"), main.git("status", "--porcelain")]).toEqual([refs, ""]);

    main.commit({ files: { "shared.txt": lines({ 3: "theirs" }) } });
    expect((await shown(claim)).reason).toBe("main moved since the trial merge");
    expect(await refresh(claim)).toMatchObject({
      state: "stale",
      refuted: true,
      reason: expect.stringMatching(/conflicts with main .* in shared\.txt/),
    });
  });

  test("a file, by its bytes", async ({ home }) => {
    const { add, shown, refresh } = await setUp(home);
    const path = home.file("report.txt", "green");
    const claim = await add("file:report.txt");
    home.file("report.txt", "green");
    expect(await shown(claim)).toMatchObject({ state: "fresh", sourceAuthority: `file:${path}` });
    home.file("report.txt", "amber");
    expect((await shown(claim)).reason).toBe("the file changed");
    expect((await refresh(claim)).state).toBe("fresh");
    rmSync(path);
    expect((await shown(claim)).reason).toContain("can no longer be read");
  });

  test("a lease", async ({ home }) => {
    const { main, add, shown, refresh } = await setUp(home);
    const tern = await Lane.open(home, "tern", main);
    const claim = await add("lease:tern", "--class", "lifecycle");
    expect(claim.state).toBe("fresh");
    await tern.sleep();
    expect((await shown(claim)).reason).toContain("no longer holds the lease");
    expect((await refresh(claim)).reason).toBe("nobody holds the lease");
  });

  test("even while the trail is locked", async ({ home }) => {
    const { main, add, shown, lapses } = await setUp(home);
    const claim = await add(`git:${main.path}#main`);
    const locker = home.start("sqlite3", [join(home.path, "trail.sqlite")]);
    locker.stdin!.write("BEGIN IMMEDIATE; SELECT 'locked';\n");
    await once(locker.stdout!, "data");
    main.commit();
    expect((await shown(claim)).state).toBe("stale");
    expect(lapses()).toEqual([]);
    await home.stop(locker);
    await shown(claim);
    expect(lapses()).toHaveLength(1);
  });
});

test("a source that cannot be read, or not in time, is never fresh", async ({ home }) => {
  const { main, add, shown, lapses } = await setUp(home);
  execFileSync("mkfifo", [join(home.root, "pipe")]);
  const unreadable = ["file:gone", "file:pipe", "file:.", "git:gone#main", "git:project#--all"];
  for (const source of [...unreadable, "merge:project#main..gone"]) {
    expect(await add(source)).toMatchObject({
      state: "unverified",
      reason: expect.stringContaining("could not be read"),
    });
  }

  const claim = await add(`git:${main.path}#main`);
  execFileSync("chmod", ["+x", home.file("slow/git", "#!/bin/sh\nexec sleep 600\n")]);
  const env = { PATH: `${join(home.root, "slow")}:${home.env.PATH}` };
  const [hung] = (await home.ok(["claim", "list"], { env })).claims;
  expect(hung).toMatchObject({ state: "unverified", reason: "its source was not read in time" });
  expect([(await shown(claim)).state, lapses()]).toEqual(["fresh", []]);
});

test("a source is read as people type it, or refused with its forms", async ({ home }) => {
  const { heron, add } = await setUp(home);
  const odd = project(home, "user/c# café");
  odd.git("branch", "fix/#12");
  for (const source of ["git:~/c# café#fix/#12", " merge:~/c# café#main...fix/#12\n"]) {
    expect((await add(source)).state).toBe("fresh");
  }
  for (const source of [
    "main",
    "git:project",
    "git:#main",
    "merge:project#main",
    "file:",
    "sh:ls",
  ]) {
    const args = ["claim", "add", "x", "--ttl", "1h", "--next", "y", "--source", source];
    expect((await home.refused(args, heron)).message).toContain("git:REPO#REF");
  }
});

test("a relative source means the wake's work tree, from a shell anywhere else", async ({
  home,
}) => {
  const { main, heron } = await setUp(home);
  const head = heron.tree.commit({ files: { "src/report.txt": "ours" } }).slice(0, 7);
  main.commit({ files: { "src/report.txt": "theirs" } });
  const add = (source: string, cwd: string) => {
    const args = ["claim", "add", "x", "--ttl", "1h", "--next", "y", "--source", source];
    return home.ok(args, { token: heron.token, cwd });
  };
  for (const cwd of [main.path, home.root, join(heron.tree.path, "src")]) {
    expect((await add("git:.#HEAD", cwd)).reading).toBe(`HEAD at ${head}`);
  }
  const report = `file:${heron.tree.path}/src/report.txt`;
  expect((await add("file:src/report.txt", main.path)).sourceAuthority).toBe(report);
  expect((await add("file:report.txt", join(heron.tree.path, "src"))).sourceAuthority).toBe(report);
});

describe("a check", () => {
  const configure = (home: Home, command: string, more = "") =>
    home.file("home/config.toml", `[checks.tests]\ncommand = '${command}'\npeers = true\n${more}`);

  async function childHasEnded(heron: Lane) {
    const stat = `/proc/${readFileSync(join(heron.tree.path, "pid"), "utf8").trim()}/stat`;
    await until(
      "the child to end",
      () => !existsSync(stat) || /\) Z/.test(readFileSync(stat, "utf8")),
    );
  }

  test("runs only on add and refresh, and holds only for what it ran on", async ({ home }) => {
    const { heron, add, shown, refresh } = await setUp(home);
    const tally = join(home.root, "runs");
    configure(home, `echo >> ${tally}; test ! -e broken`);
    const runs = () => readFileSync(tally).length;
    const claim = await add("check:tests", ...MERGEABLE);
    expect(claim.reading).toBe(`tests passed on ${heron.tree.head().slice(0, 7)}`);
    expect([(await shown(claim)).state, runs()]).toEqual(["fresh", 1]);

    heron.tree.write({ "shared.txt": "edited" });
    expect((await shown(claim)).reason).toBe("files were edited since tests ran");
    expect((await refresh(claim)).reading).toContain("with uncommitted edits");
    heron.tree.commit();
    expect([(await shown(claim)).reason, runs()]).toEqual([expect.stringContaining("HEAD"), 2]);

    heron.tree.write({ broken: "" });
    expect(await refresh(claim)).toMatchObject({ state: "stale", refuted: true });
  });

  test("is stopped at its limit, with its children", async ({ home }) => {
    const { heron, add } = await setUp(home);
    configure(home, "sleep 600 & echo $! > pid; wait", 'timeout = "2s"');
    expect(await add("check:tests")).toMatchObject({
      state: "stale",
      reason: expect.stringContaining("was stopped at its limit of 2s"),
    });
    await childHasEnded(heron);
  });

  test("does not outlive a Wakeline that is killed", async ({ home }) => {
    const { heron } = await setUp(home);
    // The pause lets Wakeline finish starting the check.
    configure(home, "sleep 600 & sleep 0.5; echo $! > new; mv new pid; wait");
    const args = ["claim", "add", "x", "--ttl", "1h", "--next", "y", "--source", "check:tests"];
    const adding = home.spawn(args, heron);
    await until("the check to start", () => existsSync(join(heron.tree.path, "pid")));
    adding.kill("SIGKILL");
    await childHasEnded(heron);
  });

  test("is the operator's: a peer cannot supply a command, nor run one once fenced", async ({
    home,
  }) => {
    const { heron } = await setUp(home);
    configure(home, "touch ran");
    const add = ["claim", "add", "x", "--ttl", "1h", "--next", "y", "--source"];
    expect((await home.refused([...add, "check:tests; touch ran"], heron)).code).toBe("not_found");
    const set = ["config", "set", "checks.mine.command", "true"];
    expect((await home.refused(set, heron)).code).toBe("denied");
    await heron.sleep();
    expect((await home.refused([...add, "check:tests"], heron)).code).toBe("fenced");
    expect(existsSync(join(heron.tree.path, "ran"))).toBe(false);
  });
});

test("a private claim lapses too, and only its owner learns why", async ({ home }) => {
  const { main, heron, add, shown } = await setUp(home);
  const tern = await Lane.open(home, "tern", main);
  main.git("branch", "hidden-plan");
  const claim = await add(`git:${main.path}#hidden-plan`, "--private");
  main.git("branch", "--force", "hidden-plan", main.commit());
  expect(await shown(claim)).toMatchObject({ state: "stale", text: "private-study:redacted" });
  expect((await heron.as("claim", "list")).claims[0].reason).toContain("hidden-plan moved");
  for (const read of [["attention"], ["log"], ["claim", "refresh", claim.id]]) {
    expect(JSON.stringify(await home.ok(read))).not.toMatch(/hidden-plan|It holds/);
  }
  expect((await home.refused(["claim", "close", claim.id], tern)).code).toBe("denied");
});
