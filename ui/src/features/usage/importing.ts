// An import outlives the screen that started it.
import { count } from "$lib/format";
import { task } from "$lib/task.svelte";
import { toast } from "$lib/toasts.svelte";

export const sessionsImport = task("import.sessions");

export async function importSessions() {
  const imported = await sessionsImport.run({});
  if (!imported) return;
  if (imported.sessions > 0) toast(`Read ${count(imported.sessions, "session")}`);
  else toast(imported.logs > 0 ? "The logs hold nothing new" : "No agent has logs here");
}
