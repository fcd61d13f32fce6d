import { expect, test } from "vitest";
import { lacking } from "../../scripts/lib/system.js";

test("a Mac or a Windows machine is told of just what it lacks", () => {
  expect(lacking("darwin", () => false)).toEqual([expect.stringContaining("xcode-select")]);
  expect(lacking("win32", () => false)).toEqual([
    expect.stringContaining("Git for Windows"),
    expect.stringContaining("Build Tools"),
  ]);
  const onlyGit = (program) => program === "git";
  expect(lacking("win32", onlyGit)).toEqual([expect.stringContaining("Build Tools")]);
  expect(lacking("darwin", () => true)).toEqual([]);
});
