// The only way from the UI to the rules: one typed call for every operation.
import { invoke, type Channel } from "@tauri-apps/api/core";
import type { Operations } from "$generated/operations";

export type Operation = keyof Operations;
export type Request<N extends Operation> = Operations[N]["request"];
export type Data<N extends Operation> = Operations[N]["data"];

export interface Receipt<N extends Operation> {
  schema: string;
  notAuthority: true;
  asOf: string;
  head: { seq: number; hash: string };
  data: Data<N>;
}

export interface Failure {
  code: string;
  message: string;
  hint?: string | null;
  seq?: number | null;
}

export interface Progress {
  done: number;
  total: number | null;
}

export interface CallOptions {
  /** Acts as the peer that holds this token, not as the operator. */
  token?: string;
  /** Receives progress. Its id names the call for `cancel`. */
  progress?: Channel<Progress>;
}

/** The operations that have a Tauri command of their own. */
const COMMANDS: Partial<Record<Operation, string>> = {
  "persona.wake": "prepare_persona_code_channel_wake",
  "persona.run": "run_persona_code_channel_fact_task",
};

/** Runs an operation. It rejects with a `Failure`. */
export function call<N extends Operation>(
  operation: N,
  request: Request<N>,
  options: CallOptions = {},
): Promise<Receipt<N>> {
  return invoke(COMMANDS[operation] ?? "call", { operation, request, ...options });
}

/** Tauri's own refusals arrive as bare strings. */
export function asFailure(thrown: unknown): Failure {
  const isFailure = typeof thrown === "object" && thrown !== null && "code" in thrown;
  return isFailure ? (thrown as Failure) : { code: "unavailable", message: String(thrown) };
}
