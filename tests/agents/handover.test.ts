// One peer's open work passes to another, with no more text than the giver of it may pass on.
import { Coder, commitCommand } from "../support/coder.ts";
import { expect, type Home, test } from "../support/index.ts";
import { Lane, project } from "../support/lanes.ts";

const TASK = "Migrate the invoices to the new schema";

/** Heron is in the middle of a task, and wren runs beside it. */
async function team(home: Home) {
  await home.ok(["config", "set", "keep_text", "true"]);
  const main = project(home);
  const tree = main.worktree("invoices");
  const heron = (await Coder.start(home, "heron", tree.path)).agent;
  await heron.boot();
  await heron.prompt({ prompt: TASK });
  const promise = await heron.json(["record", "Drop the old table", "--kind", "commitment"]);
  await heron.json(["record", "A private promise", "--kind", "commitment", "--private"]);
  await heron.json(["record", "A private doubt", "--kind", "note", "--private"]);
  tree.write({ "half.sql": "ALTER TABLE" });
  const wren = (await Coder.inTurn(home, "wren", main.worktree("wren").path)).agent;
  return { main, tree, heron, wren, commitment: promise.data.seq };
}

async function commitments(home: Home, ...args: string[]) {
  const { items } = await home.ok(["self", ...args]);
  return items.filter((item: any) => item.topic === "commitments").map((item: any) => item.seq);
}

test("the operator hands a crashed peer's task, commitments and place to another", async ({
  home,
}) => {
  const { main, tree, heron, wren, commitment } = await team(home);
  await heron.crash();
  const crashes = async () =>
    (await home.ok(["attention"])).items.filter((item: any) => item.kind === "lapsed");
  expect(await crashes()).toHaveLength(1);
  const before = (await home.receipt(["status"])).asOf;

  const handed = await home.ok(["handover", "heron", "wren", "--note", "Mind the rounding"]);
  expect(handed).toMatchObject({ commitments: 1, carriesTask: true, arrives: "this-turn" });
  const [{ actor }] = home.sql(`SELECT actor FROM events WHERE seq = ${handed.seq}`);
  expect(actor).toMatch(/^o_/);
  expect(await crashes()).toEqual([]);

  const told = (await wren.hook("PostToolUse"))!;
  const place = `in “${tree.path}”, on branch “invoices”, with uncommitted files`;
  for (const words of [TASK, "Drop the old table", place, "from your operator"]) {
    expect(told).toContain(words);
  }
  expect(told).toContain('Note: "Mind the rounding"');
  expect(told).not.toContain("A private");
  expect(await wren.hook("PostToolUse")).toBeUndefined();

  const third = await Lane.open(home, "third", main.worktree("third"));
  for (const read of [["self", "wren"], ["log"], ["message", "list"], ["event", `${handed.seq}`]]) {
    expect(JSON.stringify(await third.as(...read))).not.toMatch(/Migrate the|rounding/);
  }

  await home.ok(["rebuild"]);
  expect(await commitments(home, "wren")).toEqual([commitment]);
  expect(await commitments(home, "heron")).not.toContain(commitment);
  expect(await commitments(home, "heron", "--as-of", before)).toContain(commitment);
  expect(await commitments(home, "wren", "--as-of", before)).toEqual([]);
  await wren.json(["retire", String(commitment)]);
  expect(await commitments(home, "wren")).toEqual([]);
});

test("the end of the receiver's own turn does not finish a handed task", async ({ home }) => {
  const { heron, wren } = await team(home);
  await heron.stop({ last_assistant_message: "Half are moved. Keep the old numbers?" });
  await wren.prompt({ prompt: "Rewrite the install guide" });
  await wren.exec("sh", ["-c", commitCommand("Rewrite the guide")]);
  await home.ok(["handover", "heron", "wren"]);
  const digest = async () =>
    (await home.ok(["digest"])).peers.find(({ peer }: any) => peer.name === "wren");
  expect(await digest()).toMatchObject({
    asked: { items: [{ text: "Rewrite the install guide" }, { text: `From heron: ${TASK}` }] },
    lastSaid: null,
  });

  async function finish(last_assistant_message: string) {
    await wren.stop({ last_assistant_message });
    await home.ok(["survey", "wren"]);
    return { ...(await digest()), view: (await home.ok(["self", "wren"])).text };
  }
  await wren.hook("PostToolUse");
  const own = await finish("The guide is rewritten.");
  expect(own).toMatchObject({ ready: null, lastSaid: { text: "The guide is rewritten." } });
  expect(own.view).toMatch(/The task in hand.*Migrate the.*unanswered: “Keep the old numbers/s);

  await wren.prompt({ prompt: "continue" });
  const handed = await finish("The invoices are migrated.");
  expect(handed.ready).not.toBeNull();
  expect(handed.view).toMatch(/Its last task.*Migrate the/s);
});

test("a peer hands over only its own work, and never the operator's words", async ({ home }) => {
  const { heron, wren, commitment } = await team(home);
  expect((await wren.json(["handover", "heron", "wren"])).error.code).toBe("denied");
  expect((await home.refused(["handover", "heron", "heron"])).code).toBe("invalid");

  const mcp = await heron.mcp();
  const handed = await mcp.ok("handover", { peer: "heron", to: "wren", note: "Yours now" });
  expect(handed).toMatchObject({ commitments: 1, carriesTask: false });
  expect(await wren.stop(), "it prolongs no turn").toBeUndefined();
  const told = await wren.prompt();
  expect(told).toMatch(/Drop the old table.*who is not your operator.*Yours now/s);
  expect(told).not.toMatch(/Migrate the|A private/);
  expect((await heron.json(["retire", String(commitment)])).error.code).toBe("denied");
  expect((await home.ok(["self", "heron"])).text).toContain("its open work went to “wren”");
});
