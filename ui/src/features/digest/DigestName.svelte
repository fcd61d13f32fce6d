<!-- @component A peer's name in the digest, told apart from any namesake's. -->
<script lang="ts">
  import { PeerLink, Text } from "$kit";
  import type { Digest } from "./digest";

  let { told }: { told: Digest["peers"][number] } = $props();
</script>

<PeerLink peer={told.peer} />{#if told.with}<Text value=", with {told.with}" ours />{/if}
