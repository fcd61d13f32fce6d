<script lang="ts">
  import { untrack } from "svelte";
  import { Icon } from "$kit";
  import { count, number } from "$lib/format";
  import { query } from "$lib/query.svelte";
  import { href } from "$lib/router.svelte";
  import { verification } from "./verification";

  /** A trail this short costs so little to verify that it is done unasked. */
  const SHORT = 50_000;

  const status = query("status", () => ({}));
  const isShort = $derived(!!status.data?.peers && status.data.events <= SHORT);

  $effect(() => {
    if (isShort) untrack(() => verification.run({}));
  });
</script>

{#if status.data}
  <a data-node="frame.trail-status" href={href("trail")}>
    {#if verification.error?.code === "chain_broken"}
      <p class="bad"><Icon name="alert" /> Trail is broken</p>
    {:else if verification.data}
      <p class="good"><Icon name="check" /> Verified to #{number(verification.data.events)}</p>
    {:else}
      <p>{verification.busy ? "Verifying…" : "Verify the trail"}</p>
    {/if}
    <p class="mono muted">{count(status.data.events, "event")}</p>
  </a>
{/if}

<style>
  .good {
    color: var(--good);
  }

  .bad {
    color: var(--bad);
  }
</style>
