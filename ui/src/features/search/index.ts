import type { Feature } from "$lib/features";
import SearchButton from "./SearchButton.svelte";

export default {
  topBar: [{ id: "search", order: 10, component: SearchButton }],
} satisfies Feature;
