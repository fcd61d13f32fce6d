// What the UI asks of the desktop itself: native dialogs, the clipboard and notifications.
import { asFailure } from "./api";
import { harmless } from "./format";
import { toast } from "./toasts.svelte";
import { transport } from "./transport";

/** Each chooser resolves to a path, or to null if the user backs out. */
export function chooseFolder(title: string) {
  return transport.chooseFolder(title);
}

export function chooseFile(title: string) {
  return transport.chooseFile(title);
}

export function chooseSavePath(title: string, defaultPath: string) {
  return transport.chooseSavePath(title, defaultPath);
}

export function copy(text: string, done = "Copied") {
  return navigator.clipboard.writeText(text).then(
    () => toast(done),
    (thrown) => toast(asFailure(thrown)),
  );
}

let hasMissedNotifier = false;

/** A desktop that shows none is reported once, and is still tried, as its notifier may start later. */
export function notify(text: string) {
  transport.notify(harmless(text).replace(/\s+/g, " ")).catch((thrown) => {
    if (hasMissedNotifier) return;
    hasMissedNotifier = true;
    toast({ ...asFailure(thrown), hint: "The window's title still counts what needs you." });
  });
}
