import { SvelteURLSearchParams } from "svelte/reactivity";

/** The route is the URL's hash, so plain links and the history keys work. */
class Router {
  #hash = $state(location.hash);
  readonly path = $derived(this.#hash.slice(1).split("?")[0] || "/");
  readonly #search = $derived(this.#hash.split("?")[1]);

  constructor() {
    addEventListener("hashchange", () => (this.#hash = location.hash));
  }

  /** A value from the route's query string, such as `peer` in `/trail?peer=heron`. */
  param(name: string) {
    return new URLSearchParams(this.#search).get(name) ?? undefined;
  }

  /** Takes a route or an `href`. */
  go(route: string) {
    location.hash = route;
  }
}

export const router = new Router();

/** `href("peers", id)` is the link to `/peers/:peer`. */
export function href(...parts: (string | number)[]) {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

/** `filtered("trail", { peer })` is the link to a screen with a query string, for `param` to read. */
export function filtered(screen: string, filter: Record<string, string | undefined>) {
  const set = Object.entries(filter).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `${href(screen)}?${new SvelteURLSearchParams(set)}`;
}

/** The values of a pattern's `:names` in `path`, or null if it does not match. */
export function match(pattern: string, path: string): Record<string, string> | null {
  const found = new RegExp(`^${pattern.replace(/:(\w+)/g, "(?<$1>[^/]+)")}$`).exec(path);
  if (!found) return null;
  const values = Object.entries(found.groups ?? {});
  try {
    return Object.fromEntries(values.map(([name, value]) => [name, decodeURIComponent(value)]));
  } catch {
    // A stray `%` names no page.
    return null;
  }
}
