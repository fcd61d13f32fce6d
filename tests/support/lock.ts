import { once } from "node:events";
import { join } from "node:path";
import type { Home } from "./home.ts";

/** Holds the trail's write lock from another program, until the returned function is called. */
export async function lockTrail(home: Home, mode = "NORMAL") {
  const sqlite = home.start("sqlite3", ["-cmd", ".timeout 30000", join(home.path, "trail.sqlite")]);
  const locked = new Promise((resolve) =>
    sqlite.stdout!.on("data", (text) => String(text).includes("locked") && resolve(null)),
  );
  sqlite.stdin!.write(`PRAGMA locking_mode = ${mode}; BEGIN EXCLUSIVE; SELECT 'locked';\n`);
  await locked;
  return () => (sqlite.stdin!.end(), once(sqlite, "exit"));
}
