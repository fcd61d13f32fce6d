import { expect, test } from "vitest";
import { movesSidebar } from "./moves";

/** A folded part is in brackets. */
const layout = (ids: string) =>
  ids.split(" ").map((id) => ({
    id: id.replace(/[[\]]/g, ""),
    title: id,
    collapsed: id.startsWith("["),
    because: null,
  }));

test.for([
  ["sidebar.b sidebar.a peer.c", true],
  ["sidebar.a [sidebar.b] peer.c", true],
  ["sidebar.a sidebar.new sidebar.b peer.c", false],
  ["[peer.c] sidebar.a sidebar.b", false],
] as const)("whether %s moves the sidebar", ([next, moves]) => {
  expect(movesSidebar(layout("sidebar.a sidebar.b peer.c"), layout(next))).toBe(moves);
});
