import { asFailure, call } from "./api";
import type { Data, Failure, Operation, Request } from "./api";
import { refresh } from "./query.svelte";
import { toast } from "./toasts.svelte";
import type { Progress } from "./transport";

/** An operation that the user starts, with the state that a form or a progress bar shows. */
export class Task<N extends Operation> {
  busy = $state(false);
  progress = $state.raw<Progress>();
  error = $state.raw<Failure>();
  data = $state.raw<Data<N>>();
  #operation: N;
  #controller?: AbortController;

  constructor(operation: N) {
    this.#operation = operation;
  }

  /** Resolves to the receipt's data, or to undefined with `error` set. */
  async run(request: Request<N>, token?: string): Promise<Data<N> | undefined> {
    if (this.busy) return undefined;
    this.busy = true;
    this.progress = this.error = this.data = undefined;
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    const onProgress = (latest: Progress) => (this.progress = latest);
    try {
      const receipt = await call(this.#operation, request, { token, onProgress, signal });
      this.data = receipt.data;
      if (receipt.masked) toast("What looked like a secret was stored as [masked].");
    } catch (thrown) {
      this.error = asFailure(thrown);
    }
    this.busy = false;
    refresh();
    return this.data;
  }

  cancel() {
    this.#controller?.abort();
  }
}

export function task<N extends Operation>(operation: N) {
  return new Task(operation);
}

/** Runs a one-click action, and reports `done` or the failure in a toast. */
export async function act<N extends Operation>(operation: N, request: Request<N>, done?: string) {
  const action = task(operation);
  const data = await action.run(request);
  if (action.error) toast(action.error);
  else if (done) toast(done);
  return data;
}
