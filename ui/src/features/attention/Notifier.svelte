<!-- @component Tells the desktop of each new lapse or loss, if the operator opted in. -->
<script lang="ts">
  import { notify } from "$lib/desktop";
  import { query } from "$lib/query.svelte";
  import { notifications } from "../settings/choices";

  const URGENT = ["lapsed", "loss"];

  const list = query("attention", () => (notifications.value === "on" ? { limit: 200 } : null));

  /** The head at the last look. What was on the list at the first look is not news. */
  let told: number | undefined;

  $effect(() => {
    for (const { kind, seq, peer, text } of list.data?.items ?? []) {
      if (told !== undefined && seq > told && URGENT.includes(kind)) notify(`${peer.name} ${text}`);
    }
    told = list.receipt?.head.seq;
  });
</script>
