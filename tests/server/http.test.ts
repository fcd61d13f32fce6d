// Where the server listens, whom it answers, and its limits.
import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, test } from "../support/index.ts";
import { certificate, Server } from "../support/server.ts";

/** `fetch` would not let a caller set Host. */
async function statusOf(url: string, headers: Record<string, string>) {
  const [response] = await once(request(url, { method: "POST", headers }).end(), "response");
  response.resume();
  return response.statusCode;
}

test("beyond loopback it needs TLS, or word that a proxy provides it", async ({ home }) => {
  const bare = await home.refused(["serve", "--listen", "0.0.0.0:0"]);
  expect(bare).toMatchObject({ code: "denied", message: expect.stringContaining("in the clear") });
  const plain = ["--behind-proxy", "--url", "http://wakeline.test", "--listen", "127.0.0.1:0"];
  expect((await home.refused(["serve", ...plain])).message).toContain("https://");
  expect((await home.refused(["serve", "--listen", "nowhere"])).code).toBe("invalid");

  const { cert, args } = certificate(home, "127.0.0.1");
  const swapped = await home.refused(["serve", "--tls-cert", cert, "--tls-key", cert]);
  expect(swapped.message).toContain("cert.pem");
  const server = await Server.start(home, ["--listen", "127.0.0.1:0", ...args]);
  expect(server.url).toMatch(/^https:\/\/127\.0\.0\.1:\d+$/);
  const env = server.env(await server.key("ada", "operator"));
  expect((await home.refused(["status"], { env })).message).toContain("certificate");
  expect(await home.ok(["status"], { env: { ...env, WAKELINE_CA: cert } })).toHaveProperty("peers");

  const taken = await home.refused(["serve", "--listen", new URL(server.url).host]);
  expect(taken.message).toContain("cannot listen");
});

test("a certificate that is marked as an authority's is refused, with the way to mend it", async ({
  home,
}) => {
  const { cert, args } = certificate(home, "127.0.0.1", { isAuthority: true });
  const server = await Server.start(home, ["--listen", "127.0.0.1:0", ...args]);
  const env = { ...server.env(await server.key("ada", "operator")), WAKELINE_CA: cert };
  expect((await home.refused(["status"], { env })).hint).toContain("CA:FALSE");
});

test("a proxy's refusal of a large request is no outage", async ({ home, onTestFinished }) => {
  const proxy = createServer((_, response) => response.writeHead(413).end("<h1>Too large</h1>"));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const env = { WAKELINE_SERVER: `http://127.0.0.1:${proxy.address().port}`, WAKELINE_KEY: "any" };
  expect((await home.refused(["status"], { env })).code).toBe("too_large");
});

test("it checks Host and Origin, and sends a strict policy with every answer", async ({ home }) => {
  const server = await Server.start(home);
  const Authorization = `Bearer ${await server.key("ada", "operator")}`;
  const status = (headers = {}) =>
    statusOf(`${server.url}/api/status`, { Authorization, ...headers });
  expect(await status()).toBe(200);
  expect(await status({ Origin: server.url })).toBe(200);
  expect(await status({ Host: "localhost:9000", Origin: "http://localhost:9000" })).toBe(200);
  expect(await status({ Host: "elsewhere.test" })).toBe(403);
  for (const Origin of ["https://elsewhere.test", "http://127.0.0.1:1", "null"]) {
    expect(await status({ Origin }), Origin).toBe(403);
  }

  const health = await fetch(`${server.url}/health`);
  expect(await health.json()).toEqual({ status: "ok" });
  for (const path of ["/", "/health", "/changes", "/Cargo.toml"]) {
    const { headers } = await fetch(server.url + path);
    expect(headers.get("Content-Security-Policy"), path).toMatch(/^default-src 'none'/);
  }
});

test("a session takes both its cookie and its proof, and no agent's key", async ({ home }) => {
  const server = await Server.start(home);
  const signIn = (key: string) =>
    fetch(`${server.url}/session`, { method: "POST", headers: { Authorization: `Bearer ${key}` } });
  expect((await signIn(await server.key("build-1", "agent"))).status).toBe(403);

  const response = await signIn(await server.key("ada", "operator"));
  const [cookie] = response.headers.getSetCookie();
  expect(cookie).toContain("HttpOnly; SameSite=Strict");
  const Cookie = cookie.split(";")[0];
  const proof = { "Wakeline-Session": (await response.json()).proof };
  const status = (headers = {}) => statusOf(`${server.url}/api/status`, headers);
  expect(await status({ Cookie })).toBe(401);
  expect(await status(proof)).toBe(401);
  expect(await status({ Cookie, ...proof })).toBe(200);
  await fetch(`${server.url}/session`, { method: "DELETE", headers: { Cookie, ...proof } });
  expect(await status({ Cookie, ...proof })).toBe(401);
});

test("a stream tells of each change, and ends when its key is revoked", async ({ home }) => {
  const server = await Server.start(home);
  const headers = { Authorization: `Bearer ${await server.key("guest", "viewer")}` };
  const { body } = await fetch(`${server.url}/changes`, { headers });
  let heard = "";
  const ended = (async () => {
    for await (const piece of body!.pipeThrough(new TextDecoderStream())) heard += piece;
  })();
  await expect.poll(() => heard).toContain("data: changed");
  heard = "";
  await home.ok(["peer", "add", "heron"]);
  await expect.poll(() => heard).toContain("data: changed");
  await home.ok(["access", "revoke", "guest"]);
  await ended;
});

test("bodies, wrong keys and connections are limited, each with its reason", async ({ home }) => {
  const server = await Server.start(home);
  const key = await server.key("ada", "operator");
  const { hostname, port, host } = new URL(server.url);
  const open = async () => {
    const socket = connect(Number(port), hostname);
    await once(socket, "connect");
    return socket;
  };
  const exchange = async (...lines: string[]) => {
    const socket = await open();
    socket.write([...lines, `Host: ${host}`, "Connection: close", "", ""].join("\r\n"));
    return text(socket);
  };

  const announced = [`Authorization: Bearer ${key}`, "Content-Length: 3000000"];
  expect(await exchange("POST /api/search HTTP/1.1", ...announced)).toContain(
    "at most 2097152 bytes",
  );
  expect((await server.call(key, "no.such")).status).toBe(404);

  const statuses = [];
  for (let attempt = 0; attempt < 11; attempt++) {
    statuses.push((await server.call("wrong", "status")).status);
  }
  expect(statuses).toEqual([...Array(10).fill(401), 429]);
  await server.ok(key, "status");

  const held = [];
  for (let count = 0; count < 768; count++) held.push(await open());
  expect(await exchange("GET /health HTTP/1.1")).toContain("limit of 768 connections");
  for (const socket of held) socket.destroy();
  await expect.poll(() => exchange("GET /health HTTP/1.1")).toContain("200 OK");
});
