import type { Feature } from "$lib/features";
import EraseEvent from "./EraseEvent.svelte";
import ErasePeer from "./ErasePeer.svelte";
import Erasing from "./Erasing.svelte";
import ErasureSettings from "./ErasureSettings.svelte";

export default {
  peerActions: [{ id: "erase", order: 95, component: ErasePeer }],
  eventActions: [{ id: "erase", order: 90, component: EraseEvent }],
  overlays: [{ id: "erasing", order: 30, component: Erasing }],
  settings: [{ id: "erasure", order: 60, component: ErasureSettings }],
} satisfies Feature;
