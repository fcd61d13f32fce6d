import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/index.ts";
import { BRAIN, MANIFEST, Persona } from "../support/persona.ts";

// No test here asks a question.
const ENDPOINT = "https://models.invalid/v1";
const INIT = ["--peer", "wren", "--human", "Ada", "--endpoint", ENDPOINT, "--model", "small"];

test("init commits a persona, which exists and is not awake", async ({ home }) => {
  const persona = new Persona(home, "a new földer");
  const made = await home.ok(["persona", "init", persona.path, ...INIT]);
  expect(made).toMatchObject({ runtimeState: "DORMANT", modelInferenceStarted: false });
  await persona.expectDormantAndClean(made.head);
  expect(persona.manifest()).toMatchObject({ schema: "hololake.persona/v1", personaId: "wren" });
  expect((await home.refused(["persona", "init", persona.path, ...INIT])).code).toBe("conflict");
});

test("init in a repository keeps its brain and commits nothing else", async ({ home }) => {
  const repository = home.repository();
  repository.commit({ files: { "brain.md": BRAIN } });
  repository.write({ "draft.txt": "mine" });
  await home.ok(["persona", "init", repository.path, ...INIT]);
  expect(repository.git("show", "HEAD:brain.md")).toBe(BRAIN);
  expect(repository.git("status", "--porcelain")).toBe("?? draft.txt");
});

test("a wake binds the brain and starts no inference", async ({ home }) => {
  const persona = await Persona.create(home, ENDPOINT);
  const wake = await home.ok(persona.wakeArgs());
  expect(wake).toMatchObject({
    runtimeState: "BOUND_NOT_INFERENCING",
    modelInferenceStarted: false,
    responsibleHuman: "Ada",
    author: { name: "wren" },
  });
  const kinds = home.sql("SELECT kind FROM events WHERE kind LIKE 'persona.%' ORDER BY seq");
  expect(kinds.map(({ kind }) => kind.slice(8))).toEqual([
    "created",
    "waking",
    "brain_bound",
    "organ_active",
  ]);
  expect((await home.refused(["wake", "wren"])).code).toBe("lease_held");
  await home.ok(["sleep"], { token: wake.token });
  expect((await home.ok(["persona", "show", "wren"])).persona.runtimeState).toBe("DORMANT");

  await home.ok(["wake", "wren"]);
  expect((await home.refused(persona.wakeArgs())).code).toBe("lease_held");
});

test("a changed binding opens an era for the same peer", async ({ home }) => {
  const persona = await Persona.create(home, ENDPOINT);
  await home.ok(["sleep"], { token: await persona.wake() });
  persona.edit((manifest) => (manifest.modelBinding.modelId = "large"));
  await home.ok(["sleep"], { token: await persona.wake() });
  await home.ok(["sleep"], { token: await persona.wake() });
  persona.edit((manifest) => (manifest.modelBinding.providerId = "elsewhere"));
  await persona.wake();
  const { eras } = await home.ok(["era", "list", "wren"]);
  expect(eras.map((era: any) => era.engine)).toEqual(["small", "large", "large"]);
  expect((await home.ok(["roster", "--all"])).total).toBe(1);
});

test("a wake checks the folder, HEAD, the work tree and the manifest, in order", async ({
  home,
}) => {
  const persona = await Persona.create(home, ENDPOINT);
  const earlier = persona.head();
  const head = persona.commit({ files: { [MANIFEST]: "{" } });
  persona.write({ "stray.txt": "" });
  const refusal = async (dir: string, expected: string) =>
    (await home.refused(["persona", "wake", dir, "--head", expected])).message;

  expect(await refusal(home.folder("plain"), earlier)).toContain("is not a Git root");
  expect(await refusal(join(persona.path, ".hololake"), earlier)).toContain("lies inside");
  expect(await refusal(join(persona.path, ".git"), earlier)).toContain("no work tree");
  expect(await refusal(persona.path, head.slice(0, 12))).toContain("not a full commit hash");
  expect(await refusal(persona.path, earlier)).toContain(`HEAD is at ${head}`);
  expect(await refusal(persona.path, head)).toContain("stray.txt");
  persona.write({ "stray.txt": null });
  expect(await refusal(persona.path, head)).toContain(MANIFEST);
  const without = persona.commit({ files: { [MANIFEST]: null } });
  expect(await refusal(persona.path, without)).toContain("holds no");
  await persona.expectDormantAndClean(without);
});

test("a faulty manifest is refused by its cause, and leaves no lease", async ({ home }) => {
  const persona = await Persona.create(home, ENDPOINT);
  mkdirSync(join(persona.path, "notes"));
  symlinkSync(home.file("outside/secret.md", "secret"), join(persona.path, "notes/link.md"));
  symlinkSync(home.folder("outside"), join(persona.path, "door"));
  const sound = persona.manifest();
  const allow = (path: string) => (it: any) => it.organs[0].pathAllowlist.push(path);
  const faults: [(manifest: any) => unknown, string][] = [
    [(it) => (it.schema = "hololake.persona/v2"), "hololake.persona/v1"],
    [(it) => delete it.responsibleHuman, "responsibleHuman"],
    [(it) => (it.responsibleHuman = "Ada\nSigned-off-by: Eve"), "line break"],
    [(it) => (it.gitIdentity.email = "wren"), "gitIdentity.email"],
    [(it) => (it.modelBinding.endpoint = "file:///v1"), "modelBinding.endpoint"],
    [(it) => (it.modelBinding.keyEnv = "HOME"), "keyEnv"],
    [(it) => it.organs.push(it.organs[0]), "exactly one"],
    [(it) => (it.organs[0].mode = "read-write"), "read-only"],
    [(it) => it.organs[0].pathAllowlist.shift(), "must include brainEntry"],
    [(it) => it.organs[0].pathAllowlist.pop(), "must include currentCheckpoint"],
    [(it) => (it.brainEntry = "notes/../../outside/secret.md"), "`..`"],
    [allow(join(home.root, "outside")), "absolute"],
    [allow(".GIT/config"), "enters .git"],
    [allow("notes"), "symbolic link"],
    [allow("door/secret.md"), "symbolic link"],
    [allow("absent.md"), "not in the commit"],
  ];
  for (const [change, cause] of faults) {
    persona.write({ [MANIFEST]: JSON.stringify(sound) });
    persona.edit(change);
    const error = await home.refused(persona.wakeArgs());
    expect(error).toMatchObject({ code: "invalid", message: expect.stringContaining(cause) });
  }
  await persona.expectDormantAndClean(persona.head());

  const saved = `\uFEFF${JSON.stringify(sound, null, 2).replaceAll("\n", "\r\n\r\n")}`;
  persona.commit({ files: { [MANIFEST]: saved } });
  await persona.wake();
});
