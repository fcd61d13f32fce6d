import { expect, test } from "vitest";
import { rowsOf } from "./stored";

test("nested values become labelled lines, with no JSON and nothing empty", () => {
  const body = {
    paths: ["a.rs", "b.rs"],
    reading: { saw: "exit 1", contradicts: true, fingerprint: "abc" },
    counts: [{ cacheRead: 2, tags: ["x", "y"] }],
    branch: null,
    dirty: [],
  };
  expect(rowsOf(body)).toEqual([
    { label: "Files", lines: ["a.rs", "b.rs"] },
    { label: "Reading saw", lines: ["exit 1"] },
    { label: "Reading contradicts", lines: ["Yes"] },
    { label: "Counts", lines: ["cache read: 2; tags: x, y"] },
  ]);
});
