import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { createServer as createTlsServer } from "node:tls";
import { onTestFinished } from "vitest";
import { answer, scriptedEndpoint } from "../support/endpoint.ts";
import { expect, type Home, test } from "../support/index.ts";
import { BRAIN, FERRY, Persona } from "../support/persona.ts";

const ASK = ["persona", "run", "When does the ferry leave?"];

const send = (body: object) => (response) => response.end(JSON.stringify(body));

async function refusal(persona: Persona, env = {}) {
  return persona.home.refused(ASK, { token: await persona.wake(), env });
}

/** Starts a server on loopback that lives until the test ends, and gives its port. */
async function listen(server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

function forward(socket, url: string) {
  const target = connect(Number(new URL(url).port), "127.0.0.1");
  for (const end of [socket, target]) end.on("error", () => end.destroy());
  socket.pipe(target).pipe(socket);
}

/** A self-signed certificate for 127.0.0.1. */
function certificate(home: Home) {
  const [key, cert] = [join(home.root, "key.pem"), join(home.root, "cert.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test";
  const extensions = ["subjectAltName=IP:127.0.0.1", "basicConstraints=CA:FALSE"];
  const args = [...request.split(" "), ...extensions.flatMap((one) => ["-addext", one])];
  execFileSync("openssl", [...args, "-keyout", key, "-out", cert], { stdio: "ignore" });
  return { path: cert, key: readFileSync(key), cert: readFileSync(cert) };
}

test("F9: what a model wrote in a checkpoint is no evidence in the next cycle", async ({
  home,
}) => {
  const endpoint = await scriptedEndpoint();
  const persona = await Persona.create(home, endpoint.url);
  const invented = "The ferry to the island is free every morning.";
  endpoint.play(answer({ ...FERRY, statement: invented }));
  const { path } = await persona.cycle("Is it true that dogs ride free?");

  for (const quote of [invented, "dogs ride free"]) {
    endpoint.play(answer({ statement: quote, path, quote }));
    expect((await refusal(persona)).message).toContain("which are no evidence");
  }
  expect(JSON.stringify(endpoint.requests[1].body.response_format)).not.toContain("free");
  const { result } = await home.ok([
    "wake",
    "show",
    String((await home.ok(["wake", "list", "wren"])).wakes[0].seq),
  ]);
  expect(result).toMatchObject({ flagged: true, shortfalls: [{ fact: 1, cause: "misquoted" }] });
  endpoint.play(answer({ ...FERRY, path }));
  expect((await persona.cycle()).facts).toMatchObject([{ quote: FERRY.quote }]);
});

test("F10: the schema suits Claude, and the base URL need not end in /v1", async ({ home }) => {
  const endpoint = await scriptedEndpoint();
  const persona = await Persona.create(
    home,
    endpoint.url.replace("/v1", "/v1beta/openai/"),
    "claude-haiku-4-5",
  );
  endpoint.play(answer(FERRY));
  await persona.cycle();
  const [{ url, body }] = endpoint.requests;
  expect(url).toBe("/v1beta/openai/chat/completions");
  expect(JSON.stringify(body.response_format)).not.toMatch(/"(max|min)[A-Z]/);
});

test("F10: other models get a bounded schema, unless the endpoint refuses it", async ({ home }) => {
  const endpoint = await scriptedEndpoint();
  const persona = await Persona.create(home, endpoint.url, "house-model");
  const error = { message: "For 'array' type, property 'maxItems' is not supported" };
  endpoint.play((response) => send({ error })(response.writeHead(400)), answer(FERRY));
  await persona.cycle();
  const schemas = endpoint.requests.map(({ body }) => JSON.stringify(body.response_format));
  expect(schemas.map((schema) => /maxItems|maxLength/.test(schema))).toEqual([true, false]);
});

test("F10: a question that was cut, or an error inside a 200, is refused by name", async ({
  home,
}) => {
  const endpoint = await scriptedEndpoint();
  const persona = await Persona.create(home, endpoint.url);
  persona.commit({ files: { "brain.md": `${BRAIN}\n${"The tide turns twice. ".repeat(1000)}` } });
  const choices = [{ message: { content: JSON.stringify({ facts: [FERRY] }) } }];
  const error = { code: 402, message: "Out of credit" };
  for (const [body, cause] of [
    [{ choices, usage: { prompt_tokens: 2048 } }, "cut the question short: it read 2048 tokens"],
    [{ error }, "reported an error (402): Out of credit"],
    [{ choices: [{ ...choices[0], finish_reason: "error", error }] }, "Out of credit"],
  ] as const) {
    endpoint.play(send(body));
    expect((await refusal(persona)).message).toContain(cause);
  }
  endpoint.play(send({ error: { code: 502 } }), send({ choices, usage: { prompt_tokens: 5200 } }));
  expect((await persona.cycle()).facts).toHaveLength(1);
});

test("F10: SSL_CERT_FILE names the authorities to trust", async ({ home }) => {
  const endpoint = await scriptedEndpoint();
  const { path, key, cert } = certificate(home);
  const port = await listen(
    createTlsServer({ key, cert }, (socket) => forward(socket, endpoint.url)),
  );
  const persona = await Persona.create(home, `https://127.0.0.1:${port}/v1`);
  expect((await refusal(persona)).message).toContain("certificate");
  const empty = { SSL_CERT_FILE: home.file("empty.pem", "") };
  expect((await refusal(persona, empty)).message).toMatch(/SSL_CERT_FILE.*not a file of PEM/);

  endpoint.play(answer(FERRY));
  const trusting = { token: await persona.wake(), env: { SSL_CERT_FILE: path } };
  expect((await home.ok(ASK, trusting)).facts).toHaveLength(1);
});

test("F10: a remote endpoint is reached through a SOCKS proxy", async ({ home }) => {
  const endpoint = await scriptedEndpoint();
  const asked: string[] = [];
  const proxy = createServer(async (socket) => {
    await once(socket, "data");
    socket.write(Buffer.from([5, 0]));
    const [request] = await once(socket, "data");
    asked.push(request.subarray(5, -2).toString());
    socket.write(Buffer.from([5, 0, 0, 1, 127, 0, 0, 1, 0, 0]));
    forward(socket, endpoint.url);
  });
  // With socks5h the proxy resolves the name, so nothing leaves loopback.
  const env = { all_proxy: `socks5h://127.0.0.1:${await listen(proxy)}` };
  const persona = await Persona.create(home, "http://models.invalid/v1");
  await home.ok(["persona", "approve", "http://models.invalid/v1"]);
  endpoint.play(answer(FERRY));
  expect((await home.ok(ASK, { token: await persona.wake(), env })).facts).toHaveLength(1);
  expect(asked).toEqual(["models.invalid"]);
});
