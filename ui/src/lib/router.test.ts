import { expect, test, vi } from "vitest";

/** The router as a page that is opened at `hash` finds it. */
function openAt(hash: string) {
  vi.stubGlobal("location", { hash });
  vi.stubGlobal("addEventListener", () => {});
  vi.resetModules();
  return import("./router.svelte");
}

const { filtered, href, match } = await openAt("");

test("a pattern matches the whole path, and names its parts", () => {
  expect(match("/", "/")).toEqual({});
  expect(match("/peers/:peer/wakes/:wake", "/peers/p_1/wakes/7")).toEqual({
    peer: "p_1",
    wake: "7",
  });
  for (const path of ["/peers", "/peers/", "/peers/p_1/wakes", "/all/peers/p_1"]) {
    expect(match("/peers/:peer", path)).toBeNull();
  }
});

test.each(["heron", "a/b", "why?", "#1", "100%", "two words", "鷺"])(
  "%s survives a link as a part of the path",
  (peer) => {
    const link = href("peers", peer);
    expect(link).not.toContain("?");
    expect(match("/peers/:peer", link.slice(1))).toEqual({ peer });
  },
);

test.each(["100%", "%zz", "%E0%A4"])("the malformed part %s matches nothing", (part) => {
  expect(match("/peers/:peer", `/peers/${part}`)).toBeNull();
});

test("an empty hash is the first screen", async () => {
  const { router } = await openAt("");
  expect(router.path).toBe("/");
});

test("a filter survives a link, without its empty values", async () => {
  const link = filtered("trail", { peer: "a&b=c? d", kind: "", before: undefined });
  const { router } = await openAt(link);
  expect(router.path).toBe("/trail");
  expect(router.param("peer")).toBe("a&b=c? d");
  expect(router.param("kind")).toBeUndefined();
  expect(router.param("before")).toBeUndefined();
});
