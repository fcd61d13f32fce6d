// The desktop's transport. `src-tauri/src/commands.rs` is its other end.
import { Channel, invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import { open, save } from "@tauri-apps/plugin-dialog";
import type { CallOptions, Progress, Transport } from "./types";

/** The operations that have a Tauri command of their own. */
const COMMANDS: Partial<Record<string, string>> = {
  "persona.wake": "prepare_persona_code_channel_wake",
  "persona.run": "run_persona_code_channel_fact_task",
};

async function call(operation: string, request: unknown, options: CallOptions) {
  const { token, onProgress, signal } = options;
  const command = COMMANDS[operation] ?? "call";
  if (!onProgress && !signal) return invoke(command, { operation, request, token });

  // The channel's id also names the call for `cancel`.
  const progress = new Channel<Progress>(onProgress);
  const cancel = () => void invoke("cancel", { id: progress.id });
  signal?.addEventListener("abort", cancel);
  try {
    return await invoke(command, { operation, request, token, progress });
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}

export { isTauri as isDesktop } from "@tauri-apps/api/core";

export const tauri: Transport = {
  open: async () => true,
  allows: () => true,
  call,
  async onChange(listener) {
    await listen("changed", listener);
  },
  async onLaunch(listener) {
    await listen("launched", listener);
  },
  takeLaunch: () => invoke("take_launch"),
  permissionRequests: () => invoke("permission_requests"),
  answerPermission: (id, answer) => invoke("answer_permission", { id, answer }),
  serve: (wish) => invoke("serve", { wish }),
  showsSample: () => invoke("sample"),
  async showSample(wanted) {
    await invoke("sample", { wanted });
  },
  showCount: (count) => invoke("show_count", { count }),
  notify: (text) => invoke("notify", { text }),
  chooseFolder: (title) => open({ title, directory: true }),
  chooseFile: (title) => open({ title }),
  chooseSavePath: (title, defaultPath) => save({ title, defaultPath }),
};
