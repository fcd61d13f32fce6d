import type { Feature } from "$lib/features";
import LinkItem from "./LinkItem.svelte";
import LinksPanel from "./LinksPanel.svelte";

export default {
  peerPanels: [{ id: "links", column: "side", order: 55, component: LinksPanel }],
  reviewActions: [{ id: "link", order: 10, component: LinkItem }],
} satisfies Feature;
