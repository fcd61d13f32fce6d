// The only way from the UI to the rules: one typed call for every operation.
import type { Operations } from "$generated/operations";
import { transport, type CallOptions } from "./transport";

export type Operation = keyof Operations;
export type Request<N extends Operation> = Operations[N]["request"];
export type Data<N extends Operation> = Operations[N]["data"];

export interface Receipt<N extends Operation> {
  schema: string;
  notAuthority: true;
  /** Present if the call stored text with a secret replaced by `[masked]`. */
  masked?: boolean;
  asOf: string;
  head: { seq: number; hash: string };
  data: Data<N>;
}

export interface Failure {
  code: string;
  message: string;
  hint?: string | null;
  seq?: number | null;
  /** For a peer that was not found, those that may have been meant. */
  details?: { suggestions?: { id: string; name: string; handle: string | null }[] };
}

/** Runs an operation. It rejects with a `Failure`. */
export function call<N extends Operation>(
  operation: N,
  request: Request<N>,
  options: CallOptions = {},
): Promise<Receipt<N>> {
  return transport.call(operation, request, options) as Promise<Receipt<N>>;
}

/** False in a browser for what is local only, and for what a viewer's key may not do. */
export function may(operation: Operation) {
  return transport.allows(operation);
}

/** A transport's own refusals arrive as bare strings. */
export function asFailure(thrown: unknown): Failure {
  const isFailure = typeof thrown === "object" && thrown !== null && "code" in thrown;
  return isFailure ? (thrown as Failure) : { code: "unavailable", message: String(thrown) };
}
