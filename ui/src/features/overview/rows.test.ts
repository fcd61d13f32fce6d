import { expect, test } from "vitest";
import { keepPlaces, shares } from "./rows";

test("rows keep their places, and a newcomer goes last", () => {
  expect(keepPlaces(["b", "gone", "d"], ["a", "b", "c", "d"])).toEqual(["b", "d", "a", "c"]);
});

test("work is split over the quarters that it touches, and none counts ahead of now", () => {
  const worked = [{ from: "2026-01-01T11:37:30Z", until: "2026-01-01T12:20:00Z" }];
  const quarters = shares(worked, Date.parse("2026-01-01T12:00:00Z"));
  expect(quarters.slice(-3)).toEqual([0, 0.5, 1]);
});
