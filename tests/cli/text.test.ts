// The text that people read, pinned in `snapshots/`. After changing it on purpose, run
// `npm test -- tests/cli/text.test.ts --update` and read the difference.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { jsonLines } from "../support/deeds.ts";
import { answer, scriptedEndpoint } from "../support/endpoint.ts";
import { Agent, expect, type Home, test } from "../support/index.ts";
import { lines, project } from "../support/lanes.ts";
import { draftPack } from "../support/packs.ts";
import { BRAIN, FERRY, Persona } from "../support/persona.ts";
import { ClaudeLog, codexLog } from "../support/session-logs.ts";
import { Transcript } from "../support/transcript.ts";

const STORED_HOME = join(import.meta.dirname, "../fixtures/homes/2026-12-29T1100/home");

/** A test whose transcript must equal `snapshots/NAME.txt`. */
function pin(name: string, story: (cli: Transcript, home: Home) => Promise<unknown>) {
  test(`the text of ${name} is as pinned`, async ({ home }) => {
    const cli = new Transcript(home);
    await story(cli, home);
    await expect(cli.text()).toMatchFileSnapshot(`snapshots/${name}.txt`);
  });
}

function copyStoredHome(home: Home) {
  cpSync(STORED_HOME, home.path, { recursive: true });
}

pin("help", async (cli) => {
  await cli.runAll(["--help", "help peer", "help claim add", "wake --help"]);
});

test("`help`, and no command at all, show the same list as --help", async ({ home }) => {
  const { stdout } = await home.run(["--help"]);
  expect(await home.run(["help"])).toEqual({ status: 0, stdout, stderr: "" });
  expect(await home.run([])).toEqual({ status: 2, stdout: "", stderr: stdout });
});

pin("empty-home", async (cli) => {
  await cli.runAll(["status", "roster", "attention", "search queue", "claim list", "credit list"]);
  await cli.runAll(["review list", "name rounds", "repository list", "erasure list"]);
  await cli.runAll(["operator list", "config show", "profile replay", "log --kind peer.born"]);
  await cli.run("peer add heron");
  const reads = ["self", "boots", "deeds", "drift", "era list", "name history", "wake list"];
  for (const read of [...reads, "divergences", "probe show", "persona show"]) {
    await cli.run(`${read} heron`);
  }
});

pin("stored-team", async (cli, home) => {
  copyStoredHome(home);
  await cli.runAll(["status", "roster", "roster --limit 2", "peer list --all", "attention"]);
  await cli.runAll(["roster --as-of 2026-12-20", "peer show heron", "peer show plover"]);
  await cli.runAll(["claim list --all", "claim list --all --limit 1", "review list"]);
  await cli.runAll(["search queue", "search queue --limit 1", "repository list", "config show"]);
  await cli.runAll(["operator list", "erasure list", "name history"]);
  await cli.runAll(["log --before 126 --limit 200", "log --peer heron --limit 2"]);
  await cli.runAll(["event 43", "event 49", "event 72", "verify", "rebuild"]);
});

pin("stored-peers", async (cli, home) => {
  copyStoredHome(home);
  const reads = ["self", "boots", "deeds", "drift", "era list", "wake list", "divergences"];
  for (const read of [...reads, "probe show"]) await cli.run(`${read} heron`);
  await cli.runAll(["deeds heron --kind habit", "self tern", "probe show tern", "wake list wren"]);
  await cli.runAll(["wake show 53", "wake show 104", "persona show wren"]);
});

pin("colours", async (cli, home) => {
  copyStoredHome(home);
  const commands = ["roster", "claim list --all", "name history heron", "pack list", "verify"];
  await cli.runAll([...commands, "peer show nobody"], { env: { CLICOLOR_FORCE: "1" } });
});

pin("imports", async (cli, home) => {
  project(home).commit({ author: "Plover <plover@example.com>", message: "Add the queue" });
  await cli.runAll(["import git project", "import git project", "repository watch project --off"]);
  const deeds = [];
  for (let week = 0; week < 30; week++) {
    const at = new Date(Date.UTC(2026, 5, 1 + week * 7)).toISOString();
    deeds.push({ peer: "heron", at, text: `Week ${week}`, directions: ["core", `part${week}`] });
  }
  deeds.push({ peer: "tern", at: "2030-01-01T00:00:00Z", text: "Too soon" });
  home.file("deeds.jsonl", jsonLines(deeds));
  await cli.runAll(["import jsonl deeds.jsonl", "import jsonl deeds.jsonl"]);
  await cli.runAll(["deeds heron --limit 3", "drift heron"]);
  await cli.run("era add heron --model gpt-5 --since 2026-06-01 --until 2026-07-01 --tier pro");
  await home.ok(["peer", "erase", "tern", "--yes"]);
  home.file("more.jsonl", jsonLines([{ peer: "tern", at: "2026-12-01T00:00:00Z", text: "More" }]));
  await cli.runAll(["import jsonl more.jsonl", "sample"]);
});

pin("wakes", async (cli, home) => {
  await home.ok(["peer", "add", "heron"]);
  home.file("report.txt", "212 passed");
  const heron = await cli.wake("wake heron --model claude-opus-4-6 --ttl 2h");
  await cli.runAll(
    [
      'record "Add a soak test" --kind commitment --key soak',
      'record "Add a soak test" --kind commitment --key soak',
      'claim add "The tests pass" --ttl 1h --next "Run them" --source file:report.txt',
      'claim add "It is quick" --ttl 10m --next "Time it"',
    ],
    heron,
  );
  const [commitment] = (await home.ok(["deeds", "heron", "--kind", "commitment"])).deeds;
  const [claim] = (await home.ok(["claim", "list"])).claims;
  const [wake] = (await home.ok(["wake", "list", "heron"])).wakes;
  cli.skipMinutes(30);
  await cli.runAll(["roster", "peer show heron", `wake show ${wake.seq}`, "attention"]);
  await cli.runAll([`claim refresh ${claim.id}`, `claim close ${claim.id}`, "renew"], heron);
  cli.skipMinutes(180);
  await cli.runAll(["roster", "attention", "acknowledge --all"]);
  const again = await cli.wake("wake heron");
  await cli.runAll([`retire ${commitment.seq}`, "sleep"], again);
  cli.skipMinutes(5);
  await cli.runAll(["wake heron", 'wake end heron --reason "Stuck in a loop"', "wake list heron"]);
});

pin("credit", async (cli, home) => {
  const main = project(home);
  await home.ok(["import", "git", main.path]);
  await home.ok(["peer", "add", "heron"]);
  const tree = main.worktree("parser");
  await cli.wake("wake heron --worktree parser --ttl 2h");
  tree.commit({ message: "Parse dates", files: { "shared.txt": lines({ 9: "dates" }) } });
  tree.commit({ message: "Name the units", files: { "times.txt": "hours\nminutes\n" } });
  await cli.run("survey heron");
  main.git("merge", "--squash", "parser");
  main.commit({ message: "The parser", files: { "times.txt": "hours\nminutes\nseconds\n" } });
  await cli.runAll(["import git project", "credit list", "review list"]);
  const [suggestion] = (await home.ok(["credit", "list"])).suggestions;
  cpSync(home.path, join(home.root, "copy"), { recursive: true });
  await cli.run(`credit decline ${suggestion.seq} --home copy`);
  await cli.runAll([`credit accept ${suggestion.seq}`, "deeds heron"]);
});

pin("identity", async (cli, home) => {
  await home.ok(["peer", "add", "heron"]);
  await home.ok(["peer", "add", "tern"]);
  const heron = await cli.wake("wake heron");
  const sketch = async (name: string) => {
    const shown = await cli.run(`name sketch heron ${name} --reason "It wades"`);
    return /Round (\d+)/.exec(shown)?.[1];
  };
  const stork = await sketch("Stork");
  await cli.runAll(["name rounds", "review list"]);
  await cli.run(`name decline ${stork}`, heron);
  await cli.run(`name veto ${await sketch("Tern")} --reason Taken`);
  await cli.run(`name assent ${await sketch("Egret")}`, heron);

  await home.ok(["record", "Add a soak test", "--kind", "commitment"], heron);
  home.file("agrees.json", '{"commitments": ["Add a soak test"]}');
  home.file("differs.json", '{"name": "Crane", "commitments": [], "habits": ["Hums"]}');
  home.file("empty.json", "{}");
  await cli.runAll(["attest empty.json", "attest agrees.json", "attest differs.json"], heron);
  await cli.runAll(["divergences heron", "review list --kind loss"]);
  const [loss] = (await home.ok(["review", "list", "--kind", "loss"])).items;
  await cli.runAll([
    `review resolve ${loss.id}`,
    "probe baseline tern --for 7d",
    "probe run heron",
  ]);
  await cli.runAll(["peer handle tern arctic", "peer link arctic heron", "peer unlink arctic"]);

  const repository = project(home);
  repository.commit({ author: "crew/max <team@example.com>" });
  repository.commit({ author: "crew/max <team@example.com>" });
  repository.commit({ author: "max <team@example.com>" });
  await home.ok(["import", "git", repository.path]);
  await cli.run("review list --kind link");
});

pin("agents", async (cli, home) => {
  const main = project(home);
  await home.ok(["import", "git", main.path]);
  // Git's own template for this file differs between machines.
  main.write({ ".git/info/exclude": "*.log\n" });
  const inProject = { cwd: main.path };
  await cli.runAll(["connect codex --undo", "connect cursor --dry-run"], inProject);
  await cli.runAll(["connect claude-code", "connect claude-code"], inProject);
  main.worktree("parser");
  await home.ok(["peer", "add", "heron"]);
  await cli.run("worktree connect claude-code --dir parser");
  await cli.run("worktree adopt heron --dir project");
  cli.skipMinutes(5);
  const agent = await Agent.start(home, inProject);
  await agent.boot({ model: "claude-sonnet-4-5" });
  await agent.prompt();
  await cli.runAll(["peer show heron", "worktree list", "doctor"], inProject);
  await cli.run("connect claude-code --undo", inProject);
});

pin("packs", async (cli, home) => {
  draftPack(home, (pack) => pack.boundary_ids.push("no_shouting"));
  home.file("drafts/broken_v1.json", "{}");
  await cli.runAll(["pack list --packs drafts", "pack check audit_v1 --packs drafts"]);
  await cli.run("pack ratify audit_v1 --packs drafts");
  await cli.run("pack promote audit_v1 --packs drafts --yes");
  home.file("sound.json", '{"pieces": [{"evidence": 1, "standing": 1, "scope": 1}]}');
  home.file("weak.json", '{"pieces": [{"evidence": 0.1, "standing": 0.5}]}');
  await cli.runAll(["pack score audit_v1 sound.json", "pack score audit_v1 weak.json"]);

  await home.ok(["peer", "add", "heron"]);
  const heron = await cli.wake("wake heron --identity audit_v1");
  await home.ok(["claim", "add", "It passes", "--ttl", "1h", "--next", "Look"], heron);
  await cli.run("sleep", heron);
  await cli.run("pack compare audit_v1 precision_first_v1");
  draftPack(home, (pack) => (pack.alignment_threshold = 0.8), "rough");
  await cli.run("config set packs.development true");
  await cli.run("wake heron --identity audit_v1 --packs rough");
});

pin("personas", async (cli, home) => {
  const endpoint = await scriptedEndpoint();
  const persona = new Persona(home);
  persona.write({ "brain.md": BRAIN });
  await cli.run(
    `persona init wren --peer wren --human Ada --endpoint ${endpoint.url} --model small`,
  );
  for (const facts of [[FERRY], []]) {
    endpoint.play(answer(...facts));
    const wren = await cli.wake(`persona wake wren --head ${persona.head()}`);
    await cli.run('persona run "When does the ferry leave?"', wren);
    cli.skipMinutes(5);
  }
  await cli.runAll(["persona show wren --limit 1", "persona recover wren"]);
  await cli.run("persona approve https://models.example.com/v1");
  await cli.run("persona approve https://models.example.com/v1 --revoke");
});

pin("profiles", async (cli, home) => {
  copyStoredHome(home);
  await cli.runAll(["profile catalogue", "profile conformance", "profile replay 11"]);
  const [flag] = (await home.ok(["profile", "catalogue"])).flags;
  await cli.runAll([`profile set ${flag.id} yes`, "profile show", "profile open"]);
  await cli.runAll([`profile clear ${flag.id}`, "profile export profile.json", "profile reset"]);
});

pin("custody", async (cli, home) => {
  copyStoredHome(home);
  await cli.runAll(["export team.wakeline", "verify --bundle team.wakeline"]);
  await cli.runAll(["export heron.wakeline --peer heron", "verify --bundle heron.wakeline"]);
  await cli.runAll(["export heron.html --peer heron --format html", "backup team.sqlite"]);
  await cli.runAll(["event erase 71 --preview", "operator erase operator --preview"]);
  const tern = await cli.wake("wake tern");
  await home.ok(["record", "Paired with Grey Heron"], tern);
  await cli.runAll(["peer erase tern --preview", "peer erase heron --yes", "erasure resume"]);
  await cli.run("restore team.sqlite");
});

pin("usage", async (cli, home) => {
  await cli.runAll(["import preview", "import sessions", "usage"]);
  const shop = project(home, "shop");
  new ClaudeLog(home, "one", shop.path).answer("a").tear().answer("b", { model: "home-grown" });
  codexLog(home, "two", shop.worktree("queue").path, "2026-12-28T12:00:00Z");
  await cli.runAll(["import preview", "import sessions", "import sessions", "usage"]);
  await cli.runAll(["usage --by model", "usage --by branch", "usage --by run"]);
  await cli.runAll(["usage --by day --limit 1", "log --kind usage.recorded"]);
});

pin("questions", async (cli, home) => {
  await home.ok(["peer", "add", "heron"]);
  await cli.run("peer erase heron");
  for (const typed of ["y", " Yes "]) await cli.answer("peer erase heron", typed);

  const drafts = draftPack(home);
  await home.ok(["pack", "ratify", "audit_v1", ...drafts]);
  await cli.run("pack promote audit_v1 --packs drafts");
  for (const typed of ["no", "y", "yes"]) {
    await cli.answer("pack promote audit_v1 --packs drafts", typed);
  }
});

pin("errors", async (cli, home) => {
  copyStoredHome(home);
  await cli.runAll(["dance", "rostr", "peer show", "roster --colour", "wake heron --ttl soon"]);
  await cli.runAll(["roster --as-of yesterday", "peer show --json", "peer show nobody --json"]);
  await cli.runAll(["peer show nobody", "peer show herron", "event 9999", "peer add heron"]);
  await cli.runAll([`peer add ${"h".repeat(513)}`, "import git gone", "import jsonl gone.jsonl"]);
  await cli.run("import jsonl -", { input: '{"peer": "heron"}' });
  await cli.runAll(['record "No token"', "export - --json", "pack check nothing_v1"]);
  await cli.runAll([`verify --against 3:${"0".repeat(64)}`, "config set colour red"]);
  const heron = await cli.wake("wake heron");
  await cli.run("wake heron");
  await cli.runAll(["peer erase tern --yes", "sleep", 'record "Too late"'], heron);
  home.file("home/config.toml", 'operator = "Ada');
  await cli.run("roster");
});
