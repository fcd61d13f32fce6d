import { asFailure, call, type Failure } from "$lib/api";
import { refresh } from "$lib/query.svelte";
import { Setting } from "$lib/setting.svelte";
import { movesSidebar, sidebarOf } from "./moves";
import type { ProfileView } from "./profile";

/** The operator and the sidebar that they last turned down. */
const declined = new Setting<string>("sidebar-declined", "");

const offerKey = ({ operator, layout }: ProfileView) => `${operator}: ${sidebarOf(layout)}`;

/** As the window opens, it takes up the operator's present layout. If that would move the sidebar, it asks. */
class Opening {
  isSettled = $state(false);
  error = $state.raw<Failure>();
  /** The layout that waits for the operator's answer. */
  offer = $state.raw<ProfileView>();

  async begin() {
    this.error = this.offer = undefined;
    try {
      const present = await call("profile.show", {});
      const followed = await call("profile.replay", {});
      if (!movesSidebar(followed.data.layout, present.data.layout)) await call("profile.open", {});
      else if (declined.value !== offerKey(present.data)) this.offer = present.data;
    } catch (thrown) {
      this.error = asFailure(thrown);
    }
    this.isSettled = true;
    refresh();
  }

  decline() {
    if (this.offer) declined.value = offerKey(this.offer);
    this.offer = undefined;
  }
}

export const opening = new Opening();
