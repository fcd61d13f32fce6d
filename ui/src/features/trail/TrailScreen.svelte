<script lang="ts">
  import { Page } from "$kit";
  import { router } from "$lib/router.svelte";
  import Export from "../export/Export.svelte";
  import VerifyBundle from "../export/VerifyBundle.svelte";
  import Events from "./Events.svelte";
  import Proof from "./Proof.svelte";

  const peer = $derived(router.param("peer"));
  const kind = $derived(router.param("kind"));
</script>

<Page title="Trail" note="Everything else in this window is drawn from these events.">
  {#snippet actions()}<VerifyBundle /><Export />{/snippet}
  <Proof />
  <Events {peer} {kind} />
</Page>
