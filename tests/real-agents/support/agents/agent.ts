import type { Box } from "../box.ts";
import type { Step } from "../wire.ts";

/** The particulars of one agent program, at its pinned version. */
export interface Agent {
  /** Its name in `wakeline connect`. */
  harness: string;
  /** The model that its card should name. */
  engine: RegExp;

  /** Writes the user's own settings: the scripted model, no sign-in, and trust in the shop. */
  setUp(box: Box): void;
  /** Does what its user must do by hand before new hooks run. */
  trustHooks?(box: Box): Promise<void>;

  /** The command for one prompt with no terminal. */
  headless(prompt: string, args: string[]): string[];
  /** The command for its terminal UI, in a mode that asks before `askedShell`. */
  terminal: string[];
  args: {
    /** Lets it use the shell and MCP without asking. */
    allowAll: string[];
    /** Continues the last conversation. */
    resume: string[];
    /** Works in a new work tree that it makes itself. */
    worktree?: string[];
    /** Keeps the conversation in the UI's own processes. */
    noDaemon?: string[];
  };
  /** Whether a headless run is denied an MCP tool that no setting allows. */
  guardsMcp: boolean;

  mcp(tool: string, args: object): Step[];
  shell(command: string): Step;
  /** A command for which it asks permission. */
  askedShell(command: string): Step;
  /** One reply that makes both calls at once, where that is not `Step.beside`. */
  together?(first: Step, second: Step): Step;
  /** Asks the user a question, with its own tool for that if it has one. */
  ask(question: string): Step;
  /** A command that runs on after the turn. */
  backgroundShell?(command: string): Step;

  screens: { ready: RegExp; busy: RegExp; permission: RegExp };
  compaction: { command: string; done: RegExp };
  /** Its names for the events at which a hook can speak to the model, or answer for the user. */
  hooks?: { afterTool: string; endOfTurn: string; permission?: string };
}

/** A question as the agents' tools take it. */
export function choice(question: string) {
  const options = ["Yes", "No"].map((label) => ({ label, description: label }));
  return { question, header: "Choice", options };
}
