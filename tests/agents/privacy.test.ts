import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { cliDoor, type Door, mcpDoor, windowDoor } from "../support/doors.ts";
import { Agent, expect, type Home, test } from "../support/index.ts";
import { project } from "../support/lanes.ts";
import { asking, edit, keepText, planning } from "../support/talk.ts";

const [SECRET, DECOY] = ["quokka", "wombat"];
/** In text that is for the operator and heron alone. */
const TASK = "numbat";
/** Where not even the operator gets that. */
const WITHOUT_TASKS = ["log", "search", "export"];
const REDACTED = "private-study:redacted";
/** These change who is awake and what is open, so they come after the rest. */
const RESHAPING = [
  "acknowledge",
  "review.resolve",
  "retire",
  "claim.close",
  "wake.end",
  "peer.link",
];
/** Fields that look something up, and so could confirm a guess. */
const LOOK_UPS = ["query", "direction", "repository", "key"];

/** Has an agent join heron's wake, and leave text of the operator's tier in every place. */
async function talk(home: Home, cwd: string, token: string) {
  await keepText(home);
  const agent = await Agent.start(home, { cwd, env: { WAKELINE_TOKEN: token } });
  await agent.prompt({ prompt: `A study of the ${TASK}` });
  await agent.hook("PostToolUse", planning({ [TASK]: "pending" }));
  await agent.stop({ last_assistant_message: `I found a ${TASK}.` });
  await agent.hook("PostToolUse", edit(TASK));
  await agent.hook("PermissionRequest", asking(`Which ${TASK}?`));
  expect((await agent.json(["self"])).data.text).toContain(TASK);
}

/** Gives heron private text of every kind, in every field, and returns values that point at it. */
async function plant(home: Home) {
  const dir = project(home).path;
  await home.ok(["peer", "add", "heron"]);
  const { token, wake } = await home.ok(["wake", "heron", "--worktree", dir]);
  const as = (...args: string[]) => home.ok(args, { token });
  await talk(home, dir, token);
  const text = `A study of the ${SECRET}`;
  await as("record", "A study that is shared");
  await as("record", text, "--private", "--key", SECRET, "--direction", SECRET);
  for (const kind of ["note", "commitment", "habit", "stall", "self-description"]) {
    await as("record", `${text}, as a ${kind}`, "--private", "--kind", kind, "--direction", SECRET);
  }
  const met = await as("record", text, "--private", "--kind", "commitment");
  await as("retire", String(met.seq), "--reason", text);

  const source = home.file(`${SECRET}.txt`, "one");
  const claim = ["claim", "add", text, "--private", "--ttl", "1h", "--next", text];
  const claims = [await as(...claim), await as(...claim, "--source", `file:${source}`)];
  rmSync(source);
  await as("attest", home.file("beliefs.json", `{"commitments": [], "habits": []}`));
  expect((await as("self")).text).toContain(SECRET);
  expect((await as("search", SECRET)).hits.length).toBeGreaterThan(5);

  // One event of each kind that holds the text, whatever tier it was given.
  const holding = `SELECT min(seq) AS seq FROM events 
    WHERE body LIKE '%${SECRET}%' OR body LIKE '%${TASK}%' GROUP BY kind, tier`;
  const seqs = home.sql(holding).map(({ seq }) => seq);
  const pledges = home.sql("SELECT seq FROM events WHERE body LIKE '%as a commitment%'");
  const { items } = await home.ok(["review", "list"]);
  const values: Record<string, unknown[]> = {
    peer: ["heron"],
    into: ["tern"],
    seq: [...new Set([...seqs, pledges[0].seq])],
    seqs: [seqs],
    round: [seqs[0]],
    id: [...claims, ...items.slice(0, 1)].map(({ id }) => id),
    wake: [wake],
    query: ["study"],
    dir: [dir],
    path: [dir],
    first: ["default_general_v1"],
    second: ["precision_first_v1"],
    ttl: ["1h"],
    for: ["1h"],
    preview: [true],
  };
  return values;
}

/** Requests that fill in what is required and what points at heron, and vary one field at a time. */
function requestsFor(schema: any, values: Record<string, unknown[]>) {
  const base: any = {};
  const variations: object[] = [];
  for (const [field, shape] of Object.entries<any>(schema.properties ?? {})) {
    const [first, ...others] = values[field] ?? [];
    const options = (shape.anyOf?.[0] ?? shape).oneOf ?? [shape.anyOf?.[0] ?? shape];
    const choices = options.flatMap((option) => option.enum ?? option.const ?? []).filter(Boolean);
    const plain = shape.format === "date-time" ? "2026-01-01T00:00:00Z" : "1";
    if (first !== undefined) base[field] = first;
    else if (schema.required?.includes(field)) base[field] = choices[0] ?? plain;
    if (["kind", "format"].includes(field)) others.push(...choices);
    if (field === "all" && !schema.properties.seqs) others.push(true);
    variations.push(...others.map((value) => ({ [field]: value })));
  }
  const requests = [base, ...variations.map((variation) => ({ ...base, ...variation }))];
  // A filter narrows a list, so the whole list is asked for too.
  const filters = ["peer", "query"].filter(
    (field) => field in base && !schema.required?.includes(field),
  );
  const whole = Object.entries(base).filter(([field]) => !filters.includes(field));
  // `changes` takes a peer or a commit, and has no whole list.
  return filters.length > 0 && !schema.properties.commit
    ? [...requests, Object.fromEntries(whole)]
    : requests;
}

/** Calls every operation of the door, and returns those that showed something as withheld. */
async function sweep(
  home: Home,
  door: Door,
  values: Record<string, unknown[]>,
  isOperator = false,
) {
  const offered = Object.keys(door.requests);
  const late = [...RESHAPING, "log", "self", "search", "peer.unlink", "sleep"];
  const order = [
    ...offered.filter((name) => !RESHAPING.includes(name) && name !== "sleep"),
    ...late,
  ];
  const withholding = new Set<string>();
  for (const operation of order.filter((name) => offered.includes(name))) {
    const schema = door.requests[operation];
    const file = join(home.root, `${operation}.out`);
    const requests = requestsFor(schema, { ...values, file: [file] });
    for (const request of requests) {
      const { said } = await door.call(operation, request);
      const exported = operation === "export" && existsSync(file) ? readFileSync(file, "utf8") : "";
      expect.soft(said + exported, `${operation} ${JSON.stringify(request)}`).not.toContain(SECRET);
      if (!isOperator || WITHOUT_TASKS.includes(operation)) {
        expect.soft(said + exported, `${operation} ${JSON.stringify(request)}`).not.toContain(TASK);
      }
      if (said.includes(REDACTED)) withholding.add(operation);
      rmSync(file, { force: true });
    }
    for (const field of LOOK_UPS.filter((field) => schema.properties?.[field])) {
      const answerTo = async (guess: string) => {
        const { data, error } = await door.call(operation, { ...requests[0], [field]: guess });
        return JSON.stringify(data ?? error)
          .replaceAll(guess, "")
          .replace(/"seq":\d+/, "");
      };
      expect.soft(await answerTo(SECRET), `${operation} ${field}`).toBe(await answerTo(DECOY));
    }
  }
  return [...withholding];
}

const withheldBy = (...operations: string[]) => expect.arrayContaining(operations);

async function wakeTern(home: Home): Promise<string> {
  await home.ok(["peer", "add", "tern"]);
  return (await home.ok(["wake", "tern"])).token;
}

test("no command shows private text to another peer or the operator", async ({ home }) => {
  const values = await plant(home);
  for (const token of [await wakeTern(home), undefined]) {
    const withholding = await sweep(home, await cliDoor(home, token), values, !token);
    expect(withholding).toEqual(withheldBy("log", "event", "deeds", "claim.list", "peer.show"));
  }
});

test("no tool or hook shows it to another peer, or to a second run of its own", async ({
  home,
}) => {
  const values = await plant(home);
  for (const peer of ["tern", "heron"]) {
    const options = { cwd: home.root, args: ["--peer", peer], env: { WAKELINE_LOG: "trace" } };
    const agent = await Agent.start(home, options);
    expect(await agent.boot()).not.toMatch(new RegExp(`${SECRET}|${TASK}`));
    const withholding = await sweep(home, await mcpDoor(await agent.mcp()), values);
    expect(withholding).toEqual(withheldBy("event", "claim.list", "roster"));
  }
});

test("nothing that the window can ask for shows it", async ({ home }) => {
  const values = await plant(home);
  const tern = await wakeTern(home);
  const window = await home.openWindow();
  await window.openPeer("heron");
  await window.waitForText("Private claim");
  await window.settle();
  expect(await window.script("return document.documentElement.outerHTML")).not.toContain(SECRET);

  await window.go("/settings");
  for (const token of [tern, undefined]) {
    const withholding = await sweep(home, await windowDoor(home, window, token), values, !token);
    expect(withholding).toEqual(withheldBy("log", "event", "deeds", "claim.list", "peer.show"));
  }
});
