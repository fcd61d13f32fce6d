import type { Feature } from "$lib/features";
import Dock from "./Dock.svelte";
import LastSaid from "./LastSaid.svelte";
import Plan from "./Plan.svelte";
import Task from "./Task.svelte";

export default {
  docks: [{ id: "side-panel", order: 10, component: Dock }],
  runSections: [
    { id: "task", order: 10, component: Task },
    { id: "plan", order: 30, component: Plan },
    { id: "said", order: 40, component: LastSaid },
  ],
} satisfies Feature;
