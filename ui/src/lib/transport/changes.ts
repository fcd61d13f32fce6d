// Follows the server's stream of changes. A browser allows only six connections to one server, so
// one tab holds the stream, and tells the others.
import { ask, session } from "./session.svelte";

type News = "changed" | "lost";

/** The server says something every ten seconds. */
const SILENCE_MS = 25_000;
const RETRY_MS = 1000;

export function followServer(onChange: () => void) {
  const otherTabs = new BroadcastChannel("changes");
  const hear = (news: News) => {
    session.isConnected = news === "changed";
    if (news === "changed") onChange();
  };
  otherTabs.onmessage = ({ data }) => hear(data);
  const tell = (news: News) => {
    otherTabs.postMessage(news);
    hear(news);
  };
  void navigator.locks.request("changes", async () => {
    for (;;) {
      await Promise.allSettled([listen(() => tell("changed"))]);
      tell("lost");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  });
}

/** Settles when the stream ends or falls silent. A new stream begins with a change. */
async function listen(onChange: () => void) {
  const silence = new AbortController();
  let timer = setTimeout(() => silence.abort(), SILENCE_MS);
  try {
    const { body } = await ask("/changes", { signal: silence.signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    while (reader) {
      const { done, value } = await reader.read();
      if (done) return;
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(), SILENCE_MS);
      // A heartbeat has no letter in it, however a proxy cuts the stream.
      if (/\w/.test(value)) onChange();
    }
  } finally {
    clearTimeout(timer);
  }
}
