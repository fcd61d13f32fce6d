// One history of the recall benchmark for each way in which a run can stop.
import { expect, test } from "vitest";
import { BUDGET_BYTES, score } from "../support/recall/score.ts";

test.for([1, 2, 3, 4, 5, 6, 7])("history %i leaves a view to carry on from", async (seed) => {
  const { view, facts, shownAsOpen, mistaken } = await score(seed);
  expect(facts.length).toBeGreaterThan(0);
  expect(
    facts.filter(({ foundIn }) => !foundIn.includes("self-view")),
    view,
  ).toEqual([]);
  expect(shownAsOpen, view).toEqual([]);
  expect(mistaken, view).toEqual([]);
  expect(Buffer.byteLength(view)).toBeLessThanOrEqual(BUDGET_BYTES);
});
