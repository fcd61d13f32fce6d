<script lang="ts">
  import { Pill } from "$kit";
  import type { Card } from "$lib/features";
  import { sentence } from "$lib/format";

  let { peer }: { peer: Pick<Card, "state"> } = $props();

  const LOOKS = {
    awake: { tone: "good", icon: "dot", title: "It holds its lease" },
    lapsed: { tone: "bad", icon: "dashed", title: "Its lease ran out without a clean end" },
    dormant: { tone: "neutral", icon: "ring", title: "Nothing is running as this peer" },
  } as const;
</script>

<Pill {...LOOKS[peer.state]}>{sentence(peer.state)}</Pill>
