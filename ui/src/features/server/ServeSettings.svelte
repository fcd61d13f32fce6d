<!-- @component Serves the window's own home, for as long as the window is open. -->
<script lang="ts">
  import { ErrorNote, Field, Panel } from "$kit";
  import { asFailure, type Failure } from "$lib/api";
  import { copy } from "$lib/desktop";
  import { transport, type ServeWish } from "$lib/transport";
  import { showsSample } from "../repositories/sample";
  import Keys from "./Keys.svelte";

  let servedAt = $state<string | null>(null);
  let error = $state.raw<Failure>();
  let port = $state(7433);
  let url = $state("");

  async function follow(wish?: ServeWish) {
    error = undefined;
    try {
      servedAt = await transport.serve(wish);
    } catch (thrown) {
      error = asFailure(thrown);
    }
  }

  function start(event: SubmitEvent) {
    event.preventDefault();
    void follow({ start: { port, url: url.trim() || null } });
  }

  void follow();
</script>

{#await showsSample() then isSample}
  {#if !isSample}
    <Panel title="Server" note="this team in a browser, and for agents on other machines">
      {#if servedAt}
        <div class="row wrap">
          <p class="grow">Serving at <code>{servedAt}</code>, until this window closes.</p>
          <button onclick={() => copy(servedAt ?? "")}>Copy address</button>
          <button onclick={() => follow("stop")}>Stop serving</button>
        </div>
      {:else}
        <form class="stack" onsubmit={start}>
          <Field label="Port" hint="It listens on this computer only.">
            <input type="number" min="0" max="65535" required bind:value={port} />
          </Field>
          <Field label="Public address" hint="If a proxy offers that port to others, with TLS.">
            <input type="url" placeholder="https://wakeline.example.com" bind:value={url} />
          </Field>
          <p><button>Start serving</button></p>
        </form>
      {/if}
      {#if error}<ErrorNote {error} />{/if}
      <Keys />
    </Panel>
  {/if}
{/await}
