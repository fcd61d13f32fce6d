// Adding a feature
//
// 1. Make `features/NAME/index.ts`, and default-export a `Feature`. The shell finds it by itself,
//    knows no feature by name, and only fills the places listed below.
// 2. Read with `query("roster", () => request)`, which stays current, and render it in `<Loaded>`.
//    Pass `asOf: moment.asOf` to follow the time scrubber, and offer writes only if `moment.takesWrites`.
// 3. Write with `task("peer.add")` in a `<FormDialog>`, or with `act(...)` for a single click.
// 4. Build from `$kit`, plain elements and the classes in `styles/`. Show whatever someone else
//    wrote through `<Text>`, and cite events with `<Seq>`. The CSP allows `style:` directives,
//    but no `style="..."` attribute. Svelte warns of `class:` and `{@const}`, and warnings fail CI.
// 5. Test in the real window, with `home.openWindow()` from `tests/support`. To try a change
//    without a Rust build, run `npm run build:ui` and set `WAKELINE_UI=ui/dist`.
import type { Component } from "svelte";
import { may, type Data, type Operation } from "./api";

type NoProps = Record<string, never>;

export type Card = Data<"peer.show">;
export type ReviewItem = Data<"review.list">["items"][number];
export type AttentionItem = Data<"attention">["items"][number];

/** One component in one place. A lower `order` comes first, unless `arrangement` says otherwise. */
export interface Slot<Props extends object = NoProps> {
  id: string;
  order: number;
  component: Component<Props>;
  /** Leaves it out where this operation cannot be asked for, as in a browser. Within one, use `may`. */
  needs?: Operation;
}

export interface PanelSlot<Props extends object = NoProps> extends Slot<Props> {
  column: "main" | "side";
}

export interface Screen {
  /** Such as `/packs/:pack`. Each `:name` reaches the component as a string prop. */
  route: string;
  component: Component<never>;
  /** Lists the screen in the sidebar. `badge` renders a count beside the label. */
  nav?: { id: string; label: string; order: number; badge?: Component };
}

/** An action that Ctrl+K offers. */
export interface Command {
  label: string;
  needs?: Operation;
  applies?: () => boolean;
  run: () => unknown;
}

/** Likewise, once for each of the most active peers. */
export interface PeerCommand {
  label: (name: string) => string;
  needs?: Operation;
  applies?: (peer: Card) => boolean;
  run: (peer: Card) => unknown;
}

export interface Feature {
  screens?: Screen[];
  commands?: Command[];
  peerCommands?: PeerCommand[];
  topBar?: Slot[];
  /** Above every screen, for what concerns the whole window. */
  banners?: Slot[];
  sidebarFoot?: Slot[];
  /** Beside every screen, at its full height. Each renders nothing until it is opened. */
  docks?: Slot[];
  /** Mounted for as long as the window is open, for dialogs and listeners. */
  overlays?: Slot[];
  /** Like peer panels and sidebar links, each is a node in the core's profile catalogue. */
  overviewPanels?: PanelSlot[];
  /** Buttons on a row of "Needs you". Each renders nothing for kinds that are not its own. */
  attentionActions?: Slot<{ item: AttentionItem }>[];
  /** Parts of the Overview's side panel, each a `<RunSection>`, or nothing if it has nothing to say. */
  runSections?: Slot<{ peer: Card }>[];
  /** Buttons under the side panel's heading. */
  runActions?: Slot<{ peer: Card }>[];
  /** Buttons on an item of the review queue, likewise. */
  reviewActions?: Slot<{ item: ReviewItem }>[];
  /** Lines under a peer's name, on its page and in the side panel. */
  cardDetails?: Slot<{ peer: Card }>[];
  /** Small marks beside the claims of a peer's row on the Overview. */
  cardBadges?: Slot<{ peer: Card }>[];
  /** Buttons in the heading of the Peers screen. */
  rosterActions?: Slot[];
  peerActions?: Slot<{ peer: Card }>[];
  peerPanels?: PanelSlot<{ peer: Card }>[];
  /** Buttons under a peer's self-view. */
  selfViewActions?: Slot<{ peer: Card }>[];
  /** Buttons under an event in the inspector. */
  eventActions?: Slot<{ event: Data<"event"> }>[];
  settings?: Slot[];
  /** Shown in place of the Overview until the home holds a peer. */
  firstRun?: Slot[];
}

let features: Feature[] = [];

export function register(found: Feature[]) {
  features = found;
}

/** What all features put in one place. */
export function contributions<Place extends keyof Feature>(place: Place) {
  type Item = NonNullable<Feature[Place]>[number];
  const all = features.flatMap((feature): Item[] => feature[place] ?? []);
  return all.filter((item) => !("needs" in item && item.needs) || may(item.needs));
}

/** The screens that the sidebar lists. */
export function screenLinks() {
  return contributions("screens").flatMap(({ route, nav }) => (nav ? [{ route, ...nav }] : []));
}
