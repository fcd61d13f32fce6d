// The transport of a page that `wakeline serve` gave to a browser.
import { followServer } from "./changes";
import { ask, resume, session } from "./session.svelte";
import type { CallOptions, Transport } from "./types";

async function call(operation: string, request: unknown, { token, signal }: CallOptions) {
  const headers: Record<string, string> = { "Content-Type": "application/json" };
  if (token) headers["Wakeline-Token"] = token;
  const body = JSON.stringify(request);
  return (await ask(`/api/${operation}`, { method: "POST", headers, body, signal })).json();
}

const desktopOnly = () =>
  Promise.reject({ code: "denied", message: "this is done in the desktop app, on the server" });

export const browser: Transport = {
  open: resume,
  allows: (operation) => session.holder?.operations.includes(operation) ?? false,
  call,
  onChange: async (listener) => followServer(listener),
  onLaunch: async () => {},
  takeLaunch: async () => null,
  async permissionRequests() {
    return session.holder?.scope === "operator" ? (await ask("/permissions")).json() : [];
  },
  async answerPermission(id, answer) {
    await ask(`/permissions/${id}`, { method: "POST", body: JSON.stringify(answer) });
  },
  serve: desktopOnly,
  showsSample: async () => false,
  showSample: desktopOnly,
  async showCount(count) {
    document.title = count > 0 ? `(${count}) Wakeline` : "Wakeline";
  },
  async notify(text) {
    // The tag makes one notification of the same news in several tabs.
    if (globalThis.Notification?.permission === "granted") {
      new Notification("Wakeline", { body: text, tag: text }).onclick = () => window.focus();
    }
  },
  chooseFolder: desktopOnly,
  chooseFile: desktopOnly,
  chooseSavePath: desktopOnly,
};
