// An import outlives the screen that started it.
import { count } from "$lib/format";
import { task } from "$lib/task.svelte";
import { toast } from "$lib/toasts.svelte";

export const sessionsImport = task("import.sessions");

export async function importSessions(request: { noText?: boolean } = {}) {
  const imported = await sessionsImport.run(request);
  if (!imported) return;
  let told = imported.logs > 0 ? "The logs hold nothing new" : "No agent has logs here";
  if (imported.sessions > 0) told = `Read ${count(imported.sessions, "session")}`;
  if (imported.keepsText) told += ". Excerpts of prompts and answers are kept; see Settings.";
  toast(told);
}
