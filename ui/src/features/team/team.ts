// The team's receipt, arranged and put into words.
import type { Data } from "$lib/api";
import { peerColour, SERIES, seriesColour } from "$lib/colours";
import { count, fullName } from "$lib/format";

export type Team = Data<"team">;
export type Teammate = Team["peers"][number];
export type Edge = Team["edges"][number];
export type Tie = Edge["ties"][number];
export type Axis = NonNullable<Team["axis"]>;

/** Peers that commit under one address, or all those that share theirs with nobody. */
export interface Crew {
  group?: Team["groups"][number];
  members: Teammate[];
}

/** An edge with its two peers. */
export interface Pair {
  key: string;
  from: Teammate;
  to: Teammate;
  edge: Edge;
}

export function crews({ peers, groups }: Team): Crew[] {
  const shared = groups.filter((group) => group.peers > 1);
  const all: Crew[] = shared.map((group) => ({
    group,
    members: peers.filter((peer) => peer.address === group.address),
  }));
  const members = peers.filter((peer) => !shared.some(({ address }) => address === peer.address));
  return members.length > 0 ? [...all, { members }] : all;
}

export function crewName({ group }: Crew) {
  return group ? `With ${group.owner ?? group.address}` : "On their own";
}

/** Each peer has its crew's colour, or its own where the team has no crews. */
export function colours(crews: Crew[]) {
  const hasCrews = crews.some(({ group }) => group);
  const colourOf = new Map<string, string>();
  for (const [index, { group, members }] of crews.entries()) {
    const shared = seriesColour(group ? index : SERIES);
    for (const { id } of members) colourOf.set(id, hasCrews ? shared : peerColour(id));
  }
  return colourOf;
}

export function pairs({ peers, edges }: Team): Pair[] {
  const byId = new Map(peers.map((peer) => [peer.id, peer]));
  return edges.flatMap((edge) => {
    const from = byId.get(edge.from);
    const to = byId.get(edge.to);
    return from && to ? [{ key: [from.id, to.id].sort().join("+"), from, to, edge }] : [];
  });
}

export function involves({ from, to }: Pair, peer: string | undefined) {
  return from.id === peer || to.id === peer;
}

/** The first `each` pairs of every peer. They are its closest, since pairs come in that order. */
export function closest(all: Pair[], each: number) {
  const seen = new Map<string, number>();
  return all.filter(({ from, to }) => {
    const ranks = [from.id, to.id].map((id) => seen.get(id) ?? 0);
    for (const id of [from.id, to.id]) seen.set(id, (seen.get(id) ?? 0) + 1);
    return Math.min(...ranks) < each;
  });
}

const TIE_NOUNS: Record<Tie["kind"], string> = {
  handovers: "handover",
  commitments: "commitment",
  messages: "message",
  names: "proposed name",
  commits: "shared commit",
  files: "shared file",
};

export function tieInWords(tie: Tie) {
  return count(tie.count, TIE_NOUNS[tie.kind]);
}

export function pairInWords({ from, to, edge }: Pair) {
  return `${fullName(from)} and ${fullName(to)}: ${edge.ties.map(tieInWords).join(", ")}`;
}
