import type { Request } from "./api";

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

export const changes = new Changes();
