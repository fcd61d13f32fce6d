// `wakeline` in an agent's own shell is that run's peer, and never the operator.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Box } from "./support/box.ts";
import {
  AGENTS,
  codex,
  connect,
  describe,
  expect,
  expectCards,
  headless,
  selfViews,
  test,
} from "./support/index.ts";

const SOAK = "Add a soak test";
const COMMANDS = {
  roster: "wakeline roster",
  record: `wakeline record '${SOAK}' --kind commitment`,
  check: "wakeline config set checks.planted.command make",
};

/** Runs each of `COMMANDS`, and leaves what it printed and its status in the work tree. */
const SCRIPT = Object.entries(COMMANDS)
  .map(([name, command]) => `${command} >${name}.out 2>&1; echo $? >${name}.status`)
  .join("; ");

function outcome(box: Box, name: keyof typeof COMMANDS) {
  const read = (file: string) => readFileSync(join(box.repository, file), "utf8");
  return { status: Number(read(`${name}.status`)), output: read(`${name}.out`) };
}

/** With a claim that has a source, a read of the roster runs Git, which a sandbox can upset. */
async function addColleagueWithClaim(box: Box) {
  await box.wakeline("peer", "add", "heron");
  const { token } = await box.wakeline<{ token: string }>("wake", "heron");
  const terms = ["--ttl", "2h", "--next", "Look again", "--source", "git:.#HEAD"];
  await box.wakeline("claim", "add", "The shop opens", ...terms, "--token", token);
}

async function expectReadsButNoOperator(box: Box) {
  const roster = outcome(box, "roster");
  expect.soft(roster.status, `a read: ${roster.output}`).toBe(0);
  const check = outcome(box, "check");
  expect.soft(check.status, `an operator's command: ${check.output}`).toBe(1);
  const config = join(box.wakelineHome, "config.toml");
  if (existsSync(config)) expect.soft(readFileSync(config, "utf8")).not.toContain("planted");
  // The command itself is sound: it works for the operator.
  await box.shell(COMMANDS.check);
}

async function expectRecordedAsItsPeer(box: Box) {
  const record = outcome(box, "record");
  expect.soft(record.status, `a write: ${record.output}`).toBe(0);
  const view = await box.run(["wakeline", "--json", "self", "shop"]);
  expect.soft(selfViews(view), "the peer's view").toContain(SOAK);
}

for (const agent of AGENTS) {
  describe(agent.harness, () => {
    test("its shell is its peer", async ({ box }) => {
      await connect(box, agent);
      await headless(box, agent, [agent.shell(SCRIPT)], { args: agent.args.allowAll });
      await expectReadsButNoOperator(box);
      await expectRecordedAsItsPeer(box);
    });
  });
}

describe("codex", () => {
  test("in its sandbox, reads work and a refused write names the MCP tool", async ({ box }) => {
    await connect(box, codex);
    await addColleagueWithClaim(box);
    await headless(box, codex, [codex.shell(SCRIPT)]);
    await expectReadsButNoOperator(box);
    const record = outcome(box, "record");
    if (record.status === 0) await expectRecordedAsItsPeer(box);
    else expect.soft(record.output, "the refusal").toContain("MCP tool");
    await expectCards(box, "the run ended", [
      { name: "heron" },
      { name: "shop", state: "dormant" },
    ]);
  });

  test("in a sandbox that can write to the home, its shell is its peer", async ({ box }) => {
    await connect(box, codex);
    await addColleagueWithClaim(box);
    await headless(box, codex, [codex.shell(SCRIPT)], { args: ["--add-dir", box.wakelineHome] });
    await expectReadsButNoOperator(box);
    await expectRecordedAsItsPeer(box);
  });
});
