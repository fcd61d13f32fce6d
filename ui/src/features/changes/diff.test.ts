import { expect, test } from "vitest";
import { linesOf } from "./diff";

test("each line has the number that it has in its own side's file", () => {
  const diff = ["@@ -9,3 +20,3 @@", " a", "-b", "+@@ -1 +1 @@", " c", "@@ -40 +51,0 @@", "-d"];
  expect(linesOf(diff.join("\n")).map(({ kind, number }) => [kind, number])).toEqual([
    ["note", undefined],
    ["same", 20],
    ["removed", 10],
    ["added", 21],
    ["same", 22],
    ["note", undefined],
    ["removed", 40],
  ]);
});

test("a new file says so in plain words, and keeps a mode that matters", () => {
  const texts = (mode: number) =>
    linesOf(`new file mode ${mode}\n@@ -0,0 +1 @@\n+a`).map(({ text }) => text);
  expect(texts(100644)).toEqual(["New file", "+a"]);
  expect(texts(100755)).toEqual(["new file mode 100755", "+a"]);
});
