// Checks a bundle by the rules of docs/bundle-format.md. It shares no code with Wakeline.
import { createHash } from "node:crypto";

const sha256 = (bytes: Buffer) => createHash("sha256").update(bytes).digest("hex");
export const hex = (digits: string) => Buffer.from(digits, "hex");
export const u64 = (value: number) => hex(value.toString(16).padStart(16, "0"));
export const framed = (...fields: (string | Buffer)[]) =>
  sha256(
    Buffer.concat(
      fields.map((field) => Buffer.from(field)).flatMap((bytes) => [u64(bytes.length), bytes]),
    ),
  );

function check(holds: boolean, fault: string) {
  if (!holds) throw new Error(fault);
}

/** Returns the head as `SEQ:HASH`, or throws. */
export function verifyBundle(bytes: Buffer) {
  const covered = bytes.subarray(0, bytes.lastIndexOf("\n", -2) + 1);
  const [header, ...events] = covered
    .toString()
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  check(header.format === "wakeline.bundle/v1", "format");
  const erased = events
    .filter((e) => e.kind === "bodies.erased")
    .flatMap((e) => JSON.parse(e.refs).seqs);

  let hash = "00".repeat(32);
  for (const [index, e] of events.entries()) {
    const text = [e.subject, e.actor, e.tier, e.at, e.recordedAt, e.refs];
    hash = framed(
      "wakeline.event/v1",
      hex(hash),
      u64(e.seq),
      e.kind,
      u64(e.version),
      ...text,
      hex(e.digest),
    );
    check(e.seq === index + 1 && e.hash === hash, `hash of ${e.seq}`);
    if (e.body === null) {
      const withheld = e.tier !== "shared" || (header.peers && !header.peers.includes(e.subject));
      check(e.salt === null && (withheld || erased.includes(e.seq)), `body of ${e.seq}`);
    } else {
      check(framed("wakeline.body/v1", hex(e.salt), e.body) === e.digest, `digest of ${e.seq}`);
    }
  }
  check(header.head.seq === events.length && header.head.hash === hash, "head");
  check(
    bytes.subarray(covered.length).toString() === `{"sha256":"${sha256(covered)}"}\n`,
    "checksum",
  );
  return `${events.length}:${hash}`;
}
