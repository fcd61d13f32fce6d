<script lang="ts">
  import { Empty, Panel, Pill, Seq, Text, Time } from "$kit";
  import type { Card } from "$lib/features";
  import { count } from "$lib/format";
  import { filtered, href } from "$lib/router.svelte";
  import { personaOf, shortHash } from "./persona";

  let { peer }: { peer: Card } = $props();

  const SHOWN = 5;

  const shown = personaOf(() => peer.id, SHOWN);
  const persona = $derived(shown.data?.persona);
</script>

{#if persona}
  <Panel title="Checkpoints" note="each quote was found in its file; statements are unchecked">
    <div class="rows">
      {#each persona.checkpoints as { seq, at, wake, question, commit, facts } (seq)}
        <article class="stack">
          <header class="row">
            <h3 class="grow clamp"><Text value={question} /></h3>
            <a class="link muted small" href={href("wakes", wake)}><Time {at} /></a>
            <span class="mono muted" title="Commit {commit}">{shortHash(commit)}</span>
            <Seq {seq} />
          </header>
          {#each facts as { quote, path, statement, hedge }, index (index)}
            <div>
              <blockquote>
                <Text value={quote} quoted />
                <span class="mono muted small"><Text value={path} /></span>
              </blockquote>
              <p class="muted small statement">
                <Pill tone="unsure">Model-written</Pill>
                {#if hedge}<strong><Text value={hedge} /></strong>{/if}
                <Text value={statement} />
              </p>
            </div>
          {:else}
            <p class="muted">The model found no facts in the allowlisted files.</p>
          {/each}
        </article>
      {:else}
        <Empty title="No checkpoint yet">
          Write what it knows in its brain file and commit. Then wake it, and ask a question.
        </Empty>
      {/each}
    </div>
    {#if persona.checkpointsOmitted > 0}
      <a
        class="link muted small"
        href={filtered("trail", { peer: peer.id, kind: "persona.checkpointed" })}
      >
        {count(persona.checkpointsOmitted, "earlier checkpoint")} on the trail
      </a>
    {/if}
  </Panel>
{/if}

<style>
  article {
    overflow-wrap: anywhere;
  }

  .statement {
    margin: 4px 0 0 12px;
  }

  .statement > :global(.pill) {
    margin-right: 4px;
  }

  strong {
    color: var(--warn);
  }
</style>
