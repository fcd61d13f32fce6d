<script lang="ts">
  import { Slots } from "$kit";
  import { arranged } from "$lib/arrangement.svelte";
  import { contributions, screenLinks } from "$lib/features";
  import { router } from "$lib/router.svelte";
  import logo from "../../../icons/icon.svg";

  const links = $derived(arranged("sidebar", screenLinks()));
  const folded = $derived(links.filter(({ collapsed }) => collapsed));

  const isCurrent = (route: string) => router.path === route || router.path.startsWith(`${route}/`);
</script>

{#snippet list(shown: typeof links)}
  {#each shown as { slot: link, node } (node)}
    <a
      class="row"
      data-node={node}
      href="#{link.route}"
      aria-current={isCurrent(link.route) && "page"}
    >
      <span class="grow">{link.label}</span>
      {#if link.badge}<link.badge />{/if}
    </a>
  {/each}
{/snippet}

<aside class="stack">
  <p class="row brand"><img src={logo} alt="" width="26" height="26" /> <span>Wakeline</span></p>
  <nav class="grow" aria-label="Screens">
    {@render list(links.filter(({ collapsed }) => !collapsed))}
    {#if folded.length > 0}
      <details open={folded.some(({ slot }) => isCurrent(slot.route))}>
        <summary>More</summary>{@render list(folded)}
      </details>
    {/if}
  </nav>
  <div class="stack foot small">
    <Slots slots={contributions("sidebarFoot")} props={{}} />
    <p class="muted motto">A record to navigate by.<br />It decides nothing.</p>
  </div>
</aside>

<style>
  aside {
    grid-area: sidebar;
    padding: 13px 12px 20px;
    overflow-y: auto;
    border-right: 1px solid var(--line);
    background: var(--sidebar);
  }

  .brand {
    margin: 0 8px 8px;
    font-size: 16px;
    font-weight: 650;
    letter-spacing: -0.01em;
  }

  a {
    height: 33px;
    margin-bottom: 2px;
    padding: 0 10px;
    border-radius: var(--radius-small);
    color: var(--muted);
  }

  a:hover {
    color: var(--text);
    text-decoration: none;
  }

  a[aria-current="page"] {
    background: light-dark(var(--panel), var(--hover));
    color: var(--text);
    font-weight: 500;
  }

  summary {
    padding: 7px 10px;
  }

  .foot {
    gap: 8px;
    padding-left: 10px;
  }

  /* On a phone the links are a strip at the top, and the foot is one at the bottom. */
  @media (max-width: 720px) {
    aside {
      display: contents;
    }

    .brand,
    nav,
    .foot {
      margin: 0;
      padding: 0 12px;
      background: var(--sidebar);
    }

    .brand {
      grid-area: brand;
      padding-right: 0;
    }

    nav {
      display: flex;
      grid-area: links;
      align-items: center;
      overflow-x: auto;
      scrollbar-width: none;
      white-space: nowrap;
    }

    nav > * {
      flex: none;
    }

    details a {
      display: inline-flex;
    }

    details[open] summary,
    .brand span,
    .motto {
      display: none;
    }

    .foot {
      flex-flow: row wrap;
      grid-area: foot;
      align-items: center;
      justify-content: space-between;
      padding-block: 5px;
      border-top: 1px solid var(--line);
    }
  }
</style>
