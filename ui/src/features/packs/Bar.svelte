<!-- @component A figure beside its bar. A signed bar grows from the middle; `mark` is a level to reach. -->
<script lang="ts">
  interface Props {
    /** From 0 to 1, or from -1 if `signed`. */
    value: number;
    label: string;
    signed?: boolean;
    mark?: number;
    colour?: string;
  }

  let { value, label, signed = false, mark, colour = "var(--accent)" }: Props = $props();

  const percent = (share: number) => `${100 * share}%`;
  const width = $derived(signed ? Math.abs(value) / 2 : value);
  const start = $derived(signed ? 0.5 + Math.min(value, 0) / 2 : 0);
  const line = $derived(signed ? 0.5 : mark);
</script>

<span class="row">
  <span class="track" aria-hidden="true">
    <span
      class="fill"
      style:left={percent(start)}
      style:width={percent(width)}
      style:background={colour}
    ></span>
    {#if line !== undefined}<span class="line" style:left={percent(line)}></span>{/if}
  </span>
  <span class={["mono small number", { muted: value === 0 }]}>{label}</span>
</span>

<style>
  .track {
    position: relative;
    flex: 1;
    min-width: 32px;
    height: 8px;
    border-radius: 2px;
    background: var(--hover);
  }

  .fill {
    position: absolute;
    inset-block: 0;
    border-radius: 2px;
  }

  .line {
    position: absolute;
    inset-block: -3px;
    width: 1px;
    background: var(--muted);
  }

  .number {
    min-width: 4ch;
    text-align: left;
  }

  @media (max-width: 720px) {
    .track {
      min-width: 8px;
    }
  }
</style>
