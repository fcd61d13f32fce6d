import type { IconName, Tone } from "$kit";
import type { Card } from "$lib/features";

export type Claim = Card["claims"][number];

export const isRedacted = (claim: Claim) => claim.text === "private-study:redacted";

export const wasNotReached = (claim: Claim) => claim.reason === "its source was not read in time";

export const isOwnWord = (claim: Claim) => claim.sourceAuthority === "peer-word";

export const isCheck = (claim: Claim) => claim.sourceAuthority.startsWith("check:");

/** The state of a claim whose source spoke against it. */
export function failure(claim: Claim) {
  if (claim.aspect === "merge") return "Conflict";
  return isCheck(claim) ? "Failing" : "Not true";
}

/** The source in a few words. A path keeps only its last part. */
export function shortSource(claim: Claim) {
  if (isRedacted(claim)) return "source withheld";
  if (isOwnWord(claim)) return "only its own word";
  if (claim.sourceAuthority.startsWith("lease:")) return "lease";
  if (claim.aspect === "overlap") return "git";
  return claim.sourceAuthority.replace(/^([\w-]+):([^#]*[\\/])?/, "$1 ");
}

/** A claim in a word or two, for a row. Its words say its state, so that no colour has to. */
export function inBrief(claim: Claim): { label: string; tone: Tone; icon?: IconName } {
  const subject = isRedacted(claim) ? "Private claim" : claim.text;
  if (claim.refuted) {
    const label = claim.aspect === "merge" ? "Conflicts" : subject;
    return { label: claim.aspect ? label : `Not so: ${label}`, tone: "bad", icon: "cross" };
  }
  if (claim.state !== "fresh") {
    const state = claim.state === "stale" ? "Stale" : "Unverified";
    const label = `${state}: ${claim.aspect === "merge" ? "merge" : subject}`;
    return claim.state === "stale" && !claim.aspect
      ? { label, tone: "warn", icon: "clock" }
      : { label, tone: "unsure" };
  }
  if (claim.aspect === "overlap") {
    const label = subject.replace(/^Overlaps with (.+?) in .*/s, "Overlaps $1");
    return { label, tone: "warn", icon: "alert" };
  }
  // A tick is for what Wakeline found, and not for what a peer says.
  if (!claim.aspect) return { label: subject, tone: "neutral" };
  return { label: claim.aspect === "merge" ? "Merges" : subject, tone: "good", icon: "check" };
}

/** What Wakeline says of a branch calls for action only when something is wrong with it. */
export const callsForAction = (claim: Claim) =>
  !claim.aspect || claim.refuted || claim.aspect === "overlap" || claim.state === "unverified";
