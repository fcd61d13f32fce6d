import js from "@eslint/js";
import svelte from "eslint-plugin-svelte";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

export default defineConfig(
  globalIgnores(["target", "src-tauri", "ui/dist", "ui/src/generated"]),
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"] } },
  { ignores: ["ui/src/**"], languageOptions: { globals: globals.node } },
  {
    files: ["ui/src/**"],
    languageOptions: { globals: globals.browser, parserOptions: { parser: ts.parser } },
    rules: {
      "no-console": "error",
      "no-restricted-properties": [
        "error",
        { property: "innerHTML", message: "Names and messages are always text." },
      ],
    },
  },
  {
    files: ["ui/src/**"],
    ignores: ["ui/src/lib/transport/tauri.ts"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              group: ["@tauri-apps/*", "**/transport/tauri"],
              message: "Use `$lib/transport`, so that the UI does not depend on its host.",
            },
          ],
        },
      ],
    },
  },
  {
    // Black-box tests read untyped JSON, as a user's script would.
    files: ["tests/**"],
    rules: {
      "@typescript-eslint/no-explicit-any": "off",
      "@typescript-eslint/no-non-null-assertion": "off",
    },
  },
);
