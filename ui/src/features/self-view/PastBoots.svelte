<script lang="ts">
  import { Dialog, Empty, Loaded, Seq, Time } from "$kit";
  import type { Card } from "$lib/features";
  import { count } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { filtered } from "$lib/router.svelte";
  import BootText from "./BootText.svelte";

  let { peer }: { peer: Card } = $props();

  let open = $state(false);
  const list = query("boots", () => (open ? { peer: peer.id, asOf: moment.asOf } : null));
</script>

<button onclick={() => (open = true)}>Past boots</button>
{#if open}
  <Dialog title="Past boots" wide onclose={() => (open = false)}>
    <Loaded query={list}>
      {#snippet children({ boots, more })}
        {#each boots as boot, index (boot.seq)}
          <details open={index === 0}>
            <summary>
              <Time at={boot.at} form="dayAndTime" /> · {count(boot.tokens, "token")}
            </summary>
            <p class="muted small">Journaled as <Seq seq={boot.seq} /></p>
            <BootText text={boot.text} />
          </details>
        {:else}
          <Empty title="It has not booted from its self-view yet">
            Each delivery to the peer is journaled here. Your own previews are not.
          </Empty>
        {/each}
        {#if more}
          <a class="link muted" href={filtered("trail", { peer: peer.id, kind: "self.delivered" })}>
            Earlier boots are on the trail
          </a>
        {/if}
      {/snippet}
    </Loaded>
  </Dialog>
{/if}

<style>
  p {
    margin-block: 6px;
  }
</style>
