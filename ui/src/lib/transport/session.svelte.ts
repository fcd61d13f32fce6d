// A browser's session with `wakeline serve`. `crates/server/src/sessions.rs` is its other end.

/** The half of the session that is not its cookie. */
const PROOF = "session";
const UNAUTHORIZED = 401;

interface Holder {
  /** The key's name. */
  name: string;
  scope: "operator" | "viewer";
  /** What the key may ask for. */
  operations: string[];
}

class Session {
  holder = $state.raw<Holder>();
  /** False while the server cannot be heard, so that what is on screen may be out of date. */
  isConnected = $state(true);
}

export const session = new Session();

/** Resolves to a response that succeeded. Otherwise it rejects with a `Failure`. */
export async function ask(path: string, options: RequestInit = {}) {
  const headers = { "Wakeline-Session": localStorage.getItem(PROOF) ?? "", ...options.headers };
  let response;
  try {
    response = await fetch(path, { ...options, headers });
  } catch {
    if (options.signal?.aborted) throw { code: "cancelled", message: "cancelled" };
    throw { code: "unavailable", message: "the server did not answer" };
  }
  if (response.ok) return response;
  // The key was revoked, or the server has started again. Nothing of the team stays on the page.
  if (response.status === UNAUTHORIZED && session.holder) location.reload();
  const refusal = await response.json().catch(() => null);
  throw (
    refusal?.error ?? { code: "unavailable", message: `the server answered ${response.status}` }
  );
}

/** Whether this browser is signed in. */
export async function resume() {
  if (localStorage.getItem(PROOF) === null) return false;
  try {
    session.holder = await (await ask("/session")).json();
    return true;
  } catch {
    return false;
  }
}

export async function signIn(key: string) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(key.trim())}` };
  const { proof } = await (await ask("/session", { method: "POST", headers })).json();
  localStorage.setItem(PROOF, proof);
  location.reload();
}

export async function signOut() {
  const ended = ask("/session", { method: "DELETE" });
  // Without this half the session is of no use, even if the server cannot be told.
  localStorage.removeItem(PROOF);
  await Promise.allSettled([ended]);
  location.reload();
}
