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

/** A wake of `heron` with four claims that their source bears out, and one that its source cannot. Returns its end. */
export async function workedWake(home: Home, ...wakeFlags: string[]) {
  const { token } = await home.ok(["wake", "heron", ...wakeFlags]);
  const claim = (text: string, source: string) =>
    home.ok(["claim", "add", text, "--ttl", "1h", "--next", "Look", "--source", source], { token });
  for (let count = 0; count < 4; count++) await claim("Heron is running", "lease:heron");
  await claim("The tests pass", `file:${home.file("report.txt", "212 passed")}`);
  return home.receipt(["sleep"], { token });
}
