import type { Feature } from "$lib/features";
import EraseEvent from "./EraseEvent.svelte";
import ErasePeer from "./ErasePeer.svelte";
import Erasing from "./Erasing.svelte";
import Erasures from "./Erasures.svelte";
import Operators from "./Operators.svelte";

export default {
  peerActions: [{ id: "erase", order: 95, component: ErasePeer, needs: "event.erase" }],
  eventActions: [{ id: "erase", order: 90, component: EraseEvent, needs: "event.erase" }],
  overlays: [{ id: "erasing", order: 30, component: Erasing }],
  settings: [
    { id: "operators", order: 60, component: Operators, needs: "event.erase" },
    { id: "erasures", order: 65, component: Erasures, needs: "event.erase" },
  ],
} satisfies Feature;
