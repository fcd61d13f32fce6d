import "@fontsource-variable/inter/index.css";
import "@fontsource-variable/jetbrains-mono/index.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import { mount } from "svelte";
import { register, type Feature } from "$lib/features";
import { followChanges } from "$lib/query.svelte";
import { transport } from "$lib/transport";
import App from "./shell/App.svelte";
import SignIn from "./shell/SignIn.svelte";

const features = import.meta.glob<Feature>("./features/*/index.ts", {
  eager: true,
  import: "default",
});
register(Object.values(features));

async function start() {
  const target = document.body;
  if (!(await transport.open())) return mount(SignIn, { target });
  // Listening starts before the first read, so no change can fall between the two.
  await followChanges();
  return mount(App, { target });
}

void start();
