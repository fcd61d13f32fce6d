/** The operator's own layout of the sidebar and the Overview, by slot id. */
export const arrangement = $state({
  /** These come first, in this order. The rest follow by their own `order`. */
  first: [] as string[],
  /** These are folded away, one click from view. */
  collapsed: [] as string[],
});

export function arranged<T extends { id: string; order: number }>(slots: T[]) {
  const { first } = arrangement;
  const rank = ({ id }: T) => (first.includes(id) ? first.indexOf(id) : first.length);
  return slots.toSorted((a, b) => rank(a) - rank(b) || a.order - b.order);
}

export function isCollapsed({ id }: { id: string }) {
  return arrangement.collapsed.includes(id);
}
