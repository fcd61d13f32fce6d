// What the palette offers for the words that were typed.
import type { Data, Failure } from "$lib/api";
import { contributions, screenLinks, type Card } from "$lib/features";
import { day, fullName } from "$lib/format";
import { inspector } from "$lib/inspector.svelte";
import { href, router } from "$lib/router.svelte";

export interface Choice {
  title: string;
  detail: string;
  open: () => unknown;
}

const PEER_ACTIONS_SHOWN = 6;

const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Whether each typed word begins a word of the label, in any order. */
export function fits(label: string, typed: string) {
  const words = wordsOf(label);
  const starts = wordsOf(typed);
  if (starts.length === 0) return typed === "";
  return starts.every((start) => words.some((word) => word.startsWith(start)));
}

export function screens(typed: string): Choice[] {
  return screenLinks()
    .filter(({ label }) => fits(label, typed))
    .toSorted((a, b) => a.order - b.order)
    .map(({ label, route }) => ({ title: label, detail: "screen", open: () => router.go(route) }));
}

export function actions(typed: string): Choice[] {
  return contributions("commands")
    .filter(({ label, applies }) => fits(label, typed) && (applies?.() ?? true))
    .map(({ label, run }) => ({ title: label, detail: "action", open: run }));
}

export function peerActions(typed: string, peers: Card[]) {
  const choices: Choice[] = [];
  for (const peer of peers) {
    for (const { label, applies, run } of contributions("peerCommands")) {
      const title = label(fullName(peer));
      if (fits(`${title} ${peer.handles[0] ?? ""}`, typed) && (applies?.(peer) ?? true)) {
        choices.push({ title, detail: "action", open: () => run(peer) });
      }
    }
  }
  return choices.slice(0, PEER_ACTIONS_SHOWN);
}

export function ofHit(hit: Data<"search">["hits"][number]): Choice {
  const { kind, peer, verb, text, at, seq } = hit;
  if (kind !== "peer") {
    const detail = `${`${peer.name} ${verb}`.trim()}, ${day(at)}`;
    return { title: text, detail, open: () => (inspector.seq = seq) };
  }
  const detail = text === peer.name ? `peer @${peer.handle}` : `peer, known as ${text}`;
  const title = fullName({ name: peer.name, with: hit.with });
  return { title, detail, open: () => router.go(href("peers", peer.id)) };
}

/** Splits "message herron" into the words that begin an action for a peer, and the name after them. */
export function splitAtName(typed: string) {
  const labels = contributions("peerCommands").map(({ label }) => label(""));
  const words = typed.split(/\s+/);
  for (let count = words.length - 1; count > 0; count--) {
    const action = words.slice(0, count).join(" ");
    if (labels.some((label) => fits(label, action))) {
      return { action, name: words.slice(count).join(" ") };
    }
  }
  return { action: "", name: typed };
}

/** For the peers that a mistyped name comes close to: the action that was typed, then the pages of the rest. */
export function suggestions(failure: Failure | undefined, action: string, peers: Card[]) {
  const typedActions: Choice[] = [];
  const pages: Choice[] = [];
  for (const { id, name, handle } of failure?.details?.suggestions ?? []) {
    // Namesakes differ only in their handles.
    const detail = `did you mean ${handle ? `@${handle}` : "this peer"}?`;
    const card = peers.filter((peer) => peer.id === id);
    const offered = action ? peerActions(action, card) : [];
    typedActions.push(...offered.map((choice) => ({ ...choice, detail })));
    if (offered.length === 0) {
      pages.push({ title: name, detail, open: () => router.go(href("peers", id)) });
    }
  }
  return [...typedActions, ...pages];
}
