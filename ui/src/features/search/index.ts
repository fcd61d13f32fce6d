import type { Feature } from "$lib/features";
import HistoryKeys from "./HistoryKeys.svelte";
import SearchButton from "./SearchButton.svelte";

export default {
  overlays: [{ id: "history-keys", order: 0, component: HistoryKeys }],
  topBar: [{ id: "search", order: 10, component: SearchButton }],
} satisfies Feature;
