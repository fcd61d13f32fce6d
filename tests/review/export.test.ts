import { existsSync, readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { expect, Home, test } from "../support/index.ts";
import { verifyBundle } from "./independent-verifier.ts";
import { newPeer, sketch } from "./team.ts";

async function team(home: Home) {
  const [heron, tern] = [await newPeer(home, "heron"), await newPeer(home, "tern")];
  await heron.record("deed", 'Héron’s "deed"\n\u2028🦆');
  await heron.record("note", "A private thought", "--private");
  await tern.record("deed", "The other peer's deed");
  return heron;
}

async function exported(home: Home, name: string, ...flags: string[]) {
  const data = await home.ok(["export", name, ...flags]);
  return { ...data, bytes: readFileSync(data.file) };
}

test("a bundle withholds private bodies, and one peer's also everyone else's", async ({ home }) => {
  const heron = await team(home);
  const whole = await exported(home, "team.wakeline");
  const own = await exported(home, "heron.wakeline", "--peer", "heron", "--token", heron.token);
  expect(String(whole.bytes)).toMatch(/Héron.*other peer's deed/s);
  expect(String(whole.bytes)).not.toContain("private thought");
  expect(String(own.bytes)).toContain("Héron");
  expect(String(own.bytes)).not.toMatch(/private thought|other peer's deed|tern/);
  expect(whole.bodies).toEqual({ included: whole.events - 1, withheld: 1, erased: 0 });
  for (const { bytes, witness } of [whole, own]) expect(verifyBundle(bytes)).toBe(witness);
});

test("a bundle verifies on a machine with no home, and makes none", async ({
  home,
  onTestFinished,
}) => {
  await team(home);
  const { file, witness, events } = await exported(home, "heron.wakeline", "--peer", "heron");
  const elsewhere = new Home();
  onTestFinished(() => elsewhere.dispose());
  const verify = ["verify", "--bundle", file, "--against"];
  expect(await elsewhere.ok([...verify, witness])).toMatchObject({ events, witness });
  expect(existsSync(elsewhere.path)).toBe(false);

  const rewritten = await elsewhere.refused([...verify, `${events}:${"0".repeat(64)}`]);
  expect(rewritten).toMatchObject({ code: "chain_broken", seq: events });
  const piped = await home.run(["export", "-"]);
  expect((await elsewhere.ok(["verify", "--bundle", "-"], { input: piped.stdout })).events).toBe(
    events,
  );
});

test("both verifiers name the event in which one byte changed", async ({ home }) => {
  await team(home);
  const { bytes } = await exported(home, "team.wakeline");
  const [{ seq }] = home.sql("SELECT seq FROM events WHERE body LIKE '%other peer%'");
  bytes[bytes.indexOf("other peer")] ^= 1;
  const error = await home.refused(["verify", "--bundle", home.file("edited.wakeline", bytes)]);
  expect(error).toMatchObject({ code: "chain_broken", seq });
  expect(() => verifyBundle(bytes)).toThrow(`digest of ${seq}`);
});

test("a file that is no bundle, or no longer one, gets a message that says why", async ({
  home,
}) => {
  await team(home);
  const text = String((await exported(home, "team.wakeline")).bytes);
  for (const [content, cause] of [
    ["", "not a Wakeline bundle"],
    [text.replaceAll("\n", "\r\n"), "CRLF"],
    [text.slice(0, text.length / 2), "cut off"],
    [text.replace("bundle/v1", "bundle/v2"), "this build reads"],
  ]) {
    const error = await home.refused(["verify", "--bundle", home.file("bad", content)]);
    expect(error.message).toContain(cause);
  }
});

test("a damaged trail is not exported, and no export replaces the trail", async ({ home }) => {
  await team(home);
  expect((await home.refused(["export", join(home.path, "trail.sqlite")])).code).toBe("invalid");
  const earlier = home.file("out/team.wakeline", "an earlier export");
  home.sql(
    "UPDATE events SET body = replace(body, 'other', 'same') WHERE body LIKE '%other peer%'",
  );
  expect((await home.refused(["export", earlier, "--force"])).code).toBe("chain_broken");
  expect(readFileSync(earlier, "utf8")).toBe("an earlier export");
  expect(readdirSync(home.folder("out"))).toEqual(["team.wakeline"]);
});

test("a name that promises another format is refused, and nothing is written", async ({ home }) => {
  await team(home);
  const out = home.folder("out");
  for (const [command, name] of [
    ["export", "x.csv"],
    ["export", "x.PDF"],
    ["export", "x.json"],
    ["export", "x.wakeline.gz"],
    ["export --format html", "x.md"],
    ["export --format html", "x.wakeline"],
    ["export --format bundle", "x.html"],
    ["profile export", "x.csv"],
    ["backup", "x.zip"],
  ]) {
    const error = await home.refused([...command.split(" "), join(out, name), "--force"]);
    expect(error.code).toBe("invalid");
    expect(error.message).toContain(`not a ${extname(name).toLowerCase()} file`);
    expect(error.hint).toContain("End its name in");
  }
  expect(readdirSync(out)).toEqual([]);

  for (const name of ["x.wakeline", "x.jsonl", "x", "x.2026-02-03"]) {
    const { bytes, witness } = await exported(home, name);
    expect(verifyBundle(bytes)).toBe(witness);
  }
  expect(String((await exported(home, "x.HTM")).bytes)).toMatch(/^<!doctype html>/i);
});

test("the report tells the rename history, with people's text as text", async ({ home }) => {
  const heron = await team(home);
  const round = await sketch(home, "heron", "<script>x</script>\u202E", "\u001b[2J & <img src=x>");
  await heron.ok("name", "assent", round);
  await home.ok(["name", "veto", round, "--reason", "Not a name"]);
  await sketch(home, "tern", "Skua");
  const { bytes, witness } = await exported(home, "names.html", "--peer", "heron");
  const page = String(bytes);
  expect(page).toMatch(
    />sketched<.*&lt;script&gt;.*>assented<.*>vetoed<.*back to <bdi>heron.*Not a name/s,
  );
  expect(page).toContain(`--against ${witness}`);
  for (const absent of ["<script", "<img", "\u202E", "\u001b", "Skua"])
    expect(page).not.toContain(absent);
});
