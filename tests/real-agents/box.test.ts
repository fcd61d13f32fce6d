// The seal itself: what runs in a box has nothing of the machine's owner to read or to reach.
import { homedir } from "node:os";
import { root } from "../../scripts/lib/run.js";
import { expect, test } from "./support/index.ts";

test("a box shows no home, checkout, variable, process or network of the machine", async ({
  box,
}) => {
  for (const path of [homedir(), root, "/usr/local/bin"]) {
    await expect(box.run(["test", "!", "-e", path]), path).resolves.toBe("");
  }
  const look = async (expression: string) =>
    JSON.parse(await box.run(["node", "-p", `JSON.stringify(${expression})`]));
  const variables = [...Object.keys(box.env), "PATH", "PWD"];
  expect(await look("Object.keys(process.env).sort()")).toEqual(variables.sort());
  expect(await look("Object.keys(os.networkInterfaces())")).toEqual(["lo"]);
  expect(await box.run(["ps", "-e", "-o", "comm="])).toMatch(/^bwrap\n\S+\nps\n$/);
});
