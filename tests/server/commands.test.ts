// Commands with `--server`, from a machine that has no home.
import { existsSync } from "node:fs";
import { expect, Home, test } from "../support/index.ts";
import { Server } from "../support/server.ts";

test("a command answers from the server as it does at the home", async ({
  home,
  onTestFinished,
}) => {
  const server = await Server.start(home);
  const laptop = new Home();
  onTestFinished(() => laptop.dispose());
  const env = server.env(await server.key("ada", "operator"));

  await laptop.ok(["peer", "add", "heron"], { env });
  const { token } = await laptop.ok(["wake", "heron", "--ttl", "1h"], { env });
  const record = ["record", "42", "--kind", "note", "--direction", "a", "--direction", "b"];
  const { seq } = await laptop.ok([...record, "--private"], { env, token });
  expect(await home.ok(["event", String(seq)], { token })).toMatchObject({
    privacyTier: "private",
    body: { text: "42", directions: ["a", "b"] },
    accessKey: "ada",
  });
  const beliefs = laptop.file("beliefs.json", JSON.stringify({ name: "heron" }));
  expect((await laptop.ok(["attest", beliefs], { env, token })).compared).toEqual(["name"]);

  for (const args of [
    ["event", String(seq)],
    ["verify"],
    ["peer", "list", "--as-of", "2020-01-01"],
  ]) {
    expect(await laptop.run(args, { env })).toEqual(await home.run(args));
  }
  const { WAKELINE_KEY } = env;
  const typed = ["log", "--limit", "2", "--server", server.url];
  expect((await laptop.ok(typed, { env: { WAKELINE_KEY } })).events).toHaveLength(2);
  expect(await laptop.refused(["peer", "show", "nobody"], { env })).toEqual(
    await home.refused(["peer", "show", "nobody"]),
  );

  for (const args of [
    ["backup", "copy.sqlite"],
    ["access", "list"],
    ["config", "show"],
    ["serve"],
  ]) {
    expect((await laptop.refused(args, { env })).message).toContain("local only");
  }
  expect(existsSync(laptop.path)).toBe(false);
});

test("a command says why it cannot reach a server", async ({ home }) => {
  const server = await Server.start(home);
  const env = server.env(await server.key("ada", "operator"));
  const why = async (changed = {}) =>
    (await home.refused(["status"], { env: { ...env, ...changed } })).message;
  expect(await why({ WAKELINE_KEY: "" })).toContain("needs a key, in WAKELINE_KEY");
  expect(await why({ WAKELINE_KEY: "wrong" })).toContain("no such key");
  expect(await why({ WAKELINE_SERVER: `${server.url}/mcp` })).toContain("with no path");
  await server.kill();
  expect(await why()).toContain(`${server.url} did not answer`);
  await home.ok(["status", "--home", home.path], { env });
});
