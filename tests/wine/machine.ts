// A scratch Windows, as Wine plays it. It has the CLI on its PATH, and no Git.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { windowsPrograms } from "../../scripts/lib/cross.js";

export class Machine {
  private readonly root = mkdtempSync(join(tmpdir(), "wakeline-wine-"));
  private readonly env = {
    PATH: process.env.PATH,
    HOME: this.root,
    USER: "ada",
    LANG: "C.UTF-8",
    WINEPREFIX: join(this.root, "wine"),
    WINEPATH: "C:\\bin",
    WINEDEBUG: "-all",
    // Or a new prefix would offer to download .NET and a browser.
    WINEDLLOVERRIDES: "mscoree=;mshtml=",
  };

  start() {
    mkdirSync(this.env.WINEPREFIX);
    spawnSync("wineserver", ["--persistent"], { env: this.env, stdio: "ignore" });
    spawnSync("wineboot", ["--init"], { env: this.env, stdio: "ignore" });
    spawnSync("winecfg", ["-v", "win10"], { env: this.env, stdio: "ignore" });
    for (const name of ["wakeline.exe", "agent.exe", "bcryptprimitives.dll"]) {
      cpSync(join(windowsPrograms, name), this.path(`bin/${name}`));
    }
  }

  /** Ends the programs of this prefix alone. */
  stop() {
    spawnSync("wineserver", ["--kill"], { env: this.env });
    spawnSync("wineserver", ["--wait"], { env: this.env });
    rmSync(this.root, { recursive: true, force: true });
  }

  /** Where Linux finds a path of drive C. */
  path(name: string) {
    return join(this.env.WINEPREFIX, "drive_c", name);
  }

  folder(name: string) {
    mkdirSync(this.path(name), { recursive: true });
    return this.path(name);
  }

  /** The `data` of a command that must succeed. */
  ok(args: string[], cwd = this.path("")) {
    const options = { env: this.env, cwd, encoding: "utf8" } as const;
    const run = spawnSync("wine", ["wakeline", "--json", ...args], options);
    if (run.status !== 0) throw new Error(`${args.join(" ")}: ${run.stdout}${run.stderr}`);
    return JSON.parse(run.stdout).data;
  }

  /** A long-lived program in a folder of drive C, which runs commands through `cmd`. */
  agent(folder: string) {
    const cwd = this.folder(folder);
    const child = spawn("wine", ["agent"], { env: this.env, cwd, stdio: "pipe" });
    child.stdout.setEncoding("utf8");
    async function run(line: string, input = "") {
      writeFileSync(join(cwd, "..", "input.json"), input);
      child.stdin.write(`${line} < ..\\input.json\n`);
      let printed = "";
      while (!printed.endsWith("\0")) printed += (await once(child.stdout, "data"))[0];
      return printed.slice(0, -1);
    }
    return { run, kill: () => child.kill("SIGKILL") };
  }
}
