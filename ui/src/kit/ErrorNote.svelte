<script lang="ts">
  import type { Failure } from "$lib/api";
  import Icon from "./Icon.svelte";
  import Worded from "./Worded.svelte";

  let { error }: { error: Failure } = $props();
</script>

<div class="error" role="alert" data-code={error.code}>
  <Icon name="alert" />
  <div class="grow">
    <p><Worded text={error.message} /></p>
    {#if error.hint}<p class="muted"><Worded text={error.hint} /></p>{/if}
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
