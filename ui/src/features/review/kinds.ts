import type { ReviewItem } from "$lib/features";

export const SECTIONS: Record<ReviewItem["kind"], { title: string; note: string }> = {
  loss: { title: "Losses", note: "the trail supports these, and the peer no longer holds them" },
  unclassified: {
    title: "Unclassified",
    note: "new or contrary beliefs that came with no evidence",
  },
  probe: { title: "Probe signals", note: "a reason to look, and no finding about the peer" },
  name: { title: "Proposed names", note: "each waits for the peer's answer" },
  credit: { title: "Uncertain credit", note: "commits that may be a peer's work" },
  link: { title: "Likely the same peer", note: "a link changes views only, and can be undone" },
};
