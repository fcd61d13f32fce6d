import { SvelteMap } from "svelte/reactivity";
import type { Data } from "$lib/api";
import { moment } from "$lib/moment.svelte";
import { query } from "$lib/query.svelte";

export type Persona = NonNullable<Data<"persona.show">["persona"]>;

/** The token of each wake that this window began. It is kept nowhere else. */
export const tokens = new SvelteMap<number, string>();

/** A persona is shown only as it is now, because its repository has no past moment to go to. */
export function personaOf(peer: () => string, limit = 0) {
  return query("persona.show", () => (moment.live ? { peer: peer(), limit } : null));
}

export function shortHash(commit: string) {
  return commit.slice(0, 12);
}
