import type { Feature } from "$lib/features";
import Checkpoints from "./Checkpoints.svelte";
import NewPersona from "./NewPersona.svelte";
import PersonaActions from "./PersonaActions.svelte";

export default {
  rosterActions: [{ id: "new-persona", order: 10, component: NewPersona, needs: "persona.wake" }],
  selfViewActions: [{ id: "persona", order: 90, component: PersonaActions, needs: "persona.wake" }],
  peerPanels: [{ id: "checkpoints", column: "main", order: 5, component: Checkpoints }],
} satisfies Feature;
