// A private X display and session bus, and a WebDriver session with the real app on them.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { binary } from "../../scripts/lib/build.js";
import type { Home } from "./home.ts";
import { until } from "./until.ts";

export const DESKTOP = binary("wakeline-desktop");

// With no service folders, the bus starts no portal or other daemon of the machine.
const busConfig = (address: string) => `<busconfig>
  <type>session</type>
  <listen>${address}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

export type Driver = Awaited<ReturnType<typeof startDriver>>;

export async function startDriver(home: Home, args: string[], extraEnv: NodeJS.ProcessEnv) {
  const screen = ["-screen", "0", "1920x1600x24"];
  const xvfb = home.start("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-noreset", ...screen], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [display] = await once(xvfb.stdout!, "data");
  const env = {
    ...home.env,
    DISPLAY: `:${String(display).trim()}`,
    NO_AT_BRIDGE: "1",
    WAKELINE_UI: process.env.WAKELINE_UI && resolve(process.env.WAKELINE_UI),
    ...extraEnv,
  };

  const port = await freePort();
  const busAddress = `unix:path=${home.root}/bus-${port}`;
  const bus = `--config-file=${home.file("bus.conf", busConfig(busAddress))}`;
  const server = home.start(
    "dbus-run-session",
    [bus, "--", "WebKitWebDriver", "--host=127.0.0.1", `--port=${port}`],
    { env: { ...env, TAURI_WEBVIEW_AUTOMATION: "true" }, stdio: ["ignore", "ignore", "pipe"] },
  );
  let log = "";
  server.stderr!.on("data", (chunk) => (log += chunk));

  async function request(method: string, path: string, body?: object) {
    const reply = await fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      body: body && JSON.stringify(body),
    });
    const { value } = (await reply.json()) as any;
    if (reply.ok) return value;
    throw new Error(`${value.error}: ${value.message}\n${log}`);
  }

  await until("WebKitWebDriver to listen", () => request("GET", "/status"));
  const alwaysMatch = {
    "webkitgtk:browserOptions": { binary: DESKTOP, args },
    timeouts: { script: 180_000 },
  };
  const launchedAt = Date.now();
  const { sessionId } = await request("POST", "/session", { capabilities: { alwaysMatch } });

  return {
    env,
    busAddress,
    launchedAt,
    /** The process group of the app and its web view. */
    group: server.pid!,
    get: (path: string) => request("GET", `/session/${sessionId}${path}`),
    post: (path: string, body = {}) => request("POST", `/session/${sessionId}${path}`, body),
    /** Acts on the display from outside the page, as for native dialogs. */
    async xdotool(...words: string[]) {
      return (await promisify(execFile)("xdotool", words, { env })).stdout.trim();
    },
    async stop() {
      await home.stop(server);
      await home.stop(xvfb);
    },
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as { port: number };
  await once(server.close(), "close");
  return port;
}
