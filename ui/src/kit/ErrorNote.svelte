<script lang="ts">
  import type { Failure } from "$lib/api";
  import Icon from "./Icon.svelte";
  import Text from "./Text.svelte";

  let { error }: { error: Failure } = $props();
</script>

<!-- Errors are worded for a terminal too, with commands between backticks. -->
{#snippet worded(text: string)}
  {#each text.split(/`([^`]+)`/) as value, index (index)}
    {#if index % 2}<code><Text {value} /></code>{:else}<Text {value} />{/if}
  {/each}
{/snippet}

<div class="error" role="alert" data-code={error.code}>
  <Icon name="alert" />
  <div class="grow">
    <p>{@render worded(error.message)}</p>
    {#if error.hint}<p class="muted">{@render worded(error.hint)}</p>{/if}
  </div>
</div>

<style>
  .error {
    display: flex;
    align-items: baseline;
    gap: 8px;
    padding: 9px 12px;
    border-radius: var(--radius-small);
    background: color-mix(in srgb, var(--bad) 9%, var(--panel));
    color: var(--bad);
    overflow-wrap: anywhere;
    white-space: pre-line;
  }

  p::first-letter {
    text-transform: uppercase;
  }
</style>
