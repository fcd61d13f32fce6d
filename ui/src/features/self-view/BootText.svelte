<!-- @component A self-view's very text, with its headings in bold and its citations as links. -->
<script lang="ts">
  import { Seq, Text } from "$kit";

  let { text }: { text: string } = $props();

  const HEADING = /^#+ (.*)$/;
  const ITEM = /^- (.*) \[?#(\d+)\]?$/;

  /**
   * WebKitGTK leaves a strip unpainted when a scrolling box gets wider and its text shorter, as when
   * the side column drops below. A frame without scrolling makes it paint the box anew.
   */
  function repaintWhenWider(box: HTMLElement) {
    let width = box.offsetWidth;
    const sizes = new ResizeObserver(() => {
      if (box.offsetWidth > width) {
        box.style.overflowY = "hidden";
        requestAnimationFrame(() => requestAnimationFrame(() => (box.style.overflowY = "")));
      }
      width = box.offsetWidth;
    });
    sizes.observe(box, { box: "border-box" });
    return () => sizes.disconnect();
  }
</script>

<!-- It scrolls, so the keyboard must be able to reach it. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="mono boot" role="group" aria-label="Boot text" tabindex="0" {@attach repaintWhenWider}>
  {#each text.trimEnd().split("\n") as line, index (index)}
    {const [, heading] = $derived(HEADING.exec(line) ?? [])}
    {const [, item, seq] = $derived(ITEM.exec(line) ?? [])}
    {#if heading}
      <p><strong>{heading}</strong></p>
    {:else if item}
      <p class="item"><Text value={item} ours /> <Seq seq={Number(seq)} /></p>
    {:else}
      <p class="muted"><Text value={line} ours /></p>
    {/if}
  {/each}
</div>

<style>
  .boot {
    max-height: 540px;
    padding: 12px 14px;
    overflow-y: auto;
    border-radius: var(--radius-small);
    background: var(--well);
    line-height: 1.6;
    overflow-wrap: anywhere;
  }

  p {
    min-height: 0.8em;
  }

  .item {
    margin-top: 3px;
  }
</style>
