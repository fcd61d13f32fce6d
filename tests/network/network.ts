// Hosts in network namespaces of their own, on one bridge that leads nowhere else.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { onTestFinished } from "vitest";

const ip = (...args: string[]) => execFileSync("ip", args);

export interface Host {
  address: string;
  /** The words that run a command on it. */
  under: string[];
  /** From now on its packets vanish, with no error on either side. */
  cut(): void;
  mend(): void;
}

export class Network {
  private readonly name = `wakeline-${randomBytes(4).toString("hex")}`;
  private hosts = 0;

  constructor() {
    this.namespace(this.name);
    ip("-n", this.name, "link", "add", "switch", "up", "type", "bridge");
  }

  host(): Host {
    const number = ++this.hosts;
    const [name, port, address] = [`${this.name}-${number}`, `port${number}`, `10.77.0.${number}`];
    this.namespace(name);
    ip("-n", this.name, "link", "add", port, "up", "type", "veth", "peer", "eth0", "netns", name);
    ip("-n", name, "address", "add", `${address}/24`, "dev", "eth0");
    ip("-n", name, "link", "set", "eth0", "up");
    const mend = () => ip("-n", this.name, "link", "set", port, "master", "switch");
    const cut = () => ip("-n", this.name, "link", "set", port, "nomaster");
    mend();
    return { address, under: ["ip", "netns", "exec", name], cut, mend };
  }

  private namespace(name: string) {
    ip("netns", "add", name);
    onTestFinished(() => void ip("netns", "delete", name));
  }
}
