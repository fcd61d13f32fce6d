import { SvelteSet } from "svelte/reactivity";
import type { Failure } from "./api";

const SHOWN_MS = 5000;

export interface Toast {
  content: string | Failure;
}

export const toasts = new SvelteSet<Toast>();

/** Shows a passing message, or a failure that stays until it is dismissed. */
export function toast(content: Toast["content"]) {
  const entry = { content };
  toasts.add(entry);
  if (typeof content === "string") setTimeout(() => toasts.delete(entry), SHOWN_MS);
}
