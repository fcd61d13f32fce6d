// A hook of the user's own, beside Wakeline's. It is silent unless a test gives it an answer.
import type { Box } from "./box.ts";

/** The `hooks` of an agent's settings, which Claude Code, Codex and Gemini CLI all write alike. */
export function otherHooks(box: Box, events: string[]) {
  const script = box.write(
    "other-hook/run.sh",
    `answer="$(dirname "$0")/$1.json"
cat >/dev/null
if [ -f "$answer" ]; then cat "$answer"; rm "$answer"; else echo '{}'; fi
`,
  );
  const hooks: Record<string, object[]> = {};
  for (const event of events) {
    hooks[event] = [{ hooks: [{ type: "command", command: `sh ${script} ${event}` }] }];
  }
  return hooks;
}

export function answerOnce(box: Box, event: string, answer: object) {
  box.write(`other-hook/${event}.json`, answer);
}
