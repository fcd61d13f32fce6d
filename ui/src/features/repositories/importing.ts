// Imports outlive the screen that started them.
import { chooseFile, chooseFolder } from "$lib/desktop";
import { count } from "$lib/format";
import { task } from "$lib/task.svelte";
import { toast } from "$lib/toasts.svelte";
import { transport } from "$lib/transport";
import { showsSample } from "./sample";

export const gitImport = task("import.git");
export const linesImport = task("import.jsonl");

const doubt = (future: number) =>
  future > 0 ? `, with ${count(future, "date")} in the future` : "";

async function importRepository(path: string) {
  const imported = await gitImport.run({ path });
  if (imported) {
    const { commits, future } = imported;
    toast(
      commits > 0
        ? `Imported ${count(commits, "commit")}${doubt(future)}`
        : "It holds no new commit",
    );
  }
  // A launch that came meanwhile has waited in the home.
  await importLaunched();
}

export async function chooseRepository() {
  const folder = await chooseFolder("Choose a Git repository");
  if (folder) await importRepository(folder);
}

export async function chooseDeeds() {
  const file = await chooseFile("Choose a JSON Lines file of work");
  const imported = file && (await linesImport.run({ file }));
  if (!imported) return;
  const { deeds, future } = imported;
  toast(`Imported ${count(deeds, "piece of work", "pieces of work")}${doubt(future)}`);
}

/** Imports the repository that this launch, or a later one, named on its command line. */
export async function importLaunched() {
  // A real repository never goes into the sample team, so it waits until that is left.
  if ((await showsSample()) || gitImport.busy) return;
  const launch = await transport.takeLaunch();
  if (launch?.repository) await importRepository(launch.repository);
}
