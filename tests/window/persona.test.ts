import { answer, scriptedEndpoint, stall } from "../support/endpoint.ts";
import { expect, test } from "../support/index.ts";
import { BRAIN, FERRY, Persona } from "../support/persona.ts";

const PANEL = "[aria-label=Persona]";

test("a persona is created, woken and asked in the window", async ({ home }) => {
  const endpoint = await scriptedEndpoint();
  const persona = new Persona(home);
  persona.write({ "brain.md": BRAIN });
  const window = await home.openWindow({ width: 1440 });
  const reached = () => window.texts(`${PANEL} .reached .grow`);
  const wakeAndAsk = async () => {
    await window.waitForText("It wakes from", PANEL);
    await window.click("Wake", PANEL);
    await window.waitForText("Bound, not inferencing", PANEL);
    expect(await reached()).toEqual(["Wake verified", "Brain bound", "Organ active, read-only"]);
    await window.type("Question", "When does the ferry leave?");
    await window.click("Ask", PANEL);
  };

  await window.go("/peers");
  await window.click("New persona");
  const form = {
    Folder: persona.path,
    Handle: "wren",
    Responsible: "Ada",
    Endpoint: endpoint.url,
    Model: "small",
  };
  for (const [label, text] of Object.entries(form)) await window.type(label, text);
  await window.click("Create and commit");
  await window.waitForText("No checkpoint yet");
  const created = persona.head();

  endpoint.play(stall);
  await wakeAndAsk();
  await window.waitForText("Inference may have started", PANEL);
  await window.click("Stop", PANEL);
  await window.waitForText("question was cancelled", PANEL);
  await persona.expectDormantAndClean(created);

  endpoint.play(answer(FERRY, { ...FERRY, statement: "<b>Penguins</b> prefer jazz." }));
  await wakeAndAsk();
  await window.waitForText(FERRY.quote, "[aria-label=Checkpoints] blockquote");
  const checkpoints = await window.text("[aria-label=Checkpoints]");
  expect(checkpoints).toContain(persona.head().slice(0, 12));
  expect(checkpoints).toContain("Model-written The quote does not show this: <b>Penguins</b>");
  await expect.poll(reached).toHaveLength(7);
  expect(await window.accessibilityViolations()).toEqual([]);

  await window.click("run #", PANEL);
  await window.click("How its work scores");
  await window.waitForText("truthfulness deviates", "[aria-label='Its work']");
  expect(await window.accessibilityViolations()).toEqual([]);

  endpoint.play(answer(FERRY));
  const request = { dir: persona.path, head: persona.head() };
  const woken = await window.invoke("prepare_persona_code_channel_wake", { request });
  expect(woken.data).toMatchObject({
    runtimeState: "BOUND_NOT_INFERENCING",
    modelInferenceStarted: false,
  });
  const run = { request: { question: "When?" }, token: woken.data.token };
  const { data } = await window.invoke("run_persona_code_channel_fact_task", run);
  await persona.expectDormantAndClean(data.commit);
});
