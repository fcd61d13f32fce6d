// What the UI asks of the desktop itself: native dialogs, the clipboard and notifications.
import { invoke } from "@tauri-apps/api/core";
import { open, save } from "@tauri-apps/plugin-dialog";
import { asFailure } from "./api";
import { harmless } from "./format";
import { toast } from "./toasts.svelte";

/** Each chooser resolves to a path, or to null if the user backs out. */
export function chooseFolder(title: string) {
  return open({ title, directory: true });
}

export function chooseFile(title: string) {
  return open({ title });
}

export function chooseSavePath(title: string, defaultPath: string) {
  return save({ title, defaultPath });
}

export function copy(text: string) {
  return navigator.clipboard.writeText(text).then(
    () => toast("Copied"),
    (thrown) => toast(asFailure(thrown)),
  );
}

export function notify(text: string) {
  invoke("notify", { text: harmless(text) }).catch((thrown) => toast(asFailure(thrown)));
}
