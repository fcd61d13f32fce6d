import type { Request } from "$lib/api";

export type RecordKind = NonNullable<Request<"record">["kind"]>;

export const KINDS: Record<RecordKind, string> = {
  deed: "Work",
  commitment: "Commitments",
  habit: "Habits",
  ritual: "Rituals",
  note: "Notes",
  stall: "Blockers",
  "self-description": "Self-descriptions",
};

/** What one record of each kind is called. */
export const NOUNS: Record<RecordKind, string> = {
  deed: "piece of work",
  commitment: "commitment",
  habit: "habit",
  ritual: "ritual",
  note: "note",
  stall: "blocker",
  "self-description": "self-description",
};
