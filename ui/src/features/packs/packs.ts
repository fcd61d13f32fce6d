import type { Data } from "$lib/api";

export type Pack = Data<"pack.check">;
export type Measurements = Data<"pack.score">["measurements"];
export type Result = Omit<Data<"pack.score">, "pack" | "hedge">;

/** The three components of work, in the order of an axis's direction. */
export const COMPONENTS = [
  { key: "evidence", name: "Evidence", meaning: "has evidence that resolves" },
  { key: "standing", name: "Standing", meaning: "stood when its source was read" },
  { key: "scope", name: "Scope", meaning: "kept to its declared sources" },
] as const;

export function figure(value: number) {
  return value.toFixed(3);
}
