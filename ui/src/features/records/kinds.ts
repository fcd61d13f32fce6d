import type { Request } from "$lib/api";

export type RecordKind = NonNullable<Request<"record">["kind"]>;

export const KINDS: Record<RecordKind, string> = {
  deed: "Deeds",
  commitment: "Commitments",
  habit: "Habits",
  note: "Notes",
  stall: "Stalls",
  "self-description": "Self-descriptions",
};
