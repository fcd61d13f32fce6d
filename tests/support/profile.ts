import { framed, hex, u64 } from "../review/independent-verifier.ts";
import type { Home } from "./home.ts";

/** The parts of one screen in a receipt's layout, with collapsed ones in brackets. */
export function parts(layout: { id: string; collapsed: boolean }[], screen: string) {
  return layout
    .filter(({ id }) => id.startsWith(`${screen}.`))
    .map(({ id, collapsed }) => (collapsed ? `[${id.split(".")[1]}]` : id.split(".")[1]));
}

/** The present operator vetoes a name, which earns a flag. Returns the veto's seq. */
export async function vetoAName(home: Home, peer: string) {
  const { token } = await home.ok(["wake", peer]);
  const { round } = await home.ok(["name", "sketch", peer, "Quill", "--reason", "Apt"]);
  await home.ok(["name", "assent", String(round)], { token });
  await home.ok(["sleep"], { token });
  return (await home.receipt(["name", "veto", String(round), "--reason", "Taken"])).head.seq;
}

/** Appends a profile as a build with catalogue 0 would have recorded it. This build has no such catalogue. */
export async function recordUnderEarlierCatalogue(home: Home) {
  const { operators } = await home.ok(["operator", "list"]);
  const { id } = operators.find(({ present }: { present: boolean }) => present);
  const node = (id: string, collapsed = false) => ({ id, title: id, collapsed, because: null });
  const profile = {
    catalogueVersion: 0,
    cohort: "night-shift",
    cohortFlags: ["reads-logs"],
    flags: [{ flag: "reads-logs", held: true, basis: "declared", evidence: [2], expiresAt: null }],
    preferences: [],
    layout: [
      ...["trail", "retired-screen", "overview", "settings", "packs", "names"].map((part) =>
        node(`sidebar.${part}`),
      ),
      node("sidebar.peers", true),
      node("sidebar.review", true),
    ],
    peerLayouts: {},
  };
  const { head } = await home.receipt(["status"]);
  const [seq, kind, salt] = [head.seq + 1, "profile.resolved", "5a".repeat(16)];
  const at = new Date().toISOString().replace(".000", "");
  const texts = [id, id, "shared", at, at, JSON.stringify({ catalogue: 0, on: "window-opened" })];
  const body = JSON.stringify(profile);
  const digest = framed("wakeline.body/v1", hex(salt), body);
  const link = [hex(head.hash), u64(seq), kind, u64(1), ...texts, hex(digest)];
  const hash = framed("wakeline.event/v1", ...link);
  home.sql(`INSERT INTO events VALUES
      (${seq}, '${kind}', 1, '${texts.join("', '")}', x'${digest}', x'${salt}', '${body}', x'${hash}');
    UPDATE state SET head_seq = ${seq}, head_hash = x'${hash}', recorded_at = ${Date.parse(at)}`);
  await home.ok(["rebuild"]);
  await home.ok(["verify"]);
  return { seq, at, profile };
}
