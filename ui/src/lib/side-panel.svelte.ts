/** The Overview's side panel, which shows one peer's run in full. */
class SidePanel {
  /** The id of the peer that it shows. */
  peer = $state<string>();
  /** While the panel has yet to take the focus, the ids of the slots in `runSections` that it is for. */
  sections = $state.raw<string[]>();

  /** The focus goes to the first text field in `sections`, or else to the panel. */
  open(peer: string, ...sections: string[]) {
    this.peer = peer;
    this.sections = sections;
  }

  close() {
    this.peer = undefined;
    this.sections = undefined;
  }
}

export const sidePanel = new SidePanel();
