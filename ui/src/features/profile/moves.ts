// Whether a new layout would move the sidebar, which the window asks about first.
import type { Layout } from "$lib/arrangement.svelte";
import { partsOf } from "./profile";

/** The sidebar's links in order, with a folded one in brackets. Only those of `among` count. */
export function sidebarOf(layout: Layout, among = layout) {
  const links = partsOf("sidebar", layout).filter(({ id }) => among.some((node) => node.id === id));
  return links.map(({ key, collapsed }) => (collapsed ? `[${key}]` : key)).join(" ");
}

/** A link that a new version adds moves nothing by itself. */
export function movesSidebar(from: Layout, to: Layout) {
  return sidebarOf(from, to) !== sidebarOf(to, from);
}
