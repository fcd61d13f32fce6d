// Unique words for every way in which text reaches a home, so that each can be traced.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const SCHEMAS = join(import.meta.dirname, "../../schemas");

/**
 * - `words` are written once, so erasing the first event that holds them must take every copy.
 * - A `label` is a name or a place, which some kinds of event observe anew each time.
 * - `unstored` text may reach no file at all.
 */
export type Sort = "words" | "label" | "unstored";

export interface Marker {
  /** An operation and its field, such as `record text`, or else where it comes from. */
  way: string;
  sort: Sort;
  /** What to search for. The search index stores a word without the start that it shares with another. */
  tail: string;
}

export class Markers {
  readonly all: Marker[] = [];

  words = (way: string) => this.make(way, "words");
  label = (way: string) => this.make(way, "label");
  unstored = (way: string) => this.make(way, "unstored");

  private make(way: string, sort: Sort) {
    const digest = createHash("sha256").update(`${this.all.length} ${way}`).digest();
    const letters = [...digest.subarray(0, 12)].map((byte) =>
      String.fromCharCode(97 + (byte % 26)),
    );
    const word = letters.join("");
    this.all.push({ way, sort, tail: word.slice(4) });
    return word;
  }
}

interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  type?: string | string[];
  format?: string;
  enum?: unknown;
  const?: unknown;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
}

/** Whether a value of this schema can hold free text anywhere. */
function takesText(schema: Schema, root: Schema): boolean {
  if (schema.$ref) return takesText(root.$defs![schema.$ref.split("/").at(-1)!], root);
  if ("enum" in schema || "const" in schema || schema.format === "date-time") return false;
  const parts = [schema.items, schema.anyOf, schema.oneOf, Object.values(schema.properties ?? {})];
  const inner = parts.flat().filter((part) => part !== undefined);
  const types = [schema.type ?? []].flat();
  if (types.includes("string") || inner.some((part) => takesText(part, root))) return true;
  // Any value at all, or a map.
  return inner.length === 0 && (types.length === 0 || types.includes("object"));
}

/** Every field of a request in `schemas/` that takes text. */
export function textFields() {
  const fields: { operation: string; field: string }[] = [];
  for (const file of readdirSync(SCHEMAS).filter((name) => name.endsWith(".request.json"))) {
    const schema: Schema = JSON.parse(readFileSync(join(SCHEMAS, file), "utf8"));
    for (const [field, property] of Object.entries(schema.properties ?? {})) {
      const operation = file.replace(".request.json", "");
      if (takesText(property, schema)) fields.push({ operation, field });
    }
  }
  return fields;
}
