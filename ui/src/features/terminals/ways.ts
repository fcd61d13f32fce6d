// The operator's ways to an agent.
import { copy } from "$lib/desktop";
import { act } from "$lib/task.svelte";
import { toast } from "$lib/toasts.svelte";

export async function goToTerminal(peer: string) {
  const attach = (await act("terminal", { peer }))?.attach;
  if (!attach) return;
  toast("No terminal is attached to its tmux.", {
    label: "Copy the command that attaches one",
    run: () => copy(attach),
  });
}

export function copyResumeCommand(command: string) {
  return copy(command, "Copied. Paste it into a terminal to resume the conversation.");
}
