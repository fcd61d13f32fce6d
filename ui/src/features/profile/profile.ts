import type { Data } from "$lib/api";
import { sentence } from "$lib/format";

export type ProfileView = Data<"profile.show">;
export type Catalogue = Data<"profile.catalogue">;

export const SCREENS = {
  sidebar: "Sidebar",
  overview: "Overview",
  peer: "Every peer's page",
} as const;

/** The nodes of one screen, each with its part's key. */
export function partsOf<Node extends { id: string }>(screen: string, nodes: Node[]) {
  const own = nodes.filter(({ id }) => id.startsWith(`${screen}.`));
  return own.map((node) => ({ ...node, key: node.id.slice(screen.length + 1) }));
}

/** A cohort, as people call it. */
export function layoutName(cohort: string) {
  return `${cohort === "standard" ? "Default" : sentence(cohort)} layout`;
}
