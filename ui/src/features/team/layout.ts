// Where each peer stands on the map. The same team always gets the same map, and a peer that is on
// it stays where it is while others come and go.
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { SimulationNodeDatum } from "d3-force";

export const WIDTH = 600;

/** A small team gets a lower map. */
const heightFor = (peers: number) => (peers > 12 ? 760 : 400);

/** A peer with its name is about twice as wide as high, so the forces work on a map half as wide. */
const STRETCH = 2;
const MARGIN = 34;
const ROOM = 29;
const MOST_SPREAD = 1.8;
const TICKS = 300;

/** From the middle of the map. */
export interface Point {
  x: number;
  y: number;
}

/** Two peers that draw each other closer. */
export interface Spring {
  source: string;
  target: string;
  strength: number;
}

interface Node extends SimulationNodeDatum {
  id: string;
}

const within = (value = 0, reach: number) => Math.max(-reach, Math.min(reach, value));

/** One map through all the changes of its team. */
export class StableLayout {
  #places = new Map<string, Point>();
  #height = 0;

  arrange(peers: string[], springs: Spring[]) {
    // It never shrinks, so that the places of those who stay remain on it.
    this.#height = Math.max(this.#height, heightFor(peers.length));
    this.#places = layOut(peers, springs, this.#height, this.#places);
    return { height: this.#height, places: this.#places };
  }
}

/** Places the peers. Those in `before` keep their places. */
function layOut(peers: string[], springs: Spring[], height: number, before: Map<string, Point>) {
  const reach = { x: WIDTH / STRETCH / 2 - MARGIN, y: height / 2 - 1.5 * MARGIN };
  const nodes = peers.map((id): Node => {
    const kept = before.get(id);
    return kept ? { id, fx: kept.x / STRETCH, fy: kept.y } : { id };
  });
  if (peers.some((id) => !before.has(id))) settle(nodes, springs, reach);
  if (!peers.some((id) => before.has(id))) spread(nodes, reach);
  const place = ({ id, x = 0, y = 0 }: Node) => before.get(id) ?? { x: x * STRETCH, y };
  return new Map(nodes.map((node) => [node.id, place(node)]));
}

function settle(nodes: Node[], springs: Spring[], reach: Point) {
  // The fewer there are, the more room each gets.
  const distance = Math.max(2 * ROOM, 260 / Math.sqrt(nodes.length));
  const links = forceLink<Node, Spring>(springs.map((spring) => ({ ...spring })))
    .id((node) => node.id)
    .distance(distance)
    .strength((spring) => spring.strength);
  const simulation = forceSimulation(nodes)
    .force("links", links)
    .force("charge", forceManyBody().strength(-2.4 * distance))
    .force("x", forceX().strength(0.14))
    .force("y", forceY().strength(0.14 * (reach.x / reach.y) ** 2))
    .force("room", forceCollide(ROOM).iterations(2))
    .stop();
  for (let tick = 0; tick < TICKS; tick++) {
    simulation.tick();
    for (const node of nodes) {
      node.x = within(node.x, reach.x);
      node.y = within(node.y, reach.y);
    }
  }
}

/** Centres a new map, and widens it towards its edges. */
function spread(nodes: Node[], reach: Point) {
  for (const axis of ["x", "y"] as const) {
    const values = nodes.map((node) => node[axis] ?? 0);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const factor = Math.min(MOST_SPREAD, (2 * reach[axis]) / (most - least));
    for (const node of nodes) node[axis] = ((node[axis] ?? 0) - (least + most) / 2) * factor;
  }
}
