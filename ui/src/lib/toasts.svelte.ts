import { SvelteSet } from "svelte/reactivity";
import type { Failure } from "./api";

const SHOWN_MS = 5000;
const OFFERED_MS = 12_000;

export interface Toast {
  content: string | Failure;
  /** A button on it, such as Undo. */
  action?: { label: string; run: () => unknown };
}

export const toasts = new SvelteSet<Toast>();

/** Shows a passing message, or a failure that stays until it is dismissed. */
export function toast(content: Toast["content"], action?: Toast["action"]) {
  const entry = { content, action };
  toasts.add(entry);
  if (typeof content !== "string") return;
  setTimeout(() => toasts.delete(entry), action ? OFFERED_MS : SHOWN_MS);
}
