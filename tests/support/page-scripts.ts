// What `Window` runs inside the page, as function bodies.

// Each panel reads by itself. Replies held back at random fail a test that relies on their order.
const LAG_MS = Number(process.env.WAKELINE_TEST_LAG_MS ?? 0);

// Tauri sends each call as a fetch. A reload, as for the sample team, needs this again.
export const WATCH_CALLS = `if (!window.calls) {
  const { fetch } = window;
  const lag = () => ${LAG_MS} && new Promise((done) => setTimeout(done, Math.random() * ${LAG_MS}));
  window.calls = { sent: 0, answered: 0 };
  window.fetch = (...args) => {
    calls.sent++;
    return fetch(...args).finally(lag).finally(() => calls.answered++);
  };
}`;

// Finds a usable control by its text or label, in the top dialog if one is open.
export const FIND_CONTROL = `
  const [name, within, kinds] = arguments;
  const scopes = within ? document.querySelectorAll(within)
    : [[...document.querySelectorAll("dialog[open]")].at(-1) ?? document];
  const controls = [...scopes].flatMap((scope) => [...scope.querySelectorAll(kinds)])
    .filter((control) => !control.disabled && control.getClientRects().length > 0);
  const nameOf = (control) =>
    (control.getAttribute("aria-label") ?? (control.labels?.[0] ?? control).innerText).trim();
  const found = controls.find((control) => nameOf(control) === name)
    ?? controls.find((control) => nameOf(control).includes(name));
  if (!found) return null;
  // A panel that is still loading would move the control from under the pointer.
  found.scrollIntoView({ block: "center" });
  const place = () => JSON.stringify(found.getBoundingClientRect());
  const before = place();
  await new Promise((done) => setTimeout(done, 40));
  return place() === before && !document.querySelector(".loading") ? found : null;`;

// A late answer can still move a control. The click that misses it then does nothing.
export const GUARD_CLICK = `
  const [control] = arguments;
  window.guard?.abort();
  window.guard = new AbortController();
  addEventListener("click", (event) => {
    if (control.contains(event.target)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    guard.missed = true;
  }, { capture: true, once: true, signal: guard.signal });`;

export const CLICK_MISSED = "window.guard?.abort(); return window.guard?.missed";
