import { untrack } from "svelte";
import { asFailure, call } from "./api";
import type { Data, Failure, Operation, Receipt, Request } from "./api";
import { transport } from "./transport";

let revision = $state(0);

/** Makes every query on screen read again. */
export function refresh() {
  revision += 1;
}

/** Makes the effect that calls it run again whenever queries read again. */
export function trackRefresh() {
  void revision;
}

export function followChanges() {
  return transport.onChange(refresh);
}

const underWay: Partial<Record<string, Promise<unknown>>> = {};

/** Parts of the screen that ask the same thing after one change share one call. */
function read<N extends Operation>(operation: N, request: Request<N>) {
  const key = JSON.stringify([revision, operation, request]);
  underWay[key] ??= call(operation, request).finally(() => Reflect.deleteProperty(underWay, key));
  return underWay[key] as Promise<Receipt<N>>;
}

/** A read that keeps itself current. The last answer stays until the next one arrives. */
export class Query<N extends Operation> {
  receipt = $state.raw<Receipt<N>>();
  error = $state.raw<Failure>();
  #operation: N;
  #wanted: Request<N> | null = null;
  #loading = false;
  #outdated = false;

  constructor(operation: N, request: () => Request<N> | null) {
    this.#operation = operation;
    $effect(() => {
      trackRefresh();
      this.#wanted = $state.snapshot(request()) as Request<N> | null;
      untrack(() => this.#load());
    });
  }

  get data(): Data<N> | undefined {
    return this.receipt?.data;
  }

  /** One read runs at a time, so a burst of changes costs two reads and answers keep their order. */
  async #load() {
    this.#outdated = true;
    if (this.#loading) return;
    this.#loading = true;
    while (this.#outdated) {
      this.#outdated = false;
      try {
        this.receipt = this.#wanted ? await read(this.#operation, this.#wanted) : undefined;
        this.error = undefined;
      } catch (thrown) {
        this.receipt = undefined;
        this.error = asFailure(thrown);
      }
    }
    this.#loading = false;
  }
}

/**
 * Reads now, and again when the trail changes or `request` does. A null request reads nothing.
 * Call it while a component initialises.
 */
export function query<N extends Operation>(operation: N, request: () => Request<N> | null) {
  return new Query(operation, request);
}
