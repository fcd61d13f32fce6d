// Runs the CLI as an agent's sandbox does, under bubblewrap.
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { CLI, type Home, type RunOptions } from "./home.ts";

const SENDTO: Partial<Record<NodeJS.Architecture, number>> = { x64: 44, arm64: 206 };

/** A seccomp filter under which a write to a socket fails with EPERM, as in Codex's sandbox. */
function noSocketWrites() {
  const sendto = SENDTO[process.arch];
  if (!sendto) throw new Error(`The number of sendto on ${process.arch} is not known`);
  const instructions = [
    { code: 0x20, skipIfFalse: 0, value: 0 }, // Load the system call's number.
    { code: 0x15, skipIfFalse: 1, value: sendto }, // Compare it.
    { code: 0x06, skipIfFalse: 0, value: 0x0005_0001 }, // Fail with EPERM.
    { code: 0x06, skipIfFalse: 0, value: 0x7fff_0000 }, // Allow.
  ];
  const filter = Buffer.alloc(8 * instructions.length);
  for (const [index, { code, skipIfFalse, value }] of instructions.entries()) {
    filter.writeUInt16LE(code, 8 * index);
    filter.writeUInt8(skipIfFalse, 8 * index + 3);
    filter.writeUInt32LE(value, 8 * index + 4);
  }
  return filter;
}

/** Every file is read-only in it, the temporary folder's too, but for those in `writable`. */
export class Sandbox {
  private readonly home: Home;
  private readonly script: string;
  private readonly mounts: string[];

  constructor(home: Home, { writable = [] }: { writable?: string[] } = {}) {
    this.home = home;
    const filter = home.file("seccomp.bpf", noSocketWrites());
    this.script = `exec bwrap --unshare-user --seccomp 3 "$@" 3<'${filter}'`;
    const binds = writable.flatMap((folder) => ["--bind", folder, folder]);
    this.mounts = ["--ro-bind", "/", "/", "--dev", "/dev", ...binds];
  }

  /** Starts the CLI and leaves it running. */
  spawn(args: string[], { token, cwd }: RunOptions = {}) {
    const words = ["-c", this.script, "sh", ...this.mounts, CLI, ...args];
    return this.home.start("sh", words, { cwd, env: { WAKELINE_TOKEN: token } });
  }

  /** The `data` of a command that must succeed. */
  async ok(args: string[], options?: RunOptions) {
    return (await this.json(args, options, 0)).data;
  }

  /** The `error` of a command that must be refused with status 1. */
  async refused(args: string[], options?: RunOptions) {
    return (await this.json(args, options, 1)).error;
  }

  private async json(args: string[], options: RunOptions | undefined, expected: number) {
    const child = this.spawn(["--json", ...args], options);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout!),
      text(child.stderr!),
      once(child, "close"),
    ]);
    if (status === expected) return JSON.parse(stdout);
    throw new Error(`wakeline ${args.join(" ")} exited with ${status}\n${stdout}${stderr}`);
  }
}
