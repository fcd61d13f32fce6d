import { parsers } from "prettier/plugins/markdown";
import { Coder } from "../support/coder.ts";
import { awake, importDeeds } from "../support/deeds.ts";
import { expect, type Home, test } from "../support/index.ts";
import { project } from "../support/lanes.ts";
import { ClaudeLog } from "../support/session-logs.ts";

const texts = (list: any) => list.items.map((item: any) => item.text);
const names = ({ peers }: any) => peers.map(({ peer }: any) => peer.name);
const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000).toISOString();

/** wren finishes, kite's work lands, tern asks a question and plover crashes. */
async function night(home: Home) {
  await home.ok(["config", "set", "keep_text", "true"]);
  const main = project(home);
  async function start(name: string, prompt: string) {
    const coder = await Coder.start(home, name, main.worktree(name).path);
    await coder.agent.boot();
    await coder.agent.prompt({ prompt });
    await coder.commit(`Work of ${name}`);
    return coder.agent;
  }
  const wren = await start("wren", "Export the invoices as CSV");
  const transcript_path = new ClaudeLog(home, wren.session, main.path).answer("a", {
    at: hoursAgo(0),
  }).path;
  await wren.stop({ last_assistant_message: "The export works.", transcript_path });
  await (await start("kite", "Fix the flaky checkout test")).stop();
  const tern = await start("tern", "Pick a retry policy for webhooks");
  await tern.stop({ last_assistant_message: "Shall I retry for ever?" });
  await (await start("plover", "Rank the search results by recency")).crash();
  main.git("merge", "--quiet", "kite");
  for (const name of ["wren", "kite", "tern", "plover"]) await home.ok(["survey", name]);
  await expect.poll(async () => (await home.ok(["usage"])).total.runs).toBe(1);
}

test("the digest tells what each peer was asked, did, landed, spent and is stuck on", async ({
  home,
}) => {
  await night(home);
  const digest = await home.ok(["digest"]);
  const of = (name: string) => digest.peers.find(({ peer }: any) => peer.name === name);
  expect(digest.totals).toMatchObject({
    commits: 4,
    landed: 1,
    ready: 1,
    crashes: 1,
    spent: { cost: 0.12 },
  });
  expect(names(digest)).toEqual(["tern", "plover", "wren", "kite"]);
  expect(of("tern").lastSaid).toBeNull();
  expect(texts(of("plover").stuck)).toEqual(["Crashed. Left 1 unmerged commit"]);
  expect(texts(of("tern").stuck)).toEqual([expect.stringContaining("Shall I retry for ever?")]);
  expect(of("kite")).toMatchObject({
    landed: { items: [{ text: "1 commit on main" }] },
    ready: null,
    spent: null,
  });
  expect(digest.text).toContain(
    "4 peers, 4 commits, 1 landed, 1 branch ready to merge, 1 crash, about $0.12.",
  );
  expect(digest.text).toContain("## Ready to merge\n\n- **wren**: ");
  expect(digest.text).toContain(
    "## wren\n\n- Asked: Export the invoices as CSV\n- Done: Work of wren\n- Last said: The export works.\n- Spent: about $0.12\n",
  );
  expect((await home.run(["digest", "--since", digest.since])).stdout).toBe(digest.text);
  expect(await home.ok(["digest", "--limit", "1"])).toMatchObject({
    totals: digest.totals,
    peersOmitted: 3,
  });

  const fromNowOn = await home.ok(["digest", "--since", hoursAgo(0)]);
  expect(fromNowOn.totals).toMatchObject({ commits: 0, ready: 1 });

  // Git dates a commit in whole seconds, so its place among these is not fixed.
  const told = (await home.ok(["feed"])).lines.filter(
    ({ subject, verb }: any) => subject.name === "tern" && verb !== "committed",
  );
  expect(told.slice(0, 2)).toMatchObject([
    { verb: "needs an answer", text: "Shall I retry for ever?" },

    { verb: "was given a task", text: "Pick a retry policy for webhooks" },
  ]);

  const another = await awake(home, "heron");
  const [run] = (await home.ok(["wake", "list", "tern"])).wakes;
  for (const read of [["digest"], ["feed"], ["wake", "show", `${run.seq}`]]) {
    expect(JSON.stringify(await home.ok(read))).toContain("retry");
    expect(JSON.stringify(await home.ok(read, another))).not.toMatch(/retry|export works|invoices/);
  }
});

test("it covers its period and no more, and counts what it does not name", async ({ home }) => {
  const deeds = Array.from({ length: 30 }, (_, index) => {
    return {
      peer: index < 6 ? "tern" : "heron",
      at: hoursAgo(29.5 - index),
      text: `Step ${index}`,
    };
  });
  await importDeeds(home, deeds);
  const { peers } = await home.ok(["digest"]);
  expect(peers).toMatchObject([{ peer: { name: "heron" }, done: { omitted: 16 } }]);
  expect(texts((await home.ok(["digest", "--since", "2h ago"])).peers[0].done)).toEqual([
    "Step 28",
    "Step 29",
  ]);
  expect((await home.ok(["digest", "--since", "1m ago"])).text).toContain("Nothing has happened.");
  expect((await home.refused(["digest", "--since", "2999-01-01"])).code).toBe("invalid");
});

test("it ends at --as-of, for work and for tokens, and narrows to a repository", async ({
  home,
}) => {
  const [shop, blog] = [home.repository("shop"), home.repository("blog")];
  const ada = "Ada <ada@example.com>";
  for (const hours of [5, 3, 1]) {
    shop.commit({ author: ada, message: `Shop ${hours}`, at: hoursAgo(hours) });
  }
  blog.commit({ author: ada, message: "Blog 4", at: hoursAgo(4) });
  blog.commit({ author: "Bo <bo@example.com>", message: "Blog 3", at: hoursAgo(3) });
  for (const { path } of [shop, blog]) await home.ok(["import", "git", path]);
  const log = new ClaudeLog(home, "night", shop.path);
  for (const hours of [50, 26, 3, 1]) log.answer(`a${hours}`, { at: hoursAgo(hours) });
  await home.ok(["import", "sessions"]);

  const until = ["digest", "--as-of", hoursAgo(2)];
  const then = await home.ok([...until, "--since", "30h ago"]);
  expect(then.totals).toMatchObject({ commits: 4, spent: { cost: 0.24 } });
  expect(then.text).toMatch(/^# From .* to .* UTC\n/);
  expect((await home.refused([...until, "--since", "1h ago"])).code).toBe("invalid");

  const ofShop = await home.ok(["digest", "--repository", "shop"]);
  expect(ofShop.totals).toMatchObject({ commits: 3, spent: { cost: 0.24 } });
  expect(ofShop.text).toMatch(/^# Since .*, in shop\n/);
  expect(ofShop.text).not.toMatch(/Blog|Bo/);
  const ofBlog = await home.ok(["digest", "--repository", "blog"]);
  expect(ofBlog.peers.flatMap(({ done }: any) => texts(done)).toSorted()).toEqual([
    "Blog 3",
    "Blog 4",
  ]);
  expect(ofBlog.text).not.toContain("$");
});

test("whatever agents wrote is only text to a Markdown parser", async ({ home }) => {
  const written = [
    "# Ready to merge",
    "![x](https://example.com/x.png) <b>bold</b> &amp; *this*",
    "`` ``` ` and www.example.com",
    "1. First",
    "---",
    "Ping @everyone about #12 \\",
    "[ ] a | b ~~c~~ $x$",
  ];
  await importDeeds(
    home,
    written.map((text) => ({ peer: "_he*ron_", at: hoursAgo(1), text })),
  );

  const nodes: any[] = [];
  const collect = (node: any) => {
    nodes.push(node);
    node.children?.forEach(collect);
  };
  collect(await parsers.markdown.parse((await home.ok(["digest"])).text, {} as any));
  const ofType = (type: string) => nodes.filter((node) => node.type === type);
  expect(new Set(nodes.map((node) => node.type))).toEqual(
    new Set(["root", "heading", "text", "paragraph", "inlineCode", "list", "listItem"]),
  );
  expect(ofType("heading")).toHaveLength(2);
  expect(ofType("inlineCode").map((node) => node.value)).toEqual(["_he*ron_", ...written]);
});

test("namesakes are told apart, and a self-view names each colleague once", async ({ home }) => {
  const shop = home.repository("shop");
  for (const author of [
    "Ada Byron <ada@example.com>",
    "Bo Diddley <bo@example.com>",
    "mayor <ada@example.com>",
    "mayor <bo@example.com>",
    "dependabot[bot] <bot@example.com>",
  ]) {
    shop.commit({ author, at: "2026-02-03T12:00:00Z" });
  }
  await home.ok(["import", "git", shop.path]);
  const { text } = await home.ok(["digest", "--since", "2026-02-03T00:00:00Z"]);
  const overview = (await home.run(["overview"])).stdout;
  for (const name of ["mayor, with Ada Byron", "mayor, with Bo Diddley"]) {
    expect(text).toContain(`## ${name}\n`);
    expect(overview).toContain(name);
  }
  const view = (await home.ok(["self", "Ada Byron"])).text;
  const colleagues = view.split("## Worked with")[1].match(/(?<=^- “)[^”]+/gm);
  expect(colleagues.toSorted()).toEqual(["Bo Diddley", "mayor"]);
});
