import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { age, count, day, DAY, dayAndTime, duration, harmless, HOUR, MINUTE } from "./format";
import { relative, sentence, shortName, utcDay } from "./format";

const NOW = Date.parse("2025-06-15T19:00:00Z");

beforeAll(() => vi.setSystemTime(NOW));
afterAll(() => vi.useRealTimers());

describe("dates", () => {
  test("the year shows only when it is not this one", () => {
    expect(day("2025-02-03T20:00:00Z")).toBe("Feb 3");
    expect(day("2024-02-03T20:00:00Z")).toBe("Feb 3, 2024");
  });

  test("a moment is in local time, and a figure's day is in UTC", () => {
    const newYear = Date.parse("2025-01-01T02:00:00Z");
    expect(day(newYear)).toBe("Dec 31, 2024");
    expect(utcDay(newYear)).toBe("Jan 1");
  });

  test("the clock runs from 00 to 23", () => {
    expect(dayAndTime("2025-02-03T08:05:00Z")).toBe("Feb 3, 00:05");
    expect(dayAndTime("2025-02-04T07:05:00Z")).toBe("Feb 3, 23:05");
  });
});

test.each([
  [-5000, "0 s"],
  [MINUTE - 1, "59 s"],
  [MINUTE, "1 min"],
  [HOUR - 1, "59 min"],
  [HOUR, "1 h"],
  [2 * DAY - 1, "47 h"],
  [2 * DAY, "2 d"],
])("a duration of %i ms reads %s", (milliseconds, text) => {
  expect(duration(milliseconds)).toBe(text);
});

test("an age counts no seconds", () => {
  expect(age(MINUTE - 1)).toBe("<1 min");
  expect(age(MINUTE)).toBe("1 min");
});

test.each([
  [-2 * HOUR, "in 2 h"],
  [-1000, "just now"],
  [MINUTE - 1, "just now"],
  [5 * MINUTE, "5 min ago"],
  [14 * DAY, "14 d ago"],
  [15 * DAY, "May 31"],
  [-15 * DAY, "Jun 30"],
])("%i ms before now reads %s", (elapsed, text) => {
  expect(relative(new Date(NOW - elapsed).toISOString(), NOW)).toBe(text);
});

test("only exactly one is singular", () => {
  expect(count(1, "deed")).toBe("1 deed");
  expect(count(0, "deed")).toBe("0 deeds");
  expect(count(1072.46, "deed")).toBe("1,072.5 deeds");
  expect(count(2, "entry", "entries")).toBe("2 entries");
});

test("a key becomes a sentence", () => {
  expect(sentence("lane-state")).toBe("Lane state");
  expect(sentence("claim.made_again")).toBe("Claim made again");
  expect(sentence("")).toBe("");
});

describe("harmless", () => {
  test("marks what could disguise text", () => {
    expect(harmless("a\u001B[2Jb\u0000c\u009Bd")).toBe("a\uFFFD[2Jb\uFFFDc\uFFFDd");
    expect(harmless("txt\u202Eexe\u2066")).toBe("txt\uFFFDexe\uFFFD");
  });

  test("keeps white space, other scripts and joined emoji", () => {
    const text = "a\tb\r\nשלום 👩‍💻";
    expect(harmless(text)).toBe(text);
  });
});

test("a long name is cut between letters, never inside one", () => {
  expect(shortName("👩‍💻".repeat(32))).toBe("👩‍💻".repeat(32));
  expect(shortName("👩‍💻".repeat(33))).toBe(`${"👩‍💻".repeat(31)}…`);
});
