import { fileURLToPath } from "node:url";
import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

const source = (folder) => fileURLToPath(new URL(`src/${folder}`, import.meta.url));

export default defineConfig({
  plugins: [svelte()],
  resolve: {
    alias: { $generated: source("generated"), $kit: source("kit"), $lib: source("lib") },
  },
  // The CSP allows no `data:` URLs.
  build: { assetsInlineLimit: 0, reportCompressedSize: false },
});
