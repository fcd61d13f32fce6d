import type { Data } from "./api";

export type Layout = Data<"profile.replay">["layout"];
export type ArrangedScreen = "sidebar" | "overview" | "peer";

/** The layout that the window follows. With none, slots keep their own `order`. */
class Arrangement {
  layout = $state.raw<Layout>([]);
  /** For the pages of peers that have one of their own. */
  peerLayouts = $state.raw<Partial<Record<string, Layout>>>({});
}

export const arrangement = new Arrangement();

export function inOrder<T extends { order: number }>(slots: T[]) {
  return slots.toSorted((a, b) => a.order - b.order);
}

/** A screen's slots as the layout has them. One that it does not know comes last, expanded. */
export function arranged<T extends { id: string; order: number }>(
  screen: ArrangedScreen,
  slots: T[],
  peer = "",
) {
  const layout = arrangement.peerLayouts[peer] ?? arrangement.layout;
  const placed = inOrder(slots).map((slot) => {
    const node = `${screen}.${slot.id}`;
    const found = layout.find(({ id }) => id === node);
    const rank = found ? layout.indexOf(found) : layout.length;
    return { slot, node, rank, title: found?.title, collapsed: found?.collapsed ?? false };
  });
  return placed.sort((a, b) => a.rank - b.rank);
}
