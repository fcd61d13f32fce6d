import { may, type Request } from "./api";
import { inspector } from "./inspector.svelte";

/** What the changes dialog shows. It opens over any screen. */
class Changes {
  shown = $state.raw<Request<"changes">>();

  /** What a peer's branch has that its base branch lacks. */
  ofBranch(peer: string) {
    this.shown = { peer };
  }

  /** One commit, by the event that put it on the trail. */
  ofCommit(seq: number) {
    this.shown = { commit: seq };
  }
}

/** Shows a commit as its changes, where those may be seen, and any other event in the inspector. */
export function openEvent({ seq, kind }: { seq: number; kind: string }) {
  if (kind === "deed.committed" && may("changes")) changes.ofCommit(seq);
  else inspector.seq = seq;
}

export const changes = new Changes();
