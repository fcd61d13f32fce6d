// The first program in a box. Over Node's IPC channel, it hands the test a port on the box's own
// loopback, and then runs each command that the test sends. A message with no command gets another port.
import { execFile } from "node:child_process";
import { createServer } from "node:net";

const listener = createServer().listen(0, "127.0.0.1", () => {
  process.send("listening", listener, () => listener.close());
});

process.on("message", ({ id, command, cwd, env }) => {
  if (!command) {
    const another = createServer().listen(0, "127.0.0.1", () => {
      process.send({ id }, another, () => another.close());
    });
    return;
  }
  const [program, ...args] = command;
  const options = { cwd, env: { ...process.env, ...env, PWD: cwd }, maxBuffer: Infinity };
  const child = execFile(program, args, options, (error, stdout) => {
    process.send({ id, stdout, failure: error && `${error.message}\n${stdout}` });
  });
  child.stdin.end();
});

// When this process ends, the kernel ends every other one in the box.
process.on("disconnect", () => process.exit());
