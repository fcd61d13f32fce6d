// A history with a marker in each text that can be stored. Peers boot often, so that self-views quote it all.
import { join } from "node:path";
import { fillIndex, importDeeds } from "./deeds.ts";
import { answer, scriptedEndpoint } from "./endpoint.ts";
import { Agent, type Home, Repository } from "./index.ts";
import { Lane, lines, project } from "./lanes.ts";
import type { Markers } from "./markers.ts";
import { ClaudeLog } from "./session-logs.ts";
import { asking, keepText, planning, shell } from "./talk.ts";

const boot = (peer: Lane) => peer.as("self", "--budget", "50000");

async function history(home: Home, { words, label, unstored }: Markers) {
  const main = project(home, label("Git: a repository's name"));
  main.commit({
    author: `${label("Git: an author")} <${label("Git: an address")}@example.com>`,
    message: `${words("Git: a subject")}\n\n${words("Git: a message's body")}`,
    files: {
      [`${words("Git: a folder")}/${words("Git: a file")}`]: unstored("Git: a file's text"),
    },
    trailers: [
      `Co-authored-by: ${label("Git: a co-author")} <second@example.com>`,
      `Signed-off-by: ${unstored("Git: a signer")} <third@example.com>`,
      `Assisted-by: tool:${label("Git: an engine mark")}-1`,
    ],
  });
  await home.ok(["import", "git", main.path]);
  await importDeeds(home, [
    {
      peer: label("JSON Lines: peer"),
      at: "2026-03-02T10:00:00Z",
      text: words("JSON Lines: text"),
      directions: [words("JSON Lines: directions")],
      engine: label("JSON Lines: engine"),
      key: unstored("JSON Lines: key"),
      name: words("JSON Lines: name"),
      handle: label("JSON Lines: handle"),
    },
  ]);
  return main;
}

async function records(home: Home, peer: Lane, { words, unstored }: Markers) {
  const lane = ["--direction", words("record directions")];
  await peer.as("record", words("record text"), ...lane, "--key", unstored("record key"));
  for (const kind of ["note", "habit", "ritual", "stall", "self-description"]) {
    await peer.as("record", words(`a record of the kind ${kind}`), "--kind", kind);
  }
  const [promise, secret] = [words("a commitment"), words("a private note")];
  const { seq } = await peer.as("record", promise, "--kind", "commitment");
  await peer.as("record", secret, "--kind", "note", "--private");
  const outgrown = await peer.as("record", words("a replaced habit"), "--kind", "habit");
  await peer.as("record", words("a replacement"), "--replaces", String(outgrown.seq));
  await boot(peer);
  await peer.as("retire", String(seq), "--reason", words("retire reason"));

  const beliefs = {
    name: words("attest name"),
    commitments: [promise, words("attest commitments")],
    habits: [secret, { text: words("attest habits"), evidence: [seq] }],
    lanes: [words("attest lanes")],
  };
  await peer.as("attest", home.file("beliefs.json", JSON.stringify(beliefs)));
  const { items } = await home.ok(["review", "list"]);
  await home.ok(["review", "resolve", items[0].id, "--reason", words("review.resolve reason")]);
}

async function claims(home: Home, peer: Lane, { words }: Markers) {
  const tag = words("claim.add source");
  peer.tree.git("tag", tag);
  const terms = ["--ttl", "1h", "--next", words("claim.add next")];
  const source = ["--source", `git:${peer.tree.path}#${tag}`];
  const { id } = await peer.as("claim", "add", words("claim.add text"), ...terms, ...source);
  await peer.as("claim", "refresh", id);
  const output = home.file("output.txt", words("a failing check's output"));
  const check = { command: `cat '${output}'; false`, peers: true };
  await home.ok(["config", "set", "checks.tests", JSON.stringify(check)]);
  const checked = ["--ttl", "1h", "--next", "Mend it", "--source", "check:tests"];
  await peer.as("claim", "add", "The tests pass", ...checked);
  await boot(peer);
  peer.tree.commit();
  peer.tree.git("tag", "--force", tag);
  await boot(peer);
}

async function identity(home: Home, peer: Lane, colleague: Lane, { words, label }: Markers) {
  async function sketch(by: (...args: string[]) => Promise<{ round: number }>) {
    const offer = [words("name.sketch name"), "--reason", words("name.sketch reason")];
    const { round } = await by("name", "sketch", peer.handle, ...offer);
    await boot(peer);
    return String(round);
  }
  const operator = (...args: string[]) => home.ok(args);
  await peer.as(
    "name",
    "decline",
    await sketch(operator),
    "--reason",
    words("name.decline reason"),
  );
  const round = await sketch(colleague.as);
  await peer.as("name", "assent", round, "--reason", words("name.assent reason"));
  await boot(peer);
  await boot(colleague);
  await colleague.as("name", "veto", round, "--reason", words("name.veto reason"));
  const withdrawn = await sketch(colleague.as);
  await colleague.as("name", "withdraw", withdrawn, "--reason", words("name.withdraw reason"));
  const past = [words("name.record name"), "--reason", words("name.record reason")];
  await home.ok(["name", "record", peer.handle, ...past, "--at", "9d ago"]);
  await home.ok(["peer", "handle", peer.handle, label("peer.handle handle")]);
  await home.ok([
    ...["era", "add", peer.handle, "--since", "9d ago", "--until", "8d ago"],
    ...["--model", words("era.add model"), "--tier", words("era.add tier")],
    ...["--harness", words("era.add harness"), "--capability", words("era.add capabilities")],
  ]);
  await boot(peer);
}

async function work(home: Home, peer: Lane, colleague: Lane, { words, label }: Markers) {
  const direction = `directions.${words("config.set key")}`;
  await home.ok(["config", "set", direction, `["src/**", "${words("config.set value")}/**"]`]);
  peer.tree.commit({ message: words("Git: a commit that is rebased") });
  await peer.survey();
  peer.tree.git("commit", "--amend", "--no-edit", "--date=2026-01-01T00:00:00Z");
  peer.tree.commit({ message: words("Git: an unmerged commit") });
  peer.tree.write({ [label("Git: an uncommitted file")]: "", "shared.txt": lines({ 1: "Mine" }) });
  colleague.tree.write({ "shared.txt": lines({ 18: "Theirs" }) });
  await peer.survey();
  await boot(colleague);
  await home.ok(["wake", "end", peer.handle, "--reason", words("wake.end reason")]);
  await peer.wake();
  await boot(peer);
  await home.ok(["config", "set", direction, "null"]);
}

async function messages(home: Home, peer: Lane, colleague: Lane, { words }: Markers) {
  await home.ok(["message", "send", peer.handle, words("message.send text")]);
  await peer.as("message", "send", colleague.handle, words("a peer's message"));
  await peer.as("record", words("a commitment that is handed over"), "--kind", "commitment");
  await peer.as("handover", peer.handle, colleague.handle, "--note", words("a peer's handover"));
  await boot(colleague);
  await home.ok(["handover", colleague.handle, peer.handle, "--note", words("handover note")]);
  await boot(peer);
}

async function hooks(home: Home, main: Repository, { words, label, unstored }: Markers) {
  await keepText(home);
  const tree = main.worktree(label("a hook's folder"));
  const agent = await Agent.start(home, { cwd: tree.path });
  const common = {
    // Claude Code names the folder of its logs after the work tree.
    transcript_path: home.file(`logs/${tree.path.replaceAll("/", "-")}/run.jsonl`, ""),
  };
  await agent.boot({ ...common, model: label("a hook's model") });
  tree.branch(label("a branch that a hook saw"));
  await agent.prompt({ ...common, prompt: words("a hook's prompt") });
  const step = words("a step of a plan");
  for (const status of ["pending", "in_progress"]) {
    await agent.hook("PostToolUse", planning({ [step]: status }));
  }
  await agent.hook("PostToolUse", {
    tool_name: "update_topic",
    tool_input: { title: words("a title") },
  });
  const approved = shell(words("a request for permission"));
  await agent.hook("PermissionRequest", approved);
  await agent.json(["self"]);
  await agent.hook("PostToolUse", approved);
  await agent.hook("PostToolUse", {
    ...common,
    tool_name: "Bash",
    tool_input: { command: words("a hook's command") },
    tool_response: { stdout: unstored("a hook's tool result") },
  });
  await agent.hook("Notification", { ...common, message: unstored("a hook's notification") });
  await agent.hook("StopFailure");
  await agent.json(["self"]);
  await agent.hook("PermissionRequest", asking(words("an agent's question")));
  await agent.prompt({ prompt: `Yes, ${words("a follow-up")}` });
  await agent.hook("StopFailure", { error: words("an agent's error") });
  await agent.json(["self"]);
  await agent.stop({ ...common, last_assistant_message: words("a hook's last answer") });
  await agent.json(["self"]);
  await agent.end(common);
}

async function sessionLogs(home: Home, main: Repository, { words, label, unstored }: Markers) {
  const tree = main.worktree(label("a log's folder"));
  const log = new ClaudeLog(home, unstored("a log's session"), tree.path);
  const setup = { model: label("a log's model"), branch: label("a log's branch") };
  const command = `git commit -m Logged # ${unstored("a log's command")}`;
  tree.commit({ message: "Logged", at: "2026-02-03T12:00:00Z" });
  log
    .prompt(`Please build ${words("a log's prompt")}`)
    .answer(unstored("a log's response"), { ...setup, command })
    .answer("last", { ...setup, text: words("a log's last answer") });
  await home.ok(["import", "sessions"]);
}

async function persona(home: Home, { words, label }: Markers) {
  const endpoint = await scriptedEndpoint();
  const [quote, allowed] = [words("a persona's quote"), label("persona.init allow")];
  const brain = home.repository(label("persona.init dir"));
  brain.commit({ files: { "brain.md": quote } });
  // The repository is a project of its own, so its name does not go with the peer.
  await home.ok(["import", "git", brain.path]);
  brain.commit({ files: { [`${allowed}.md`]: "More" } });
  const url = endpoint.url.replace("/v1", `/${words("persona.init endpoint")}/v1`);
  await home.ok([
    ...["persona", "init", brain.path, "--peer", label("persona.init peer")],
    ...["--human", words("persona.init human"), "--endpoint", url, "--allow", `${allowed}.md`],
    ...["--model", label("persona.init model"), "--provider", label("persona.init provider")],
    ...["--email", `${label("persona.init email")}@example.com`],
  ]);
  const { token } = await home.ok(["persona", "wake", brain.path, "--head", brain.head()]);
  endpoint.play(answer({ statement: words("a persona's statement"), path: "brain.md", quote }));
  await home.ok(["persona", "run", words("persona.run question")], { token });
  await home.ok(["persona", "approve", `https://${words("persona.approve url")}.example.com/v1`]);
}

export async function tellMarkedStory(home: Home, markers: Markers) {
  const { label } = markers;
  Object.assign(home.env, { USER: label("the operator's login name") });
  const main = await history(home, markers);

  const path = join(home.root, label("wake worktree"));
  main.git("worktree", "add", "--quiet", "-b", label("Git: a branch"), path);
  const tree = new Repository(path, home.env);
  const model = ["--model", label("wake model")];
  const peer = await Lane.open(home, label("peer.add handle"), tree, ...model);
  const colleague = await Lane.open(home, "colleague", main.worktree("colleague"));

  await records(home, peer, markers);
  await claims(home, peer, markers);
  await work(home, peer, colleague, markers);
  await messages(home, peer, colleague, markers);
  await identity(home, peer, colleague, markers);
  await hooks(home, main, markers);
  await sessionLogs(home, main, markers);
  await persona(home, markers);
  await home.ok(["access", "add", label("access.add name"), "--scope", "agent"]);
  await fillIndex(home);
}
