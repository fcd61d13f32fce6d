import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export interface Commit {
  /** As Git writes it: `Name <address>`. */
  author?: string;
  /** Anything that Git takes as a date. The default is now. */
  at?: string;
  message?: string;
  trailers?: string[];
  /** Contents by path, where null deletes. The default is one changed file in `src/`. */
  files?: Record<string, string | null>;
}

const HUMAN = { name: "Ada", email: "ada@example.com" };

/** Builds a real Git history. */
export class Repository {
  readonly path: string;
  private readonly env: NodeJS.ProcessEnv;

  constructor(path: string, env: NodeJS.ProcessEnv) {
    this.path = path;
    this.env = {
      ...env,
      GIT_AUTHOR_NAME: HUMAN.name,
      GIT_AUTHOR_EMAIL: HUMAN.email,
      GIT_COMMITTER_NAME: HUMAN.name,
      GIT_COMMITTER_EMAIL: HUMAN.email,
    };
  }

  git(...args: string[]) {
    return this.exec(args, {});
  }

  /** Changes the work tree without committing. */
  write(files: Record<string, string | null>) {
    for (const [name, content] of Object.entries(files)) {
      const path = join(this.path, name);
      mkdirSync(dirname(path), { recursive: true });
      if (content === null) rmSync(path);
      else writeFileSync(path, content);
    }
  }

  /** Commits everything in the work tree, and returns the commit's id. */
  commit({ author, at, message = "Change the code", trailers = [], files }: Commit = {}) {
    this.write(files ?? { "src/main.txt": crypto.randomUUID() });
    this.git("add", "--all");
    const args = ["commit", "--quiet", "--allow-empty", "--file=-"];
    this.exec(author ? [...args, `--author=${author}`] : args, {
      env: at ? { GIT_AUTHOR_DATE: at, GIT_COMMITTER_DATE: at } : {},
      input: `${message}\n\n${trailers.join("\n")}`,
    });
    return this.head();
  }

  head() {
    return this.git("rev-parse", "HEAD");
  }

  /** Creates a branch at HEAD and switches to it. */
  branch(name: string) {
    this.git("switch", "--quiet", "--create", name);
  }

  switch(name: string) {
    this.git("switch", "--quiet", name);
  }

  /** Adds a work tree beside this one, on a new branch of the same name. */
  worktree(name: string) {
    const path = join(dirname(this.path), name);
    this.git("worktree", "add", "--quiet", "-b", name, path);
    return new Repository(path, this.env);
  }

  /** Clones this repository beside itself. `flags` are Git's, such as `--bare` or `--depth=1`. */
  clone(name: string, ...flags: string[]) {
    const path = join(dirname(this.path), name);
    this.git("clone", "--quiet", "--no-local", ...flags, this.path, path);
    return new Repository(path, this.env);
  }

  private exec(args: string[], { env, input }: { env?: NodeJS.ProcessEnv; input?: string }) {
    const options = { cwd: this.path, env: { ...this.env, ...env }, input, stdio: "pipe" } as const;
    return execFileSync("git", args, options).toString().trim();
  }
}
