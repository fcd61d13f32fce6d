import { expect, test } from "../support/index.ts";
import { project } from "../support/lanes.ts";
import { ClaudeLog, codexLog } from "../support/session-logs.ts";

const TABLE = "[aria-label='Where it went']";
const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();

test("a new home with no connection shows a month of runs and their cost", async ({ home }) => {
  const shop = project(home, "shop");
  const cart = shop.worktree("cart");
  for (let day = 1; day <= 28; day++) {
    const log = new ClaudeLog(home, `session-${day}`, shop.path);
    log.prompt(`Mend part ${day} of the <b>shop</b>`, daysAgo(day + 0.01));
    for (let turn = 0; turn <= day % 4; turn++) log.answer(`${day}-${turn}`, { at: daysAgo(day) });
  }
  codexLog(home, "recent", cart.path, daysAgo(3), 202_000);
  new ClaudeLog(home, "old", shop.path).answer("old", { at: daysAgo(60), model: "<b>local</b>" });

  const window = await home.openWindow({ width: 1280 });
  await window.waitForText(/Claude Code: 29 logs.*Codex: 1 log,/);
  expect(await window.accessibilityViolations()).toEqual([]);
  await window.click("Import sessions");
  await window.waitForText(/Estimated cost \$8\.92 Runs 29 /, "[aria-label=Totals]");
  await window.waitForText(/shop 28 .* \$8\.40 cart 1 .* \$0\.52/, TABLE);
  expect(await window.texts(".plot .bar")).toHaveLength(28);
  expect(await window.accessibilityViolations()).toEqual([]);

  await window.click("Run", TABLE);
  await window.waitForText("cart codex,", TABLE);
  await window.waitForText("Mend part 2 of the <b>shop</b>", TABLE);
  await window.choose("Period", 0);
  await window.click("Model", TABLE);
  await window.waitForText(/<b>local<\/b> 1 .* Unpriced/, TABLE);
  await window.waitForText(
    /\$8\.92 \+ unpriced.*No price for <b>local<\/b>/,
    "[aria-label=Totals]",
  );

  await window.click("Run", TABLE);
  await window.waitForText("Mend part 1 of the <b>shop</b>", TABLE);
  await window.click("shop", TABLE);
  await window.waitForText(/Mend part 1 of .* \$0\.24/, "[aria-label='From its logs']");
  const [run] = (await home.ok(["usage", "--by", "run"])).rows;
  await window.go(`/runs/${run.key}`);
  await window.waitForText(/Mend part 1 of .* What was said/, "[aria-label='Its task']");
  await window.waitForText(/claude-opus-4-6 1 .* \$0\.24/, "[aria-label='By model']");
  expect(await window.accessibilityViolations()).toEqual([]);
  await window.click("Overview");
  await window.waitForText("Connect your agents");
});
