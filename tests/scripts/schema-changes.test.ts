import { describe } from "vitest";
import { root } from "../../scripts/lib/run.js";
import { breakingChanges } from "../../scripts/lib/schema-changes.js";
import { schemasAt, schemasIn } from "../../scripts/lib/schema-files.js";
import { expect, test } from "../support/index.ts";

const TEXT = { type: "string" };
const TIME = { type: "string", format: "date-time" };
const COUNT = { type: "integer" };
const NUMBER = { type: "number" };
const TEXT_OR_NULL = { type: ["string", "null"] };

const object = (properties: object, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
});
const list = (items: object) => ({ type: "array", items });
const map = (values: object) => ({ type: "object", additionalProperties: values });
const words = (...values: string[]) => ({ type: "string", enum: values });
const word = (value: string) => ({ type: "string", const: value });
const variant = (kind: string, fields = {}) => object({ kind: word(kind), ...fields });
const viaRef = (name: string, target: object) => ({
  ...object({ a: { $ref: `#/$defs/${name}` } }),
  $defs: { [name]: target },
});
const tree = (label: object) =>
  viaRef("Node", object({ label, children: list({ $ref: "#/$defs/Node" }) }));

function breaks(file: string, before: object, after: object): string[] {
  const lines = breakingChanges(new Map([[file, before]]), new Map([[file, after]]));
  return lines.map((line: string) => line.replace(`${file}: `, ""));
}

type Change = [what: string, before: object, after: object, ...breaks: string[]];

const IN_BOTH: Change[] = [
  ["a removed field", object({ a: TEXT }), object({}), "$.a was removed"],
  [
    "a retyped field",
    object({ a: TEXT }),
    object({ a: COUNT }),
    "$.a was string, and is now integer",
  ],
  ["a retyped item", list(TEXT), list(COUNT), "$[] was string, and is now integer"],
  ["a retyped map", map(TEXT), map(COUNT), "$.* was string, and is now integer"],
  ["a removed enum value", words("a", "b"), words("a"), '$ lost the value "b"'],
  [
    "a removed documented value",
    { oneOf: [word("a"), word("b")] },
    word("a"),
    '$ lost the value "b"',
  ],
  [
    "a removed variant",
    { oneOf: [variant("a"), variant("b")] },
    variant("a"),
    '$.kind lost the value "b"',
  ],
  [
    "a field removed behind a reference",
    viaRef("A", object({ b: TEXT })),
    viaRef("B", object({})),
    "$.a.b was removed",
  ],
  [
    "a field removed beside a union",
    { ...object({ a: TEXT }), oneOf: [variant("x")] },
    variant("x"),
    "$.a was removed",
  ],
  ["a retyped recursive type", tree(TEXT), tree(COUNT), "$.a.label was string, and is now integer"],
  ["a new optional field", object({}), object({ a: TEXT }, [])],
  ["a new enum value", words("a"), words("a", "b")],
  ["an enum that gains descriptions", words("a", "b"), { oneOf: [word("b"), word("a")] }],
  [
    "a new variant",
    variant("a", { b: TEXT }),
    { oneOf: [variant("z"), variant("a", { b: TEXT })] },
  ],
  ["a renamed definition", viaRef("A", object({ b: TEXT })), viaRef("B", object({ b: TEXT }))],
  ["a type moved into a definition", object({ a: TEXT }), viaRef("Id", TEXT)],
  ["another spelling of null", TEXT_OR_NULL, { anyOf: [TEXT, { type: "null" }] }],
  ["a new description", TEXT, { ...TEXT, description: "A name" }],
  ["a wider integer", { ...COUNT, format: "uint32" }, { ...COUNT, format: "int64" }],
];

const IN_RECEIPTS: Change[] = [
  [
    "a field that stops being required",
    object({ a: TEXT }),
    object({ a: TEXT }, []),
    "$.a may now be absent",
  ],
  ["a field that becomes nullable", TEXT, TEXT_OR_NULL, "$ was string, and is now string or null"],
  [
    "a field that is always null",
    TEXT_OR_NULL,
    { type: "null" },
    "$ was string or null, and is now null",
  ],
  ["a count that gains fractions", COUNT, NUMBER, "$ was integer, and is now number"],
  ["a time that becomes any text", TIME, TEXT, "$ had the format date-time, and now has none"],
  ["a new required field", object({}), object({ a: TEXT })],
  ["a field that stops being nullable", TEXT_OR_NULL, TEXT],
];

const IN_REQUESTS: Change[] = [
  [
    "a field that becomes required",
    object({ a: TEXT }, []),
    object({ a: TEXT }),
    "$.a is now required",
  ],
  ["a new required field", object({}), object({ a: TEXT }), "$.a is now required"],
  [
    "a field that stops being nullable",
    TEXT_OR_NULL,
    TEXT,
    "$ was string or null, and is now string",
  ],
  ["text that becomes an enum", TEXT, words("a"), "$ now takes only listed values"],
  ["text that must be a time", TEXT, TIME, "$ had the format none, and now has date-time"],
  ["a field that stops being required", object({ a: TEXT }), object({ a: TEXT }, [])],
  ["a field that becomes nullable", TEXT, TEXT_OR_NULL],
  ["a count that takes fractions", COUNT, NUMBER],
];

describe.for([
  { file: "roster.receipt.json", changes: [...IN_BOTH, ...IN_RECEIPTS] },
  { file: "roster.request.json", changes: [...IN_BOTH, ...IN_REQUESTS] },
])("in $file", ({ file, changes }) => {
  for (const [what, before, after, ...expected] of changes) {
    test(`${what} is ${expected.length > 0 ? "a break" : "harmless"}`, () => {
      expect(breaks(file, before, after)).toEqual(expected);
    });
  }
});

test("a removed operation is a break, and a new one is not", () => {
  const one = new Map([["log.request.json", object({})]]);
  expect(breakingChanges(one, new Map())).toEqual(["log.request.json: was removed"]);
  expect(breakingChanges(new Map(), one)).toEqual([]);
});

test("a schema that cannot be compared is an error", () => {
  expect(() => breaks("error.json", TEXT, { allOf: [TEXT] })).toThrow("allOf");
  expect(() => breaks("error.json", TEXT, { $ref: "#/$defs/Gone" })).toThrow("leads nowhere");
});

test("a field that goes missing deep in a real receipt is found", () => {
  const edited = schemasIn(root);
  delete edited.get("roster.receipt.json").$defs.Card.properties.handles;
  expect(breakingChanges(schemasIn(root), edited)).toEqual([
    "roster.receipt.json: $.data.peers[].handles was removed",
  ]);
});

test("released schemas are read from their commit, which must be there", ({ home }) => {
  const repository = home.repository();
  const released = repository.commit({ files: { "schemas/error.json": JSON.stringify(TEXT) } });
  repository.commit({ files: { "schemas/error.json": JSON.stringify(COUNT) } });
  expect(schemasAt(repository.path, released)).toEqual(new Map([["error.json", TEXT]]));
  const shallow = repository.clone("shallow", "--depth=1");
  expect(() => schemasAt(shallow.path, released)).toThrow(`at commit ${released}`);
});
