// A sandbox forbids writes to sockets, on which the usual ways to handle a signal rest.
import { once } from "node:events";
import { awake } from "../support/deeds.ts";
import { expect, test, until } from "../support/index.ts";
import { Sandbox } from "../support/sandbox.ts";

const claimOn = (source: string) => [
  ...["claim", "add", "It holds", "--ttl", "1h", "--next", "Look"],
  ...["--source", source],
];

test("Git and checks run in a sandbox, and keep their time limits", async ({ home }) => {
  const repository = home.repository();
  repository.commit();
  home.file(
    "home/config.toml",
    `[checks.quick]\ncommand = "true"\npeers = true\n
     [checks.endless]\ncommand = "sleep 600"\ntimeout = "1s"\npeers = true\n`,
  );
  const heron = await awake(home, "heron", "--worktree", repository.path);
  const sandbox = new Sandbox(home, { writable: [home.path] });

  expect((await sandbox.ok(claimOn(`git:${repository.path}#main`), heron)).state).toBe("fresh");
  expect((await sandbox.ok(claimOn("check:quick"), heron)).state).toBe("fresh");
  expect((await sandbox.ok(claimOn("check:endless"), heron)).reading).toContain("limit of 1s");
});

test("a server in a sandbox hears that it is told to stop", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const box = new Sandbox(home, { writable: [home.path] }).spawn(["mcp", "--peer", "heron"]);
  const server = await until("the server to take the lease", () => {
    return home.sql("SELECT server_pid FROM leases")[0]?.server_pid;
  });
  process.kill(server, "SIGTERM");
  expect(await once(box, "exit")).toEqual([0, null]);
  expect((await home.ok(["peer", "show", "heron"])).state).toBe("dormant");
});
