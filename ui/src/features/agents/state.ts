// What a peer is doing, or why it is not, in a few words.
import type { IconName, Tone } from "$kit";
import type { Card } from "$lib/features";

interface Look {
  label: string;
  tone: Tone;
  icon: IconName;
}

export const WAITS: Record<NonNullable<Card["waiting"]>["reason"], Look> = {
  permission: { label: "Needs permission", tone: "warn", icon: "diamond" },
  question: { label: "Asked a question", tone: "warn", icon: "diamond" },
  error: { label: "Hit an error", tone: "bad", icon: "alert" },
  finished: { label: "Finished", tone: "good", icon: "check" },
  interrupted: { label: "Interrupted", tone: "neutral", icon: "pause" },
  new: { label: "Has no task yet", tone: "neutral", icon: "ring" },
};

export function stateOf(peer: Card): Look & { since?: string | null } {
  if (peer.state === "lapsed") {
    return { label: "Crashed", tone: "bad", icon: "cross", since: peer.wake?.endedAt };
  }
  if (peer.state === "dormant") {
    const since = peer.wake?.endedAt ?? peer.lastActiveAt;
    return { label: "Not running", tone: "neutral", icon: "ring", since };
  }
  if (peer.waiting) return { ...WAITS[peer.waiting.reason], since: peer.waiting.since };
  if (peer.activity === "working") {
    const since = peer.doing?.since ?? peer.activitySince;
    return { label: peer.doing?.text ?? "Working", tone: "info", icon: "play", since };
  }
  if (peer.activity === "waiting") {
    return { label: "Waiting for you", tone: "warn", icon: "pause", since: peer.activitySince };
  }
  if (peer.activityClaim) {
    return { label: "Silent", tone: "warn", icon: "clock", since: peer.activityClaim.observedAt };
  }
  // No hook reports on it, so all that is known is that it runs.
  return { label: "Running", tone: "neutral", icon: "dot", since: peer.wake?.beganAt };
}
