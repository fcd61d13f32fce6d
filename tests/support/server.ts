// `wakeline serve` on a scratch home, and requests to it as a script would send them.
import type { ChildProcess } from "node:child_process";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Home } from "./home.ts";

export type Scope = "operator" | "viewer" | "agent";

export class Server {
  readonly home: Home;
  url = "";
  process!: ChildProcess;
  stderr = "";

  private constructor(home: Home) {
    this.home = home;
  }

  /** On a free port of loopback, unless `args` say where. */
  static async start(home: Home, args = ["--listen", "127.0.0.1:0"]) {
    const server = new Server(home);
    await server.launch(home.spawn(["serve", ...args]));
    return server;
  }

  /** For one that was started in another way, such as inside a network namespace. */
  static async of(home: Home, process: ChildProcess) {
    const server = new Server(home);
    await server.launch(process);
    return server;
  }

  async kill() {
    this.process.kill("SIGKILL");
    await once(this.process, "exit");
  }

  /** Starts it again where it listened before. */
  restart() {
    return this.launch(this.home.spawn(["serve", "--listen", new URL(this.url).host]));
  }

  /** Makes a key, and returns its secret. */
  async key(name: string, scope: Scope, ...args: string[]): Promise<string> {
    return (await this.home.ok(["access", "add", name, "--scope", scope, ...args])).key;
  }

  /** The variables that send a command here. */
  env(key: string) {
    return { WAKELINE_SERVER: this.url, WAKELINE_KEY: key };
  }

  /** The status of an operation, beside its receipt's `data` or `error`. */
  async call(key: string, operation: string, request: unknown = {}, token?: string): Promise<any> {
    const headers = { Authorization: `Bearer ${key}`, ...(token && { "Wakeline-Token": token }) };
    const options = { method: "POST", headers, body: JSON.stringify(request) };
    const response = await fetch(`${this.url}/api/${operation}`, options);
    return { status: response.status, ...(await response.json()) };
  }

  /** The `data` of an operation that must succeed. */
  async ok(key: string, operation: string, request: unknown = {}, token?: string) {
    const { data, error } = await this.call(key, operation, request, token);
    if (error) throw new Error(`${operation} failed: ${error.message}`);
    return data;
  }

  private async launch(child: ChildProcess) {
    this.process = child;
    child.stderr!.on("data", (text) => (this.stderr += text));
    for await (const line of createInterface({ input: child.stdout! })) {
      this.url = line;
      return;
    }
    throw new Error(`The server did not start\n${this.stderr}`);
  }
}

/** A certificate for one address, which is its own authority. */
export function certificate(home: Home, address: string, { isAuthority = false } = {}) {
  const [cert, key] = [home.file("tls/cert.pem", ""), home.file("tls/key.pem", "")];
  const extensions = [`subjectAltName=IP:${address}`, `basicConstraints=CA:${isAuthority}`];
  const args = ["req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=wakeline test"];
  args.push("-out", cert, "-keyout", key, ...extensions.flatMap((text) => ["-addext", text]));
  execFileSync("openssl", args, { stdio: "ignore" });
  return { cert, args: ["--tls-cert", cert, "--tls-key", key] };
}
