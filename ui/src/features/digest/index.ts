import type { Feature } from "$lib/features";
import { router } from "$lib/router.svelte";

import DigestScreen from "./DigestScreen.svelte";
import Presence from "./Presence.svelte";
import SinceYouLeft from "./SinceYouLeft.svelte";

export default {
  screens: [{ route: "/digest", component: DigestScreen }],
  overviewPanels: [{ id: "digest", column: "main", order: 1, component: SinceYouLeft }],
  overlays: [{ id: "presence", order: 0, component: Presence }],
  commands: [
    {
      label: "Read the digest: what happened since you left",
      run: () => router.go("/digest"),
    },
  ],
} satisfies Feature;
