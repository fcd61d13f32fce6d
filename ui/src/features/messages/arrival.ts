import type { Data } from "$lib/api";

/** When something that was just sent is expected to reach its agent. */
export const ARRIVES: Record<Data<"message.send">["arrives"], string> = {
  now: "Its agent is being woken.",
  "this-turn": "It arrives after the agent's next tool call.",
  "after-answer": "It arrives once the agent's request or question is answered.",
  "next-prompt": "It arrives with the agent's next prompt.",
  "next-run": "It arrives when this peer next starts.",
};
