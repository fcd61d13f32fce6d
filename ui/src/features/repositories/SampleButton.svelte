<script lang="ts">
  import { showSample } from "./sample";

  let busy = $state(false);

  async function show() {
    busy = true;
    await showSample(true);
    busy = false;
  }
</script>

<button disabled={busy} onclick={show}>
  {busy ? "Making the sample team…" : "Try a sample team"}
</button>
