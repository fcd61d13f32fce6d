import { beforeEach, expect, test } from "vitest";
import { arranged, arrangement } from "./arrangement.svelte";

const SLOTS = [
  { id: "drift", order: 3 },
  { id: "claims", order: 1 },
  { id: "wakes", order: 2 },
];

const ids = (peer?: string) => arranged("peer", SLOTS, peer).map(({ slot }) => slot.id);

beforeEach(() => {
  arrangement.layout = [];
  arrangement.peerLayouts = {};
});

test("with no layout, slots keep their own order", () => {
  expect(ids()).toEqual(["claims", "wakes", "drift"]);
});

test("a slot that the screen's layout does not know comes last, expanded", () => {
  arrangement.layout = [
    { id: "overview.wakes", title: "Wakes", collapsed: true },
    { id: "peer.drift", title: "Drift", collapsed: true },
  ];
  expect(arranged("peer", SLOTS)).toMatchObject([
    { node: "peer.drift", title: "Drift", collapsed: true },
    { node: "peer.claims", collapsed: false },
    { node: "peer.wakes", collapsed: false },
  ]);
});

test("a peer's own layout applies to its page alone", () => {
  arrangement.peerLayouts = { heron: [{ id: "peer.wakes", title: "Wakes", collapsed: false }] };
  expect(ids("heron")).toEqual(["wakes", "claims", "drift"]);
  expect(ids("quill")).toEqual(["claims", "wakes", "drift"]);
});
