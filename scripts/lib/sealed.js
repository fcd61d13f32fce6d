// Where the real coding agents are installed, and the seal that they always run under.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { target } from "./build.js";

export const agentsFolder = resolve(process.env.WAKELINE_TEST_AGENTS ?? `${target}/real-agents`);

/**
 * The arguments that make bubblewrap show the system's programs, Node and `folder`, and nothing
 * else: no home, no environment, no other process, and no network but a loopback of its own.
 */
export function sealed(folder) {
  const args = ["--unshare-net", "--unshare-pid", "--unshare-ipc", "--unshare-uts"];
  args.push("--die-with-parent", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp");
  args.push("--ro-bind", "/usr", "/usr");
  // Agents that the machine's owner installed are in one of these.
  for (const path of ["/usr/local", "/usr/lib/node_modules"]) {
    if (existsSync(path)) args.push("--tmpfs", path);
  }
  for (const name of ["bin", "sbin", "lib", "lib64"]) {
    args.push("--symlink", `usr/${name}`, `/${name}`);
  }
  for (const name of ["alternatives", "group", "hosts", "ld.so.cache", "passwd", "ssl"]) {
    args.push("--ro-bind-try", `/etc/${name}`, `/etc/${name}`);
  }
  args.push("--ro-bind", process.execPath, "/opt/bin/node", "--bind", folder, folder);
  args.push("--chdir", folder, "--clearenv");
  args.push("--setenv", "PATH", "/opt/bin:/opt/agents/node_modules/.bin:/usr/bin:/usr/sbin");
  return args;
}
