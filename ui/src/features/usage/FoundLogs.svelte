<!-- @component Offers a new home the logs that agents have left on this computer. -->
<script lang="ts">
  import { count, number } from "$lib/format";
  import { query } from "$lib/query.svelte";
  import { router } from "$lib/router.svelte";
  import { importSessions, sessionsImport } from "./importing";

  const found = query("import.preview", () => ({}));

  let keepsText = $state(true);

  function size(bytes: number) {
    return bytes < 1e6 ? `${number(Math.ceil(bytes / 1e3))} kB` : `${number(bytes / 1e6)} MB`;
  }

  async function start() {
    router.go("/usage");
    await importSessions({ noText: !keepsText });
  }
</script>

{#if found.data && found.data.agents.length > 0}
  <section class="surface stack" aria-label="Your agents' past runs">
    <h2>Your agents' past runs</h2>
    <ul>
      {#each found.data.agents as { harness, title, logs, bytes } (harness)}
        <li><strong>{title}</strong>: {count(logs, "log")}, {size(bytes)}</li>
      {/each}
    </ul>
    <p class="muted">
      See what each was asked, what it committed and what it cost. The logs are only read.
    </p>
    <label class="row">
      <input type="checkbox" bind:checked={keepsText} />
      Keep short excerpts of prompts and last answers, which only you and that agent can read
    </label>
    <p>
      <button class="primary" disabled={sessionsImport.busy} onclick={start}>
        Import sessions
      </button>
    </p>
  </section>
{/if}

<style>
  section {
    width: 100%;
    max-width: 660px;
    margin-inline: auto;
    padding: 18px;
  }
</style>
