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
