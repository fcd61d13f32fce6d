// What the parts of "Needs you" share.
import type { Request } from "$lib/api";
import type { AttentionItem } from "$lib/features";
import { count } from "$lib/format";
import { act } from "$lib/task.svelte";
import { toast } from "$lib/toasts.svelte";

/** The most items that the window reads. Its parts ask alike, so that one call answers them all. */
export const LIMIT = 100;

/** How many items the whole team has now, whatever the Overview is narrowed to. */
export const needs = $state({ total: 0 });

/** Whether an agent gets no further until someone acts. */
export function blocks({ kind }: AttentionItem) {
  return ["permission", "question", "error", "lapsed", "silent"].includes(kind);
}

export function keyOf({ kind, seq, target }: AttentionItem) {
  return `${kind} ${seq} ${target}`;
}

export function restore(seqs: number[]) {
  return act("acknowledge", { seqs, undo: true });
}

export async function dismiss(request: Request<"acknowledge">) {
  const seqs = (await act("acknowledge", request))?.acknowledged ?? [];
  if (seqs.length === 0) return;
  toast(`Dismissed ${count(seqs.length, "item")}`, { label: "Undo", run: () => restore(seqs) });
}
