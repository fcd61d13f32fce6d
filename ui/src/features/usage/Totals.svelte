<!-- @component The period's totals, and what they leave out. -->
<script lang="ts">
  import { Icon, Text } from "$kit";
  import { count, number } from "$lib/format";
  import { brief, cost, tokens, type Usage } from "./usage";

  let { usage }: { usage: Usage } = $props();

  const { total, prices, unpricedModels } = $derived(usage);
  const tiles = $derived([
    { label: "Estimated cost", value: cost(total) },
    { label: "Runs", value: number(total.runs) },
    { label: "Tokens", value: brief(tokens(total)) },
    { label: "Output tokens", value: brief(total.output) },
  ]);
</script>

<section class="stack" aria-label="Totals">
  <dl>
    {#each tiles as { label, value } (label)}
      <div class="surface">
        <dt class="muted">{label}</dt>
        <dd>{value}</dd>
      </div>
    {/each}
  </dl>
  <p class="muted small">
    An estimate, at list prices of {prices.date} ({prices.source}). A subscription is not billed by
    the token, and agents do not log every call.
  </p>
  {#if unpricedModels.length > 0}
    <p class="small">
      <Icon name="alert" /> No price for <Text value={unpricedModels.join(", ")} />. Add one under
      <code>[prices]</code> in config.toml.
    </p>
  {/if}
  {#if usage.partial}
    <p class="small">
      <Icon name="alert" /> Partial: {count(usage.skippedLines, "line")} of the logs could not be read.
    </p>
  {/if}
</section>

<style>
  section {
    gap: 6px;
  }

  dl {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(150px, 1fr));
    gap: var(--gap);
    margin: 0 0 4px;
  }

  .surface {
    padding: 12px 16px;
  }

  dd {
    margin: 0;
    font-size: 20px;
    font-variant-numeric: tabular-nums;
    font-weight: 600;
  }
</style>
