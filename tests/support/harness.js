// Stands in for a harness: one long-lived process that starts hooks, MCP servers and commands.
import { spawn } from "node:child_process";

const children = new Map();

process.on("message", ({ id, start, input, end }) => {
  if (start) children.set(id, launch(id, start));
  if (input) children.get(id).stdin.write(input);
  if (end) children.get(id).stdin.end();
});
process.on("disconnect", () => process.exit());

function launch(id, { program, args, cwd, env }) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  child.stdin.on("error", () => {});
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => process.send({ id, stream, text }));
  }
  child.on("spawn", () => process.send({ id, pid: child.pid }));
  child.on("close", (status) => process.send({ id, closed: true, status }));
  return child;
}
