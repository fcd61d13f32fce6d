<script lang="ts">
  import { Pill } from "$kit";
  import type { Card } from "$lib/features";

  interface Props {
    peer: Pick<Card, "state">;
    /** The state is that of one run, which ends, where a peer only pauses. */
    ofRun?: boolean;
  }

  let { peer, ofRun = false }: Props = $props();

  const LOOKS = {
    awake: { label: "Running", tone: "good", icon: "dot" },
    lapsed: {
      label: "Crashed",
      tone: "bad",
      icon: "dashed",
      title: "It died or stopped answering",
    },
    dormant: { label: "Not running", tone: "neutral", icon: "ring" },
  } as const;

  const { label, ...look } = $derived(LOOKS[peer.state]);
</script>

<Pill {...look}>{ofRun && peer.state === "dormant" ? "Ended" : label}</Pill>
