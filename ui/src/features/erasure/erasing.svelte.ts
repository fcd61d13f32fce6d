import type { Data } from "$lib/api";

export type Report = Data<"peer.erase">;

export type Target =
  | { operation: "peer.erase"; request: { peer: string } }
  | { operation: "operator.erase"; request: { operator: string } }
  | { operation: "event.erase"; request: { seqs: number[] } };

/** What the dialog is about. It is held here because the page that asked goes with its subject. */
class Erasing {
  target = $state.raw<Target>();

  peer(peer: string) {
    this.target = { operation: "peer.erase", request: { peer } };
  }

  operator(operator: string) {
    this.target = { operation: "operator.erase", request: { operator } };
  }

  events(seqs: number[]) {
    this.target = { operation: "event.erase", request: { seqs } };
  }
}

export const erasing = new Erasing();
