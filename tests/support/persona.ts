import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Home } from "./home.ts";
import { Repository } from "./repository.ts";

export const MANIFEST = ".hololake/persona/manifest.json";
export const BRAIN = [
  "# Wren",
  "The ferry to the island leaves at seven every morning.",
  "The lighthouse keeper is called Maud.",
].join("\n\n");
export const FERRY = {
  statement: "The island ferry leaves at seven.",
  path: "brain.md",
  quote: "The ferry to the island leaves at seven every morning.",
};

/** The persona `wren`, in a repository of its own, with two things to know. */
export class Persona extends Repository {
  readonly home: Home;

  constructor(home: Home, folder = "wren") {
    super(join(home.root, folder), home.env);
    this.home = home;
  }

  static async create(home: Home, endpoint: string, model = "small") {
    const persona = new Persona(home);
    persona.write({ "brain.md": BRAIN });
    const binding = ["--endpoint", endpoint, "--model", model];
    await home.ok([
      "persona",
      "init",
      persona.path,
      "--peer",
      "wren",
      "--human",
      "Ada",
      ...binding,
    ]);
    return persona;
  }

  read(path: string) {
    return readFileSync(join(this.path, path), "utf8");
  }

  manifest() {
    return JSON.parse(this.read(MANIFEST));
  }

  /** Commits a change to the manifest. */
  edit(change: (manifest: any) => unknown, files: Record<string, string> = {}) {
    const manifest = this.manifest();
    change(manifest);
    this.commit({ files: { ...files, [MANIFEST]: JSON.stringify(manifest) } });
  }

  wakeArgs(...flags: string[]) {
    return ["persona", "wake", this.path, "--head", this.head(), ...flags];
  }

  async wake(...flags: string[]): Promise<string> {
    return (await this.home.ok(this.wakeArgs(...flags))).token;
  }

  /** Wakes, and runs a cycle that must succeed. */
  async cycle(question = "When does the ferry leave?", ...wakeFlags: string[]) {
    return this.home.ok(["persona", "run", question], { token: await this.wake(...wakeFlags) });
  }

  async expectDormantAndClean(head: string) {
    expect((await this.home.ok(["peer", "show", "wren"])).state).toBe("dormant");
    expect([this.head(), this.git("status", "--porcelain", "--ignored")]).toEqual([head, ""]);
  }
}
