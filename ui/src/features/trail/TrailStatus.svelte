<script lang="ts">
  import { Icon } from "$kit";
  import { call, asFailure, type Data } from "$lib/api";
  import { count, number } from "$lib/format";
  import { query } from "$lib/query.svelte";
  import { href } from "$lib/router.svelte";
  import { verification } from "./verification";

  /** A trail this short costs so little to verify that it is done unasked. */
  const SHORT = 50_000;
  /** The least time between two such runs, however busy the team is. */
  const PAUSE_MS = 3000;

  const status = query("status", () => ({}));

  /** The latest run that held, asked for or not. */
  let verified = $state.raw<Data<"verify">>();
  /** The head at which a run was last begun unasked. */
  let tried = $state<string>();
  let resting = $state(false);
  let foundBroken = $state(false);

  const head = $derived(status.receipt && `${status.receipt.head.seq}:${status.receipt.head.hash}`);
  const isShort = $derived(!!status.data?.peers && status.data.events <= SHORT);
  const isBroken = $derived(foundBroken || verification.error?.code === "chain_broken");

  async function verifyUnasked() {
    tried = head;
    resting = true;
    try {
      verified = (await call("verify", {})).data;
      foundBroken = false;
    } catch (thrown) {
      foundBroken = asFailure(thrown).code === "chain_broken";
    }
    setTimeout(() => (resting = false), PAUSE_MS);
  }

  $effect(() => {
    if (isShort && !resting && head !== tried && head !== verified?.witness) void verifyUnasked();
  });

  $effect(() => {
    if (!verification.data) return;
    verified = verification.data;
    foundBroken = false;
  });
</script>

{#if status.data}
  <a data-node="frame.trail-status" href={href("trail")}>
    {#if isBroken}
      <p class="bad"><Icon name="alert" /> Trail is broken</p>
    {:else if verified && verified.witness === head}
      <p class="good"><Icon name="check" /> Verified to #{number(verified.events)}</p>
    {:else if verification.busy}
      <p>Verifying…</p>
    {:else if verified && verified.events < status.data.events}
      <p>{number(status.data.events - verified.events)} not yet verified</p>
    {:else}
      <p>{isShort && resting ? "Verifying…" : "Verify the trail"}</p>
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
