import type { Home } from "./home.ts";
import type { Mcp } from "./mcp.ts";
import type { Window } from "./window.ts";

/** One way in to the operations, for one caller. */
export interface Door {
  /** The JSON Schema of each request that it takes, by operation. */
  requests: Record<string, any>;
  /** `said` is all that the caller is shown, logs included. */
  call(operation: string, request: any): Promise<{ data?: any; error?: any; said: string }>;
}

async function allRequests(home: Home) {
  const { properties, $defs } = JSON.parse((await home.run(["schemas", "--bundle"])).stdout);
  const inline = (_: string, value: any) =>
    value?.$ref ? JSON.parse(JSON.stringify($defs[value.$ref.split("/").at(-1)]), inline) : value;
  return Object.fromEntries(
    Object.entries<any>(properties).map(([operation, { properties }]) => [
      operation,
      JSON.parse(JSON.stringify(properties.request), inline),
    ]),
  );
}

/** Runs each command for a program and, if it succeeds, for a person too. */
export async function cliDoor(home: Home, token?: string): Promise<Door> {
  const requests = await allRequests(home);
  const helps = new Map<string, string>();
  const run = (args: string[]) => home.run(args, { token, env: { WAKELINE_LOG: "trace" } });

  async function commandLine(operation: string, request: any) {
    const words = operation.split(".");
    if (operation === "attest")
      return [...words, home.file("beliefs.json", JSON.stringify(request))];
    if (!helps.has(operation)) helps.set(operation, (await run([...words, "--help"])).stdout);
    const given = Object.keys(requests[operation].properties ?? {}).filter(
      (field) => field in request,
    );
    const args = given.flatMap((field) => {
      const values = [request[field]].flat().map(String);
      if (!new RegExp(`^ +(-\\w, )?--${field}\\b`, "m").test(helps.get(operation)!)) return values;
      return request[field] === true ? `--${field}` : values.map((value) => `--${field}=${value}`);
    });
    return [...words, ...args];
  }

  return {
    requests,
    async call(operation, request) {
      const args = await commandLine(operation, request);
      const runs = [await run(["--json", ...args])];
      if (runs[0].status === 2) throw new Error(`wakeline ${args.join(" ")}: ${runs[0].stdout}`);
      if (runs[0].status === 0) runs.push(await run(args));
      return { ...JSON.parse(runs[0].stdout), said: JSON.stringify(runs) };
    },
  };
}

export async function windowDoor(home: Home, window: Window, token?: string): Promise<Door> {
  return {
    requests: await allRequests(home),
    async call(operation, request) {
      const answer = await window.invoke("call", { operation, request, token });
      return { ...answer, said: JSON.stringify(answer) };
    },
  };
}

export async function mcpDoor(mcp: Mcp): Promise<Door> {
  const { tools } = await mcp.client.listTools();
  const operationOf = (tool: any) => /\.(.*)\//.exec(tool.outputSchema.properties.schema.const)![1];
  return {
    requests: Object.fromEntries(tools.map((tool) => [operationOf(tool), tool.inputSchema])),
    async call(operation, request) {
      const result = await mcp.call(
        tools.find((tool) => operationOf(tool) === operation)!.name,
        request,
      );
      const answer = result.structuredContent ?? JSON.parse(result.content[0].text);
      return { ...answer, said: JSON.stringify(result) + mcp.stderr };
    },
  };
}
