import { expect, test } from "vitest";
import { fields, reveal } from "./reveal";

function shown(text: string) {
  return reveal(text)
    .map((piece) => (piece.hidden ? `[${piece.text}]` : piece.text))
    .join("");
}

test("ordinary text stays one piece", () => {
  const text = "cat <<EOF\n    naïve 東京 🙂\n\nEOF";
  expect(reveal(text)).toEqual([{ text, hidden: false }]);
});

test.each([
  ["ls\u202egnp.sh", "ls[U+202E]gnp.sh"],
  ["rm\u00a0-rf\u200b /", "rm[U+00A0]-rf[U+200B] /"],
  ["ls\r\u001b[2Krm\t", "ls[U+000D][U+001B][2Krm[tab]"],
  ["a\u{e0041}\u3164\ufe0f\u2800", "a[U+E0041][U+3164][U+FE0F][U+2800]"],
  [`ls${"\n".repeat(90)} ; rm`, "ls[90 line breaks, 1 space]; rm"],
  [`ls${" ".repeat(500)}; rm`, "ls[500 spaces]; rm"],
])("what would not show is named in %j", (text, expected) => {
  expect(shown(text)).toBe(expected);
});

test("no field of the input is left out, and the command leads", () => {
  expect(fields({ background: true, command: "ls", paths: [] })).toEqual([
    ["command", "ls"],
    ["background", "true"],
    ["paths", "[]"],
  ]);
  expect(fields("a patch")).toEqual([["input", "a patch"]]);
});
