import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "../../scripts/lib/run.js";
import { expect, test } from "../support/index.ts";

const read = (page) => readFileSync(join(root, page), "utf8");

test("the README's walk-through does what it says", async ({ home }) => {
  const blocks = [...read("README.md").matchAll(/```sh\n(wakeline [^`]+)```/g)];
  expect(blocks).toHaveLength(2);
  const repository = home.repository();
  repository.git("config", "user.name", "Ada");
  repository.git("config", "user.email", "ada@example.com");
  repository.commit();
  const script = blocks.map(([, commands]) => commands).join("");
  const options = { cwd: repository.path, env: home.env, encoding: "utf8" } as const;
  const output = execFileSync("bash", ["-eo", "pipefail", "-c", script], options);
  expect(output).toContain("1 new commit");
  expect(output).toMatch(/Left open\n.*Add a soak test/);
  expect(output).toMatch(/Stale.*The tests pass/);
  expect(output).toContain("The chain holds");
  expect(readdirSync(join(home.env.HOME, ".claude"))).not.toEqual([]);
});

test("every link in the docs leads to a file", () => {
  const docs = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
  const targets = ["README.md", ...docs.map((name) => join("docs", name))].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, to]) => join(dirname(page), to)),
  );
  expect(targets).toContain("docs/cli.md");
  expect(targets.filter((target) => !existsSync(join(root, target)))).toEqual([]);
});
