import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { answer, scriptedEndpoint } from "../support/endpoint.ts";
import { expect, type Home, test } from "../support/index.ts";
import { FERRY, MANIFEST, Persona } from "../support/persona.ts";

const RUN = ["persona", "run", "When does the ferry leave?"];
const GIT = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();

/** An environment whose `git` kills its caller, before or after the nth use of one subcommand. */
function killing(home: Home, when: "before" | "after", subcommand: string, nth = 1) {
  const count = home.file("count", "");
  const kill = `case " $* " in *" ${subcommand} "*) echo >> "${count}"
    [ $(wc -l < "${count}") = ${nth} ] && kill -KILL $PPID && exit 1;; esac`;
  const lines = when === "before" ? [kill, `"${GIT}" "$@"`] : [`"${GIT}" "$@"; code=$?`, kill];
  const shim = home.file("bin/git", ["#!/bin/sh", ...lines, "exit $code"].join("\n"));
  chmodSync(shim, 0o755);
  return { PATH: [dirname(shim), home.env.PATH].join(delimiter) };
}

async function setUp(home: Home) {
  const endpoint = await scriptedEndpoint();
  const persona = await Persona.create(home, endpoint.url);
  const runUntilKilled = async (env: Record<string, string>) => {
    endpoint.play(answer(FERRY));
    expect((await home.run(RUN, { token: await persona.wake(), env })).status).toBe(null);
  };
  return { endpoint, persona, runUntilKilled, recover: ["persona", "recover", persona.path] };
}

test.for([
  ["before", "status", 1, "rolled-back", false],
  ["after", "hash-object", 1, "rolled-back", true],
  ["after", "commit-tree", 1, "rolled-back", true],
  ["after", "ls-files", 1, "rolled-back", true],
  ["before", "update-ref", 1, "rolled-back", true],
  ["after", "update-ref", 1, "finished", true],
  ["after", "--filters", 5, "finished", true],
  ["before", "--refresh", 1, "finished", true],
  ["after", "--refresh", 1, "finished", true],
] as const)("a kill %s git %s (%i) is %s once", async (point, { home }) => {
  const [when, subcommand, nth, recovery, modelInferenceStarted] = point;
  const { persona, runUntilKilled, recover } = await setUp(home);
  const before = persona.head();
  await runUntilKilled(killing(home, when, subcommand, nth));

  const recovered = await home.ok(recover);
  expect(recovered).toMatchObject({ recovery, modelInferenceStarted, runtimeState: "DORMANT" });
  expect(persona.git("rev-list", `${before}..HEAD`)).toBe(recovered.commit ?? "");
  await persona.expectDormantAndClean(recovered.commit ?? before);
  const events = home.sql("SELECT count(*) FROM events");
  expect((await home.ok(recover)).recovery).toBe("nothing-to-do");
  expect(home.sql("SELECT count(*) FROM events")).toEqual(events);
  persona.commit();
});

test("a kill during inference frees the lease at once", async ({ home }) => {
  const { endpoint, persona } = await setUp(home);
  const token = await persona.wake();
  endpoint.play(() => running.kill("SIGKILL"), answer(FERRY));
  const running = home.spawn(RUN, { token });
  await new Promise((resolve) => running.on("exit", resolve));
  await persona.cycle();
  const [{ refs }] = home.sql(
    "SELECT refs FROM events WHERE kind = 'persona.dormant' ORDER BY seq",
  );
  expect(JSON.parse(refs)).toMatchObject({ outcome: "interrupted", inference: "unconfirmed" });
});

test("recovery can itself be killed, and keeps a person's edits", async ({ home }) => {
  const { persona, runUntilKilled, recover } = await setUp(home);
  await runUntilKilled(killing(home, "after", "update-ref"));
  persona.write({ [MANIFEST]: "my edit", "brain.md": "my thought" });
  const env = killing(home, "before", "--refresh");
  expect((await home.run(recover, { env })).status).toBe(null);

  expect(await home.ok(recover)).toMatchObject({ recovery: "finished", keptEdits: [MANIFEST] });
  expect([persona.read(MANIFEST), persona.read("brain.md")]).toEqual(["my edit", "my thought"]);
  expect(persona.git("diff", "HEAD", "--name-only")).toBe(`${MANIFEST}\nbrain.md`);
  expect((await home.ok(["persona", "show", "wren"])).persona.checkpoints).toHaveLength(1);
});

test("a wake waits for the recovery of a prepared checkpoint", async ({ home }) => {
  const { persona, runUntilKilled } = await setUp(home);
  await runUntilKilled(killing(home, "before", "ls-files"));
  expect((await home.refused(persona.wakeArgs())).hint).toContain("persona recover");
});
