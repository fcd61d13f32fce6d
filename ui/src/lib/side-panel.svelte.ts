/** The Overview's side panel, which shows one peer's run in full. */
class SidePanel {
  /** The id of the peer that it shows. */
  peer = $state<string>();
  /** The id of a slot in `runSections` that waits to be given the focus. */
  section = $state<string>();

  /** With `section`, the focus goes to that part: to its text field, if it has one. */
  open(peer: string, section?: string) {
    this.peer = peer;
    this.section = section;
  }

  close() {
    this.peer = undefined;
    this.section = undefined;
  }
}

export const sidePanel = new SidePanel();
