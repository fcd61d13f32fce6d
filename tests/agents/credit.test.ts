import { existsSync, readdirSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe } from "vitest";
import { findJj } from "../../scripts/lib/jj.js";
import { Coder, commitCommand, credit, creditAfterImport } from "../support/coder.ts";
import { countedGit } from "../support/counted-git.ts";
import { traces } from "../support/erasure.ts";
import { expect, type Home, lockTrail, type Repository, test, until } from "../support/index.ts";
import { lines, project } from "../support/lanes.ts";

const byHand = (tree: Repository, message: string) =>
  tree.commit({ message, files: { [`${message}.txt`]: message } });

const claimsOf = async (home: Home, peer: string) =>
  (await home.ok(["claim", "list", "--peer", peer])).claims.map(({ text }: any) => text).toSorted();

function savedCommits(home: Home) {
  const folder = join(home.path, "evidence/commits");
  return existsSync(folder) ? readdirSync(folder) : [];
}

describe("a locked trail loses nothing", () => {
  test("when 30 agents start at once", async ({ home }) => {
    const main = project(home);
    const names = Array.from({ length: 30 }, (_, index) => `agent-${index}`);
    const trees = names.map((name) => main.worktree(name));
    const coders = await Promise.all(
      names.map((name, n) => Coder.start(home, name, trees[n].path)),
    );
    await Promise.all(
      coders.map(async (coder) => {
        await coder.agent.boot();
        await coder.agent.prompt();
        await coder.commit(`Work of ${coder.name}`);
        await coder.agent.stop();
      }),
    );
    main.git("merge", "--no-edit", ...names);
    const expected = Object.fromEntries(names.map((name) => [name, [`Work of ${name}`]]));
    await expect.poll(() => creditAfterImport(home, main)).toEqual({ ...expected, Ada: ["Start"] });
  });

  test("when a whole turn passes behind the lock, and its clone is deleted", async ({ home }) => {
    const main = project(home);
    await home.ok(["import", "git", main.path]);
    const clone = main.clone("scratch");
    const unlock = await lockTrail(home);
    const heron = await Coder.inTurn(home, "heron", main.path);
    const secret = `ghp_${"a1B2".repeat(9)}`;
    await heron.shell(`cd ../scratch && git commit --allow-empty -qm 'Rotate it' -m ${secret}`);
    rmSync(clone.path, { recursive: true });
    expect(savedCommits(home)).toHaveLength(1);
    expect(traces(home, [secret])).toEqual([]);

    await unlock();
    await heron.agent.stop();
    await expect.poll(() => credit(home)).toEqual({ heron: ["Rotate it"], Ada: ["Start"] });
    await expect.poll(() => savedCommits(home)).toEqual([]);
    expect((await home.ok(["repository", "list"])).repositories).toHaveLength(1);
  });
});

describe("a removed work tree loses nothing", () => {
  const MERGE = "git -C ../project merge -q parser && git -C ../project worktree remove ../parser";

  test("when it goes in the same turn", async ({ home }) => {
    const main = project(home);
    const heron = await Coder.inTurn(home, "heron", main.worktree("parser").path);
    await heron.commit("Parse dates");
    main.git("merge", "parser");
    main.git("worktree", "remove", "../parser");
    expect(await creditAfterImport(home, main)).toEqual({ heron: ["Parse dates"], Ada: ["Start"] });
    expect((await home.ok(["deeds", "heron"])).deeds[0].landed.branch).toBe("main");
  });

  test("when one command commits, merges and removes it", async ({ home }) => {
    const main = project(home);
    const heron = await Coder.inTurn(home, "heron", main.path);
    byHand(main.worktree("docs"), "Parse");
    const enter = "git worktree add -q ../parser && cd ../parser";
    await heron.shell(`${enter} && ${commitCommand("Parse dates")} && ${MERGE}`);
    expect(await creditAfterImport(home, main)).toEqual({ heron: ["Parse dates"], Ada: ["Start"] });
  });

  test("when a script committed, and the tree goes right after the run", async ({ home }) => {
    const main = project(home);
    const script = home.file("release.sh", commitCommand("Release"));
    const heron = await Coder.inTurn(home, "heron", main.worktree("parser").path);
    await heron.begin(`sh ${script}`);
    await heron.agent.end();
    main.git("worktree", "remove", "../parser");
    main.git("merge", "parser");
    expect(await creditAfterImport(home, main)).toEqual({ heron: ["Release"], Ada: ["Start"] });
  });
});

describe("a commit outside the run's own tree is the run's, with claims", () => {
  test.for(["claude-code", "codex", "gemini", "cursor"] as const)(
    "in a work tree that %s makes in mid-run",
    async (harness, { home }) => {
      const main = project(home);
      const heron = await Coder.inTurn(home, "heron", main.path, { harness });
      await heron.shell("git worktree add -q ../side");
      await heron.shell(`cd ../side && ${commitCommand("Try it")}`);
      await heron.agent.stop();
      const claims = ["side is 1 commit ahead of main", "side merges cleanly into main"];
      await expect.poll(() => claimsOf(home, "heron")).toEqual(claims);

      await heron.agent.end();
      await expect
        .poll(async () => (await home.ok(["self", "heron"])).text)
        .toContain("1 unmerged commit (1 in other work trees)");
      expect(await claimsOf(home, "heron")).toEqual(claims);
      main.git("merge", "side");
      await expect.poll(() => claimsOf(home, "heron")).toEqual([]);
      expect(await creditAfterImport(home, main)).toEqual({ heron: ["Try it"], Ada: ["Start"] });
    },
  );

  test("in each of a folder of repositories", async ({ home }) => {
    const [api, web] = [project(home, "code/api"), home.repository("code/web")];
    byHand(web, "Begin");
    const heron = await Coder.inTurn(home, "heron", join(home.root, "code"));
    await heron.shell(`cd api && git switch -qc fix && ${commitCommand("Fix the API")}`);
    const each = `(cd $name && git switch -qc polish && ${commitCommand("Polish")})`;
    await heron.shell(`for name in web; do ${each}; done`);
    const { claims } = await home.ok(["survey", "heron"]);
    expect(claims.map(({ text }: any) => text).toSorted()).toEqual([
      "fix is 1 commit ahead of main",
      "fix merges cleanly into main",
      "polish is 1 commit ahead of main",
      "polish merges cleanly into main",
    ]);
    expect(await creditAfterImport(home, api, web)).toEqual({
      heron: ["Fix the API", "Polish"],
      Ada: ["Begin", "Start"],
    });
  });

  test("where Codex was told to run it, which its hook leaves out", async ({ home }) => {
    const main = project(home);
    const side = main.worktree("side");
    const heron = await Coder.inTurn(home, "heron", main.path, { harness: "codex" });
    await heron.begin(`cd ${side.path} && ${commitCommand("Try it")}`);
    await heron.report(commitCommand("Try it"));
    expect(await creditAfterImport(home, side)).toEqual({ heron: ["Try it"], Ada: ["Start"] });
  });

  test("in a submodule", async ({ home }) => {
    const [main, library] = [project(home), home.repository("library")];
    byHand(library, "Begin");
    main.git("-c", "protocol.file.allow=always", "submodule", "add", library.path, "lib");
    main.commit({ message: "Add the library", files: {} });
    const heron = await Coder.inTurn(home, "heron", main.path);
    await heron.shell(`cd lib && ${commitCommand("Fix the library")}`);
    await heron.shell("git commit -qam 'Take the fix'");
    await heron.agent.stop();
    await expect
      .poll(() => claimsOf(home, "heron"))
      .toContain("main is 1 commit ahead of origin/main");
    expect(await creditAfterImport(home, main, { path: join(main.path, "lib") })).toEqual({
      heron: ["Fix the library", "Take the fix"],
      Ada: ["Add the library", "Begin", "Start"],
    });
  });

  test("but not what a person commits in a tree that it has visited", async ({ home }) => {
    const main = project(home);
    const heron = await Coder.inTurn(home, "heron", main.worktree("parser").path);
    byHand(main, "Before");
    await heron.shell(`cd ../project && ${commitCommand("Hotfix")}`);
    byHand(main, "After");
    await heron.shell("git -C ../project log");
    await heron.agent.stop();
    expect(await creditAfterImport(home, main)).toEqual({
      heron: ["Hotfix"],
      Ada: ["After", "Before", "Start"],
    });
  });
});

describe("in the run's own tree", () => {
  for (const seen of ["at once", "afterwards"]) {
    test(`a commit is the person's while the agent waits, seen ${seen}`, async ({ home }) => {
      const main = project(home);
      const person = async (message: string) => {
        byHand(main, message);
        if (seen === "at once") await home.ok(["import", "git", main.path]);
      };
      const heron = await Coder.start(home, "heron", main.path);
      await heron.agent.boot();
      await person("Before the first prompt");
      await heron.agent.prompt();
      await heron.agent.hook("Notification", { notification_type: "permission_prompt" });
      await heron.begin(commitCommand("After an approval"));
      await heron.agent.stop({ background_tasks: [{ type: "shell", command: "npm run dev" }] });
      await person("Between turns");
      await heron.agent.prompt();
      await heron.commit("In a turn");
      // Escape ends a turn with no hook.
      await person("During a pause");
      await heron.agent.prompt();
      await heron.agent.stop();
      await person("Last");
      await heron.agent.end();
      expect(await creditAfterImport(home, main)).toEqual({
        heron: ["After an approval", "In a turn"],
        Ada: ["Before the first prompt", "Between turns", "During a pause", "Last", "Start"],
      });
      await home.ok(["rebuild"]);
      expect((await creditAfterImport(home, main)).Ada).toHaveLength(5);
    });
  }

  const announce = ({ agent }: Coder, command: string) =>
    agent.hook("PreToolUse", { tool_name: "Bash", tool_input: { command } });

  /** Each leaves a turn with no hook to say that it is over, and goes on after the person's commit. */
  const pauses: Record<string, (heron: Coder, person: () => unknown) => Promise<unknown>> = {
    "after a clear": async ({ agent }, person) => {
      await agent.boot({ source: "clear" });
      person();
      await agent.end();
    },
    "after Escape": async (heron, person) => {
      await announce(heron, "npm test");
      person();
      await heron.agent.end();
    },
    "after a crash that nobody has noticed": async (heron, person) => {
      await announce(heron, "npm test");
      await heron.agent.crash();
      person();
    },
    "while a question waits": async ({ agent }, person) => {
      const call = {
        tool_name: "AskUserQuestion",
        tool_input: { questions: [{ question: "Tax?" }] },
      };
      await agent.hook("PreToolUse", call);
      await agent.hook("Notification", { notification_type: "permission_prompt" });
      person();
      await agent.hook("PostToolUse", call);
    },
  };
  test.for(Object.keys(pauses))("a commit is the person's %s", async (pause, { home }) => {
    const main = project(home);
    const heron = await Coder.inTurn(home, "heron", main.path);
    await announce(heron, commitCommand("In a turn"));
    await heron.commit("In a turn");
    await pauses[pause](heron, () => byHand(main, "By hand"));
    expect(await creditAfterImport(home, main)).toEqual({
      heron: ["In a turn"],
      Ada: ["By hand", "Start"],
    });
  });

  test("a script's commit is the run's, and so is one just before a crash", async ({ home }) => {
    const main = project(home);
    const heron = await Coder.inTurn(home, "heron", main.path);
    await announce(heron, "make release");
    await heron.begin(commitCommand("Release"));
    await home.ok(["import", "git", main.path]);
    await heron.report("make release");
    await announce(heron, commitCommand("Last"));
    await heron.begin(commitCommand("Last"));
    await heron.agent.crash();
    expect(await creditAfterImport(home, main)).toEqual({
      heron: ["Last", "Release"],
      Ada: ["Start"],
    });
  });

  test("a person's other change to a file does not redo the work they dropped", async ({
    home,
  }) => {
    const main = project(home);
    const heron = await Coder.inTurn(home, "heron", main.path);
    await heron.shell("echo idea >> shared.txt && git commit -qam 'Retry for ever'");
    await heron.agent.stop();
    main.git("reset", "--hard", "HEAD~");
    main.commit({ message: "Fix a typo", files: { "shared.txt": lines({ 2: "typo" }) } });
    expect(await creditAfterImport(home, main)).toEqual({
      heron: ["Retry for ever (dropped)"],
      Ada: ["Fix a typo", "Start"],
    });
  });

  test("background work that commits after the turn is the run's", async ({ home }) => {
    const main = project(home);
    const side = main.worktree("side");
    const heron = await Coder.inTurn(home, "heron", main.path);
    const command = `cd ../side && ${commitCommand("Late")}`;
    await heron.agent.stop({ background_tasks: [{ type: "shell", status: "running", command }] });
    await heron.begin(command);
    await heron.agent.prompt();
    await heron.agent.stop({ background_tasks: [] });

    const tern = await Coder.inTurn(home, "tern", side.path, { harness: "gemini" });
    await tern.report(commitCommand("Later"), { is_background: true });
    await tern.agent.stop();
    await tern.begin(commitCommand("Later"));
    await tern.agent.prompt();
    await tern.agent.stop();
    byHand(side, "By hand");
    expect(await creditAfterImport(home, side)).toEqual({
      heron: ["Late"],
      tern: ["Later"],
      Ada: ["By hand", "Start"],
    });
  });

  test("tool calls tell two runs apart, whichever hook or survey comes first", async ({ home }) => {
    const main = project(home);
    const heron = await Coder.inTurn(home, "heron", main.path);
    const tern = await Coder.inTurn(home, "tern", main.path);
    await heron.begin(commitCommand("One"));
    await tern.commit("Two");
    await home.ok(["import", "git", main.path]);
    await heron.report(commitCommand("One"));
    byHand(main, "Nobody says");
    expect(await creditAfterImport(home, main)).toEqual({
      heron: ["One"],
      tern: ["Two"],
      Ada: ["Nobody says", "Start"],
    });
    const { suggestions } = await home.ok(["credit", "list"]);
    expect(suggestions.map(({ doubt, commit }: any) => [doubt, commit])).toEqual([
      ["shared-tree", main.head()],
      ["shared-tree", main.head()],
    ]);
  });

  test("a visitor's tool call takes a commit back from the run that was there", async ({
    home,
  }) => {
    const main = project(home);
    await Coder.inTurn(home, "heron", main.path);
    const tern = await Coder.inTurn(home, "tern", main.worktree("side").path);
    const command = `cd ../project && ${commitCommand("Visit")}`;
    await tern.begin(command);
    expect(await creditAfterImport(home, main)).toEqual({ heron: ["Visit"], Ada: ["Start"] });
    await tern.report(command);
    expect(await creditAfterImport(home, main)).toEqual({ tern: ["Visit"], Ada: ["Start"] });
  });
});

test("a hook runs no Git after a command that made no commit", async ({ home }) => {
  const main = project(home);
  main.worktree("side");
  const git = countedGit(home);
  const heron = await Coder.inTurn(home, "heron", main.path, git);
  await until("the first survey", () => home.sql("SELECT 1 FROM stays WHERE followed NOT NULL")[0]);
  git.take();
  await heron.report("ls");
  await heron.report("cd ../side && git commit -m 'There was nothing to commit'");
  expect(git.take()).toEqual([]);
});

test("a backup holds a commit that only a hook has seen so far", async ({ home }) => {
  const heron = await Coder.inTurn(home, "heron", project(home).path);
  await heron.commit("Feed the quetzalcoatl");
  const { file } = await home.ok(["backup", `${home.root}/team.sqlite`]);
  const elsewhere = ["--home", `${home.root}/restored`];
  await home.ok(["restore", file, ...elsewhere]);
  const { deeds } = await home.ok(["deeds", "heron", ...elsewhere]);
  expect(deeds).toMatchObject([{ text: "Feed the quetzalcoatl" }]);
});

test("an erasure leaves no saved commit behind", async ({ home }) => {
  const main = project(home);
  const heron = await Coder.inTurn(home, "heron", main.path);
  await heron.commit("Feed the quetzalcoatl");
  expect(traces(home, ["etzalcoatl"])).not.toEqual([]);
  await home.ok(["peer", "erase", "heron", "--yes"]);
  await home.ok(["import", "git", main.path]);
  expect(traces(home, ["etzalcoatl"])).toEqual([]);
});

const jj = findJj();

test.skipIf(!jj)("commits made with jj are the run's, and count once", async ({ home }) => {
  const main = project(home);
  const PATH = [dirname(jj!), home.env.PATH].join(delimiter);
  const env = { PATH, JJ_USER: "Ada", JJ_EMAIL: "ada@example.com" };
  const heron = await Coder.inTurn(home, "heron", main.path, { env });
  await heron.shell("jj git init --colocate");
  await heron.shell("echo a > a.txt && jj commit -m 'Add a'");
  await heron.shell("echo b > b.txt && jj describe -m 'Add b' && jj new");
  await home.ok(["survey", "heron"]);
  await heron.shell("echo more >> b.txt && jj squash");
  await heron.shell("jj describe @-- -m 'Add the first'");
  await heron.agent.stop();
  await heron.begin("echo c > c.txt && jj commit -m 'By hand'");
  expect(await creditAfterImport(home, main)).toEqual({
    heron: ["Add b", "Add the first"],
    Ada: ["By hand", "Start"],
  });
});
