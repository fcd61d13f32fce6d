import type { Data, Request } from "$lib/api";

export type Harness = Request<"connect">["harness"];

export const HARNESSES: Record<Harness, string> = {
  "claude-code": "Claude Code",
  codex: "Codex",
  gemini: "Gemini CLI",
  cursor: "Cursor",
  opencode: "OpenCode",
};

export interface Target {
  dir?: string;
  /** Connects one work tree as this peer, in place of a peer for each. */
  peer?: { id: string; name: string };
}

/** The dialog outlives the button that opened it, which a successful connect may remove. */
export const connecting = $state<{ target?: Target }>({});

/** One folder that still exists for each clone of each repository. */
export function folders({ repositories }: Data<"repository.list">) {
  return repositories.flatMap(({ name, locations }) =>
    locations.filter(({ missing }) => !missing).map(({ path }) => ({ name, path })),
  );
}

export const folderName = (path: string) => path.split(/[\\/]/).at(-1) ?? path;
