import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Home } from "./home.ts";

const DEFAULT_PACK = new URL(
  "../../src-tauri/crates/packs/builtin/default_general_v1.json",
  import.meta.url,
);

/** Writes an unratified copy of the default pack as `audit_v1`. Returns its `--packs` flag. */
export function draftPack(
  home: Home,
  change: (pack: any) => unknown = () => {},
  folder = "drafts",
) {
  const pack = JSON.parse(readFileSync(DEFAULT_PACK, "utf8"));
  Object.assign(pack, { pack_id: "audit_v1", mastery_report_sha256: "" });
  change(pack);
  return ["--packs", dirname(home.file(`${folder}/audit_v1.json`, JSON.stringify(pack, null, 2)))];
}

/** A wake of `heron` with four sourced claims and one on its word alone. Returns its end. */
export async function workedWake(home: Home, ...wakeFlags: string[]) {
  const { token } = await home.ok(["wake", "heron", ...wakeFlags]);
  const sourced = ["--source", `file:${home.file("report.txt", "212 passed")}`];
  for (const source of [sourced, sourced, sourced, sourced, []]) {
    await home.ok(["claim", "add", "It passes", "--ttl", "1h", "--next", "Look", ...source], {
      token,
    });
  }
  return home.receipt(["sleep"], { token });
}
