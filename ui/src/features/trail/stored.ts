// An event's body or refs as labelled lines, whatever its kind.
import { sentence } from "$lib/format";

/** Stored fields whose names are not the ones that people use. */
const LABELS: Partial<Record<string, string>> = {
  dirty: "unsaved",
  engine: "model",
  harness: "agent",
  paths: "files",
  wake: "run",
  worktree: "work tree",
};
/** Digests that only Wakeline compares. The raw form has them. */
const OPAQUE = ["fingerprint", "print"];

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function words(field: string) {
  return LABELS[field] ?? field.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

function fieldsOf(record: Record<string, unknown>) {
  return Object.entries(record).filter(
    ([field, value]) => value !== null && value !== "" && !OPAQUE.includes(field),
  );
}

function inLine(value: unknown): string {
  if (Array.isArray(value)) return value.map(inLine).join(", ");
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (!isRecord(value)) return String(value);
  return fieldsOf(value)
    .map(([field, inner]) => `${words(field)}: ${inLine(inner)}`)
    .join("; ");
}

export function rowsOf(value: unknown, label = ""): { label: string; lines: string[] }[] {
  if (isRecord(value)) {
    return fieldsOf(value).flatMap(([field, inner]) => rowsOf(inner, `${label} ${words(field)}`));
  }
  const lines = Array.isArray(value) ? value.map(inLine) : [inLine(value)];
  return lines.length > 0 ? [{ label: sentence(label.trim() || "text"), lines }] : [];
}
