import { expect, test } from "vitest";
import { failure, shortSource, type Claim } from "./claim";

const claim = (fields: Partial<Claim>) => ({ text: "Tests pass", ...fields }) as Claim;

test.each([
  ["peer-word", "only its own word"],
  ["lease:p_0123", "lease"],
  ["check:tests", "check tests"],
  ["file:/home/ada/shop/report.txt", "file report.txt"],
  ["file:C:\\shop\\report.txt", "file report.txt"],
  ["git:/home/ada/shop#feature/parser", "git shop#feature/parser"],
  ["merge:/home/ada/shop#main..fix/queue", "merge shop#main..fix/queue"],
])("the source %s reads %s", (sourceAuthority, text) => {
  expect(shortSource(claim({ sourceAuthority }))).toBe(text);
});

test("an overlap is read from Git, whichever peer it names", () => {
  expect(shortSource(claim({ aspect: "overlap", sourceAuthority: "overlap:p_0123" }))).toBe("git");
});

test("a private claim names no source", () => {
  const hidden = claim({ text: "private-study:redacted", sourceAuthority: "file:/plans.txt" });
  expect(shortSource(hidden)).toBe("source withheld");
});

test("a source that speaks against a claim is told by what went wrong", () => {
  expect(failure(claim({ sourceAuthority: "check:tests" }))).toBe("Failing");
  expect(failure(claim({ sourceAuthority: "merge:shop#main..fix", aspect: "merge" }))).toBe(
    "Conflict",
  );
  expect(failure(claim({ sourceAuthority: "lease:p_0123" }))).toBe("Not true");
});
