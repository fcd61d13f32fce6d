<!-- @component Keeps the count in the title and the tray, and tells the desktop of each new item once. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { notify } from "$lib/desktop";
  import type { AttentionItem } from "$lib/features";
  import { query } from "$lib/query.svelte";
  import { transport } from "$lib/transport";
  import { notifications } from "../settings/choices";
  import { blocks, keyOf, LIMIT, needs } from "./attention.svelte";

  const REMEMBERED = 10 * LIMIT;

  const list = query("attention", () => ({ limit: LIMIT }));

  /** What was on the list at the first look is not news, and neither is an item that comes back. */
  let known: string[] | undefined;

  function tell(items: AttentionItem[]) {
    const news = items.filter((item) => !known?.includes(keyOf(item)));
    const isQuiet = !known || notifications.value === "off" || document.hasFocus();
    known = [...(known ?? []), ...news.map(keyOf)].slice(-REMEMBERED);
    if (isQuiet) return;
    for (const item of news) {
      if (blocks(item) || notifications.value === "on") notify(`${item.peer.name} ${item.text}`);
    }
  }

  $effect(() => {
    if (!list.data) return;
    const { items, total } = list.data;
    needs.total = total;
    untrack(() => tell(items));
  });

  $effect(() => void transport.showCount(needs.total));
</script>
