import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { CLI, type Home } from "./home.ts";

/** The official MCP client, connected to `wakeline mcp`. It checks each result against its schema. */
export class Mcp {
  readonly client = new Client({ name: "wakeline-tests", version: "1" });
  /** The server's process. */
  pid = 0;
  stderr = "";

  /** Starts a server as a child of the test, over the client's own transport. */
  static async start(home: Home, args: string[], env: Record<string, string> = {}) {
    const transport = new StdioClientTransport({
      command: CLI,
      args: ["mcp", ...args],
      cwd: home.root,
      env: { ...home.env, ...env },
    });
    const mcp = await new Mcp().connect(transport);
    mcp.pid = transport.pid!;
    return mcp;
  }

  async connect(transport: Transport) {
    await this.client.connect(transport);
    await this.client.listTools();
    return this;
  }

  /** A tool's whole result, whatever it is. */
  call(name: string, request: object = {}): Promise<any> {
    return this.client.callTool({ name, arguments: { ...request } });
  }

  /** The `data` of a call that must succeed. */
  async ok(name: string, request: object = {}) {
    const result = await this.call(name, request);
    if (result.isError) throw new Error(`${name} failed: ${result.content[0].text}`);
    return result.structuredContent.data;
  }

  /** The `error` of a call that must be refused. */
  async refused(name: string, request: object = {}) {
    const result = await this.call(name, request);
    if (!result.isError) throw new Error(`${name} succeeded: ${result.content[0].text}`);
    return JSON.parse(result.content[0].text).error;
  }

  /** Closes the connection, and waits for the server to exit. */
  close() {
    return this.client.close();
  }
}
