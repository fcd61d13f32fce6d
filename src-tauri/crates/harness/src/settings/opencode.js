// Wakeline's plugin for OpenCode. `wakeline connect opencode` writes it, and overwrites any change.
//
// It adds the MCP server, reports what each session does to `wakeline hook opencode`, and puts the
// self-view into the system prompt, which no compaction removes. Messages go into the conversation.
import { spawnSync } from "node:child_process";

// prettier-ignore
const SETTINGS = {};

// By session. A personal and a committed copy of this plugin may both be loaded, and either may get the answer.
const told = (globalThis.wakelineTold ??= new Map());

export const Wakeline = async ({ client, directory }) => {
  /** By id: `{ parent, isNew, isStarted, isBusy, turn, model, lastSaid, mail, error, prompts }`. */
  const sessions = new Map();

  function session(id) {
    if (!sessions.has(id)) sessions.set(id, {});
    return sessions.get(id);
  }

  /** The ids of a session's requests and questions that wait for the user. */
  function prompts(id) {
    return (session(id).prompts ??= new Set());
  }

  function ask(name, id, request_id, tool_name, tool_input) {
    prompts(id).add(request_id);
    send(name, id, { request_id, tool_name, tool_input });
  }

  /** The conversation that a subagent's session belongs to. */
  function rootOf(id) {
    const { parent } = session(id);
    return parent ? rootOf(parent) : id;
  }

  /** Blocks, so that events arrive in order and none is lost when OpenCode exits. */
  function send(name, id, fields = {}) {
    const event = SETTINGS.events.find((event) => event.name === name);
    if (!event) return;
    const { parent, turn, model, lastSaid } = session(id);
    const payload = {
      hook_event_name: name,
      session_id: rootOf(id),
      agent_id: parent ? id : undefined,
      parent_session_id: parent,
      prompt_id: turn,
      cwd: directory,
      model,
      is_prompt_up: prompts(id).size > 0,
      last_assistant_message: name === "StopFailure" ? undefined : lastSaid,
      ...fields,
    };
    const { stdout } = spawnSync(SETTINGS.program, SETTINGS.hook, {
      input: JSON.stringify(payload),
      cwd: directory,
      encoding: "utf8",
      timeout: event.seconds * 1000,
      windowsHide: true,
    });
    const [context, mail] = splitAtMail(contextIn(stdout) ?? "");
    if (mail) session(id).mail = [session(id).mail, mail].filter(Boolean).join("\n");
    if (!context) return;
    const earlier = name === "SessionStart" ? [] : (told.get(id) ?? []);
    told.set(id, [...earlier, context]);
  }

  /** A command that Escape has stopped returns after its turn has ended. */
  function progress(name, id, fields) {
    if (session(id).isBusy) send(name, id, fields);
  }

  function takeMail(id) {
    const { mail } = session(id);
    session(id).mail = undefined;
    return mail;
  }

  /** OpenCode reports an idle session twice after an abort, and its error before either. */
  function endTurn(id) {
    const state = session(id);
    if (!state.isBusy) return;
    state.isBusy = false;
    state.turn = undefined;
    prompts(id).clear();
    if (state.parent) return;
    if (state.error?.name === "MessageAbortedError") send("Interrupt", id);
    else if (state.error) send("StopFailure", id, failure(state.error));
    else send("Stop", id);
  }

  function end(id) {
    const state = session(id);
    if (!state.isStarted || state.parent) return;
    endTurn(id);
    send("SessionEnd", id, { reason: "other" });
    sessions.delete(id);
    told.delete(id);
  }

  /** OpenCode ends no session at `/new`. One that the user has left frees its peer for the next. */
  function start(id) {
    for (const [other, state] of sessions) {
      if (other !== id && !state.isBusy) end(other);
    }
    send("SessionStart", id, { source: session(id).isNew ? "startup" : "resume" });
  }

  function hear(type, details) {
    const id = details.sessionID ?? details.info?.id;
    switch (type) {
      case "session.created":
        sessions.set(id, { parent: details.info.parentID, isNew: true });
        break;
      case "session.deleted":
        end(id);
        break;
      case "session.status":
        if (details.status.type === "busy") session(id).isBusy = true;
        break;
      case "session.error":
        if (id) session(id).error = details.error;
        break;
      case "session.idle":
        endTurn(id);
        break;
      case "session.compacted":
        // A full context is reported as an error, which the compaction has mended.
        session(id).error = undefined;
        if (!session(id).parent) send("SessionStart", id, { source: "compact" });
        break;
      case "permission.asked":
        ask("PermissionRequest", id, details.id, details.permission, details.metadata);
        break;
      case "question.asked":
        ask("Question", id, details.id, "question", { questions: details.questions });
        break;
      case "permission.replied":
      case "question.replied":
      case "question.rejected":
        prompts(id).delete(details.requestID);
        progress("Replied", id, { request_id: details.requestID });
        break;
    }
  }

  return {
    async config(config) {
      addServer(config);
      allowTools(config);
    },

    async event({ event }) {
      hear(event.type, event.properties ?? {});
    },

    async "chat.message"({ sessionID: id }, { message, parts }) {
      const state = session(id);
      if (!state.isNew && !state.isStarted) {
        const stored = await client.session.get({ path: { id } });
        state.parent = stored.data?.parentID;
      }
      const wasStarted = state.isStarted;
      if (!state.isBusy || !state.turn) state.turn = message.id;
      state.isStarted = true;
      state.isBusy = true;
      state.model = message.model?.modelID;
      state.lastSaid = undefined;
      state.error = undefined;
      if (state.parent) return;
      if (!wasStarted) start(id);
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      send("UserPromptSubmit", id, { prompt: typed.map((part) => part.text).join("\n") });
      const last = parts.at(-1);
      const text = last && takeMail(id);
      if (!text) return;
      const place = { id: `${last.id}w`, sessionID: id, messageID: message.id };
      parts.push({ ...place, type: "text", text, synthetic: true });
    },

    async "experimental.chat.system.transform"({ sessionID: id }, { system }) {
      for (const context of told.get(id) ?? []) {
        if (!system.includes(context)) system.push(context);
      }
      // Until the conversation has a place for it.
      if (id && session(id).mail) system.push(session(id).mail);
    },

    async "experimental.text.complete"({ sessionID: id }, { text }) {
      session(id).lastSaid = text;
    },

    async "tool.execute.before"({ sessionID: id, tool }, { args }) {
      if (tool === "bash") send("PreToolUse", id, { tool_name: tool, tool_input: args });
    },

    async "tool.execute.after"({ sessionID: id, tool, callID, args }, result) {
      progress("PostToolUse", id, { tool_name: tool, tool_use_id: callID, tool_input: args });
      if (session(id).mail && typeof result?.output === "string") {
        result.output += `\n\n${takeMail(id)}`;
      }
    },

    async "shell.env"({ sessionID: id }, { env }) {
      if (id) env.WAKELINE_SESSION = rootOf(id);
    },

    async dispose() {
      for (const id of sessions.keys()) end(id);
    },
  };
};

function failure({ name, data }) {
  return { error: name, error_details: data?.message };
}

/** The self-view in an answer, and the messages after it. Either may be empty. */
function splitAtMail(text) {
  const start = text.search(/^<wakeline-messages>$/m);
  return start < 0 ? [text, ""] : [text.slice(0, start), text.slice(start)];
}

/** Nothing, where Wakeline is not installed or did not answer in time. */
function contextIn(answer) {
  try {
    return JSON.parse(answer).hookSpecificOutput?.additionalContext;
  } catch {
    return undefined;
  }
}

/** The user's own entry comes first, then a project's, then the personal one. */
function addServer(config) {
  config.mcp ??= {};
  const present = config.mcp.wakeline;
  if (present && !present.command?.includes("--if-connected")) return;
  config.mcp.wakeline = { type: "local", command: [SETTINGS.program, ...SETTINGS.mcp] };
}

/** The last matching rule wins, so these go last, unless the user has ruled on these tools. */
function allowTools(config) {
  const given = config.permission;
  const rules = typeof given === "string" ? { "*": given } : { ...given };
  const hasRuled = Object.keys(rules).some((pattern) => pattern.startsWith("wakeline"));
  if (hasRuled || rules["*"] === "deny") return;
  for (const tool of SETTINGS.allowed) rules[`wakeline_${tool}`] = "allow";
  config.permission = rules;
}
