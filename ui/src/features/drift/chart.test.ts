import { expect, test } from "vitest";
import { DAY, HOUR } from "$lib/format";
import { barLabel, between, halved } from "./chart";

const MONDAY = Date.parse("2020-03-02T00:00:00Z");
const lasting = (length: number) => ({ start: MONDAY, end: MONDAY + length });

test("an hour is labelled in local time, and days and weeks in UTC", () => {
  expect(barLabel(lasting(HOUR))).toBe("Mar 1, 2020, 16:00");
  expect(barLabel(lasting(DAY))).toBe("Mar 2, 2020");
  expect(barLabel(lasting(7 * DAY))).toBe("Mar 2, 2020 to Mar 8, 2020");
});

test("zooming in keeps the later half, in whole milliseconds", () => {
  expect(halved({ start: 0, end: 101 })).toEqual({ start: 51, end: 101 });
});

test("a span becomes a request's bounds, and none becomes none", () => {
  expect(between(lasting(DAY))).toEqual({
    since: "2020-03-02T00:00:00.000Z",
    until: "2020-03-03T00:00:00.000Z",
  });
  expect(between(undefined)).toBeUndefined();
});
