<script lang="ts">
  import { Page } from "$kit";
  import { may } from "$lib/api";
  import { router } from "$lib/router.svelte";
  import Export from "../export/Export.svelte";
  import VerifyBundle from "../export/VerifyBundle.svelte";
  import Events from "./Events.svelte";
  import Proof from "./Proof.svelte";

  const peer = $derived(router.param("peer"));
  const kind = $derived(router.param("kind"));
</script>

<Page
  title="Trail"
  note="The trail is the team's record: every event, in order. The rest of this window is drawn from it."
>
  {#snippet actions()}{#if may("export")}<VerifyBundle /><Export />{/if}{/snippet}
  <Proof />
  <Events {peer} {kind} />
</Page>
