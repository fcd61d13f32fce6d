import type { Feature } from "$lib/features";
import Connection from "./Connection.svelte";
import EmptyServer from "./EmptyServer.svelte";
import ServeSettings from "./ServeSettings.svelte";
import SessionSettings from "./SessionSettings.svelte";

export default {
  banners: [{ id: "connection", order: 0, component: Connection }],
  firstRun: [{ id: "empty-server", order: 0, component: EmptyServer }],
  settings: [
    { id: "session", order: 0, component: SessionSettings },
    { id: "serve", order: 42, component: ServeSettings, needs: "access.list" },
  ],
} satisfies Feature;
