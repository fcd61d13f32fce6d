import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { resolve } from "node:path";
import { expect, type Home, test, until } from "../support/index.ts";
import { Persona } from "../support/persona.ts";

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return String(port);
}

async function llamaServer(home: Home, model: string) {
  const port = await freePort();
  // Its threads wait for each other by spinning, so on a busy machine one is the fastest.
  const tuning = ["--ctx-size", "8192", "--temp", "0", "--threads", "1"];
  const args = ["--model", model, "--host", "127.0.0.1", "--port", port, ...tuning];
  await once(home.start("llama-server", args, { stdio: "ignore" }), "spawn");
  const isReady = () => fetch(`http://127.0.0.1:${port}/health`).then(({ ok }) => ok);
  await until("llama-server to load the model", isReady);
  return `http://127.0.0.1:${port}/v1`;
}

test("two cycles in a row succeed against llama-server", async ({ home }) => {
  const model = process.env.WAKELINE_TEST_MODEL;
  if (!model) throw new Error("Set WAKELINE_TEST_MODEL to a chat model's GGUF file.");
  const persona = await Persona.create(home, await llamaServer(home, resolve(model)));
  for (const question of ["When does the ferry leave?", "Who keeps the lighthouse?"]) {
    const [parent, token] = [persona.head(), await persona.wake()];
    const cycle = await home.ok(["persona", "run", question, "--timeout", "6m"], { token });
    console.log(question, cycle.facts);
    expect(cycle).toMatchObject({ parent, runtimeState: "DORMANT", inference: "confirmed" });
    expect(cycle.facts).not.toEqual([]);
    for (const { path, quote } of cycle.facts)
      expect(persona.git("show", `${parent}:${path}`)).toContain(quote);
    await persona.expectDormantAndClean(cycle.commit);
  }
  await home.ok(["verify"]);
});
