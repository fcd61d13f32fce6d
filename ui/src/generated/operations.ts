// Generated from the Rust types by `npm run generate`. Do not edit.

export type KeyScope = "operator" | "viewer" | "agent";
export type NameAct =
  | ("sketched" | "assented" | "declined" | "vetoed")
  | "observed"
  | "recorded"
  | "withdrawn"
  | "handle";
export type RecordKind =
  "deed" | "note" | "commitment" | "habit" | "stall" | "self-description" | "ritual";
export type Basis = "observed" | "declared";
export type ClaimClass = "note" | "merge-eligibility" | "lane-state" | "lifecycle";
/**
 * What a claim that Wakeline made itself is about. The most pressing comes first.
 */
export type Aspect = ("uncommitted" | "check") | "overlap" | "branch" | "merge";
export type ClaimState = "fresh" | "stale" | "unverified" | "closed";
export type Tier = "shared" | "operator" | "private";
export type ExchangeKind = "message" | "handover";
export type RuntimeState =
  ("DORMANT" | "BOUND_NOT_INFERENCING" | "INFERENCING" | "CHECKPOINTING") | "NEEDS_RECOVERY";
/**
 * What is known about whether a model ran.
 */
export type Inference = ("not-started" | "confirmed") | "unconfirmed";
export type PersonaStepName =
  "WAKING" | "BRAIN_BOUND" | "ORGAN_ACTIVE" | "ASKING" | "ANSWERED" | "CHECKPOINTED" | "DORMANT";
export type PersonaOutcome = ("checkpointed" | "failed" | "cancelled") | "interrupted" | "slept";
/**
 * Why a piece fell short.
 */
export type ShortfallCause =
  ("contradicted" | "other-repository") | "unsupported" | "other-file" | "misquoted" | "unrelated";
export type PersonaRecovery = "nothing-to-do" | "finished" | "rolled-back";
/**
 * Where a pack was found, in the order of the search.
 */
export type PackOrigin = ("home" | "built-in") | "folder";
/**
 * How a pack stands with its report. Production takes only `ratified`.
 */
export type PackSeal =
  "ratified" | "unratified" | "report-missing" | "broken" | "foreign-report" | "edited" | "failed";
export type PackAct = "ratified" | "rejected" | "promoted";
export type Doubt = "resembles" | "shared-tree" | "amends-another";
export type PeerState = "awake" | "dormant" | "lapsed";
export type WaitReason = "permission" | "question" | "finished" | "error" | "interrupted" | "new";
export type RosterOrder = "active" | "name" | "deeds";
export type Activity = "working" | "waiting" | "unknown";
export type StepStatus = "pending" | "in_progress" | "completed";
/**
 * How two peers worked together. The first four are deliberate acts of one for the other.
 */
export type TieKind = ("handovers" | "messages") | "commitments" | "names" | "commits" | "files";
export type Grain = "hour" | "day" | "week";
/**
 * A direction with sustained motion.
 */
export type Lane = "steady" | "new" | "quiet";
export type MarkerKind = "name" | "habit" | "lane" | "growth";
/**
 * The most urgent first, which is the order in which they are listed.
 */
export type AttentionKind =
  | "permission"
  | "question"
  | "error"
  | "lapsed"
  | "silent"
  | "refuted"
  | "overlap"
  | "ready"
  | "stale"
  | "loss";
/**
 * In the order in which they are shown.
 */
export type Topic =
  | "task"
  | "last-task"
  | "plan"
  | "failing"
  | "follow-ups"
  | "identity"
  | "handed"
  | "commitments"
  | "owed"
  | "sketches"
  | "stop"
  | "claims"
  | "earlier-tasks"
  | "deeds"
  | "stalls"
  | "notes"
  | "habits"
  | "rituals"
  | "self-descriptions"
  | "colleagues"
  | "growth"
  | "trajectory"
  | "lanes"
  | "moves";
/**
 * A text, or a text with the events that bear it out.
 */
export type Stated =
  | string
  | {
      text: string;
      /**
       * The numbers of events on the trail.
       */
      evidence?: Citation[] | null;
    };
/**
 * An event's number, also as a self-view writes it: `"#3120"`.
 */
export type Citation = number | string;
/**
 * What a belief is about.
 */
export type Aspect2 = "name" | "commitment" | "habit" | "lane";
export type DivergenceClass = "LOSS" | "UNCLASSIFIED" | "GROWTH";
export type Reading = ("too-little-baseline" | "no-signal") | "too-early" | "no-room" | "signal";
/**
 * In the order in which they are listed.
 */
export type ReviewKind = "loss" | "unclassified" | "probe" | "name" | "link" | "credit";
export type Verdict = "noted" | "growth" | "dismissed";
export type FlagBasis = "observed" | "declared";
export type Choice = "first" | "last" | "expanded" | "collapsed" | "yes" | "no";
/**
 * The places whose parts can be arranged.
 */
export type Screen = ("sidebar" | "overview") | "peer";
/**
 * Only the order among the nodes of one screen matters.
 */
export type Layout = LayoutNode[];
export type ResolvedOn = "window-opened" | "profile-changed";
export type UsageBy = "peer" | "model" | "day" | "repository" | "branch" | "run";
/**
 * A program that runs a coding agent.
 */
export type Harness = "claude-code" | "codex" | "gemini" | "cursor" | "opencode";
export type Change = "create" | "update" | "delete";
export type DoctorVerdict = "ok" | "warning" | "problem";
/**
 * When a message is expected to reach its agent.
 */
export type Arrives = "next-prompt" | "now" | "this-turn" | "after-answer" | "next-run";
export type ExportFormat = "bundle" | "html";

export interface Operations {
  "config.show": {
    /**
     * Show the configuration
     */
    request: {};
    data: ConfigData;
  };
  "config.set": {
    /**
     * Set one key of config.toml, keeping the rest of the file as it is
     */
    request: {
      /**
       * A dotted TOML key. Quote a part that holds a dot or a space
       */
      key: string;
      /**
       * JSON, or else plain text. null removes the key
       */
      value: unknown;
    };
    data: ConfigData;
  };
  "operator.list": {
    /**
     * List the operators who have acted in this home
     */
    request: {};
    data: OperatorList;
  };
  "repository.list": {
    /**
     * List the repositories that the team works in
     */
    request: {};
    data: RepositoryList;
  };
  "repository.watch": {
    /**
     * Choose whether the window imports new commits from an imported folder
     */
    request: {
      /**
       * A folder that has been imported
       */
      path: string;
      /**
       * Stop watching it
       */
      off?: boolean;
    };
    data: RepositoryList;
  };
  "access.add": {
    /**
     * Make a key for a person or a machine to reach `wakeline serve` with. It is shown once
     */
    request: {
      /**
       * Whose it is, such as ada or build-1. Each event that it appends shows this
       */
      name: string;
      scope: KeyScope;
      /**
       * Let an agent's key act as this peer too. It may be repeated
       */
      peer?: string[];
    };
    data: NewKey;
  };
  "access.list": {
    /**
     * List the keys, with their scopes and peers
     */
    request: {
      /**
       * How many to list [default: 100]
       */
      limit?: number | null;
    };
    data: KeyList;
  };
  "access.give": {
    /**
     * Let an agent's key act as a peer that it did not create
     */
    request: {
      /**
       * The key's name
       */
      name: string;
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
    };
    data: KeyView;
  };
  "access.revoke": {
    /**
     * End a key at once, with its open streams and browser sessions
     */
    request: {
      /**
       * The key's name
       */
      name: string;
    };
    data: KeyView;
  };
  "name.sketch": {
    /**
     * Propose a name for another peer. It becomes that peer's only if the peer accepts it
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * The name that is offered
       */
      name: string;
      /**
       * Why it fits
       */
      reason: string;
    };
    data: Round;
  };
  "name.assent": {
    /**
     * Accept a name that was proposed for the calling peer
     */
    request: {
      /**
       * The round, as `name rounds` shows it
       */
      round: number;
      /**
       * Why, in a few words
       */
      reason?: string | null;
    };
    data: Round;
  };
  "name.decline": {
    /**
     * Turn down a name that was proposed for the calling peer
     */
    request: {
      /**
       * The round, as `name rounds` shows it
       */
      round: number;
      /**
       * Why, in a few words
       */
      reason?: string | null;
    };
    data: Round;
  };
  "name.veto": {
    /**
     * Veto a proposed name. If it was accepted, the former name returns
     */
    request: {
      /**
       * The round, as `name rounds` shows it
       */
      round: number;
      /**
       * What is wrong with it
       */
      reason: string;
    };
    data: Round;
  };
  "name.withdraw": {
    /**
     * Take back a name that you proposed, while it waits for an answer
     */
    request: {
      /**
       * The round, as `name rounds` shows it
       */
      round: number;
      /**
       * Why, in a few words
       */
      reason?: string | null;
    };
    data: Round;
  };
  "name.record": {
    /**
     * Enter a name that a peer took in the past. It holds from that time until the next name
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * The name that it took
       */
      name: string;
      /**
       * When it took that name
       */
      at: string;
      /**
       * How the name came about
       */
      reason?: string | null;
    };
    data: NameHistoryData;
  };
  "name.rounds": {
    /**
     * List the proposed names that wait for an answer
     */
    request: {
      /**
       * Without it, the whole team's
       */
      peer?: string | null;
      /**
       * How many to list [default: 50]
       */
      limit?: number | null;
      /**
       * Show them as they were at this time
       */
      asOf?: string | null;
    };
    data: RoundList;
  };
  "name.history": {
    /**
     * Show how a peer's names and handles came to be
     */
    request: {
      /**
       * Without it, the whole team's
       */
      peer?: string | null;
      /**
       * How many of the newest to list [default: 200]
       */
      limit?: number | null;
      /**
       * How many of the newest to skip
       */
      offset?: number | null;
      /**
       * Only what had happened by this time
       */
      asOf?: string | null;
    };
    data: NameHistoryData;
  };
  record: {
    /**
     * Put a deed, note, commitment, habit, ritual, stall or self-description on the trail
     */
    request: {
      /**
       * What to remember, in plain words
       */
      text: string;
      /**
       * What it is [default: deed]
       */
      kind?: RecordKind | null;
      /**
       * An area of work that it served, such as core/queue
       */
      directions?: string[];
      /**
       * The record that it supersedes
       */
      replaces?: number | null;
      /**
       * The peer that a commitment is for
       */
      for?: string | null;
      /**
       * Only this peer may read it
       */
      private?: boolean;
      /**
       * Makes a retry safe: the same key gives the first result again
       */
      key?: string | null;
    };
    data: Written;
  };
  retire: {
    /**
     * Close a commitment, or retire a habit or any other record
     */
    request: {
      /**
       * The event that recorded it
       */
      seq: number;
      /**
       * Why, in a few words
       */
      reason?: string | null;
    };
    data: Written;
  };
  rituals: {
    /**
     * List the practices that peers share, with who began each and who took it up
     */
    request: {
      /**
       * How many to list [default: 50]
       */
      limit?: number | null;
      /**
       * Show them as they were at this time
       */
      asOf?: string | null;
    };
    data: RitualList;
  };
  "era.list": {
    /**
     * List the models that a peer has run on
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * Show them as they were at this time
       */
      asOf?: string | null;
    };
    data: EraList;
  };
  "era.add": {
    /**
     * Declare an era, in the past if need be. It outranks what was observed
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * The model that it ran on
       */
      model: string;
      /**
       * When the era began
       */
      since: string;
      /**
       * Without it, the era lasts until the next one that has no end
       */
      until?: string | null;
      /**
       * The model's tier, such as frontier or small
       */
      tier?: string | null;
      /**
       * The tool that ran it
       */
      harness?: string | null;
      /**
       * Something that it could do, such as vision
       */
      capabilities?: string[];
    };
    data: EraList;
  };
  "claim.list": {
    /**
     * List claims, after a look at their sources
     */
    request: {
      /**
       * Only this peer's
       */
      peer?: string | null;
      /**
       * Closed claims too, and those that have been stale for over a week
       */
      all?: boolean;
      /**
       * How many to list [default: 100]
       */
      limit?: number | null;
      /**
       * Show them as they were at this time
       */
      asOf?: string | null;
    };
    data: ClaimList;
  };
  "claim.close": {
    /**
     * Close a claim that no longer matters. It stays on the record
     */
    request: {
      /**
       * The claim, as `claim list` shows it
       */
      id: string;
    };
    data: ClaimList;
  };
  "message.list": {
    /**
     * List messages and handovers, and whether each has been delivered
     */
    request: {
      /**
       * Only those that this peer sent or was sent
       */
      peer?: string | null;
      /**
       * The most to list [default: 50]
       */
      limit?: number | null;
    };
    data: MessageList;
  };
  boots: {
    /**
     * List what a peer was shown at its past boots, newest first
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * How many to list [default: 10]
       */
      limit?: number | null;
      /**
       * Only what had happened by this time
       */
      asOf?: string | null;
    };
    data: BootList;
  };
  "persona.init": {
    /**
     * Give a peer a brain and checkpoints in a Git repository
     */
    request: {
      /**
       * The repository's root. A folder that is not one becomes one
       */
      dir: string;
      /**
       * The peer's handle. A new handle makes a peer
       */
      peer: string;
      /**
       * The person who answers for its commits
       */
      human: string;
      /**
       * The base URL of an OpenAI-compatible API, which mostly ends in /v1
       */
      endpoint: string;
      /**
       * The model's id at that endpoint
       */
      model: string;
      /**
       * Who serves the model [default: openai-compatible]
       */
      provider?: string | null;
      /**
       * The address on its commits [default: HANDLE@persona.invalid]
       */
      email?: string | null;
      /**
       * A committed file or folder that it may read, besides brain.md and its checkpoint
       */
      allow?: string[];
    };
    data: PersonaCreated;
  };
  "persona.wake": {
    /**
     * Verify a persona's repository and take its peer's lease. This starts no inference
     */
    request: {
      /**
       * The root of the persona's repository
       */
      dir: string;
      /**
       * The full hash that HEAD must have
       */
      head: string;
      /**
       * How long the run lasts without a renewal [default: 15m]
       */
      ttl?: string | null;
      /**
       * Score this run's work by this identity pack, not by the config's default
       */
      identity?: string | null;
      /**
       * Look for packs in this folder, before the home's and the built-in ones
       */
      packs?: string | null;
    };
    data: PersonaWoken;
  };
  "persona.run": {
    /**
     * Ask a woken persona one question, commit the checked facts, and return it to dormancy
     */
    request: {
      /**
       * What to ask of its allowlisted files
       */
      question: string;
      /**
       * How long the model may take [default: 2m]
       */
      timeout?: string | null;
    };
    data: CycleReceipt;
  };
  "persona.recover": {
    /**
     * Finish or roll back a cycle that was cut short, and free its lease. Your own edits are kept
     */
    request: {
      /**
       * The root of the persona's repository
       */
      dir: string;
    };
    data: PersonaRecovered;
  };
  "persona.show": {
    /**
     * Show a peer's persona, its last wake and its checkpoints
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * How many checkpoints to list [default: 10]
       */
      limit?: number | null;
    };
    data: PersonaShown;
  };
  "persona.approve": {
    /**
     * Let personas send their allowlisted files to an endpoint that is not on loopback
     */
    request: {
      /**
       * The endpoint, as the manifest has it
       */
      url: string;
      /**
       * Take the approval back
       */
      revoke?: boolean;
    };
    data: EndpointApproval;
  };
  "pack.list": {
    /**
     * List the identity packs
     */
    request: {
      /**
       * Look for packs in this folder, before the home's and the built-in ones
       */
      packs?: string | null;
    };
    data: PackList;
  };
  "pack.check": {
    /**
     * Check a pack's bounds, seal and digest, as production does
     */
    request: {
      /**
       * The pack's id
       */
      id: string;
      /**
       * Look for packs in this folder, before the home's and the built-in ones
       */
      packs?: string | null;
    };
    data: PackView;
  };
  "pack.ratify": {
    /**
     * Try a pack on the probe set; if it passes, write its sealed report and stamp it
     */
    request: {
      /**
       * The pack's id
       */
      id: string;
      /**
       * Look for packs in this folder, before the home's and the built-in ones
       */
      packs?: string | null;
    };
    data: PackView;
  };
  "pack.promote": {
    /**
     * Copy a ratified pack into the home, where every wake can use it
     */
    request: {
      /**
       * The pack's id
       */
      id: string;
      /**
       * Look for packs in this folder, before the home's and the built-in ones
       */
      packs?: string | null;
      /**
       * Confirm the promotion
       */
      yes?: boolean;
      /**
       * Refuse unless the pack still has this digest, the one that was reviewed
       */
      digest?: string | null;
    };
    data: PackView;
  };
  "pack.score": {
    /**
     * Score the work in a file by a pack
     */
    request: {
      /**
       * The pack's id
       */
      id: string;
      /**
       * {"pieces": [{"evidence", "standing", "scope"}]}, or the receipt of `wake show`, `sleep` or `persona run`
       */
      file: string;
      /**
       * Look for packs in this folder, before the home's and the built-in ones
       */
      packs?: string | null;
    };
    data: PackTrial;
  };
  "pack.compare": {
    /**
     * Score one recorded wake by two packs
     */
    request: {
      /**
       * The first pack's id
       */
      first: string;
      /**
       * The second pack's id
       */
      second: string;
      /**
       * The wake's number [default: the latest that had work to measure]
       */
      wake?: number | null;
      /**
       * Look for packs in this folder, before the home's and the built-in ones
       */
      packs?: string | null;
    };
    data: PackComparison;
  };
  "credit.list": {
    /**
     * List commits that may be a peer's work
     */
    request: {
      /**
       * How many to list [default: 50]
       */
      limit?: number | null;
    };
    data: SuggestionList;
  };
  "credit.accept": {
    /**
     * Count a suggested commit as the peer's work, and no longer as its author's
     */
    request: {
      /**
       * The suggestion
       */
      seq: number;
    };
    data: CreditDecision;
  };
  "credit.decline": {
    /**
     * Leave a suggested commit to its author
     */
    request: {
      /**
       * The suggestion
       */
      seq: number;
    };
    data: CreditDecision;
  };
  survey: {
    /**
     * Check a peer's work tree now for new commits, conflicts and unsaved files
     */
    request: {
      /**
       * The default is the calling peer
       */
      peer?: string | null;
    };
    data: ClaimList;
  };
  "claim.add": {
    /**
     * State something about the present. It goes stale when its time is up or its source changes
     */
    request: {
      /**
       * What is true now
       */
      text: string;
      /**
       * How long it stays fresh, such as 90s, 15m or 2h
       */
      ttl: string;
      /**
       * Who acts next, or what to do when it is stale
       */
      next: string;
      /**
       * What kind of statement it is [default: note]
       */
      class?: ClaimClass | null;
      /**
       * What Wakeline should read: git:REPO#REF, merge:REPO#BASE..BRANCH, file:PATH, check:NAME or lease:PEER
       */
      source?: string | null;
      /**
       * Only this peer may read it
       */
      private?: boolean;
    };
    data: Claim;
  };
  "claim.refresh": {
    /**
     * Check a claim's source again, or repeat your word, so that it is fresh
     */
    request: {
      /**
       * The claim, as `claim list` shows it
       */
      id: string;
    };
    data: ClaimList;
  };
  "import.git": {
    /**
     * Read the history of a repository's HEAD. Only new commits are added, so it is safe to stop and to repeat
     */
    request: {
      /**
       * Any folder of the repository
       */
      path: string;
    };
    data: GitImported;
  };
  "import.jsonl": {
    /**
     * Take work, past names and handles from any other tool. One bad line imports nothing, and a repeat adds nothing
     */
    request: {
      /**
       * Lines of {"peer", "at", "text", "directions"?, "engine"?, "key"?}, or with "name" or "handle" in place of "text". - is standard input
       */
      file: string;
    };
    data: JsonlImported;
  };
  "import.preview": {
    /**
     * List the agents whose logs `import sessions` would read
     */
    request: {};
    data: LogsFound;
  };
  log: {
    /**
     * List events, newest first
     */
    request: {
      /**
       * Only events about this peer
       */
      peer?: string | null;
      /**
       * Only events of this kind, such as claim.lapsed
       */
      kind?: string | null;
      /**
       * Only events before this one, to get the next page
       */
      before?: number | null;
      /**
       * How many to list [default: 50]
       */
      limit?: number | null;
      /**
       * Only what had happened by this time
       */
      asOf?: string | null;
    };
    data: LogData;
  };
  event: {
    /**
     * Show one event in full
     */
    request: {
      /**
       * The event, by its number on the trail
       */
      seq: number;
    };
    data: EventView;
  };
  status: {
    /**
     * Show where the home is and how much it holds
     */
    request: {};
    data: StatusData;
  };
  feed: {
    /**
     * List what happened, one line for each thing, newest first
     */
    request: {
      /**
       * Only what happened at or after this time
       */
      since?: string | null;
      /**
       * Only what had happened by this time
       */
      asOf?: string | null;
      /**
       * Start with the oldest
       */
      oldestFirst?: boolean;
      /**
       * How many to list, up to 1000 [default: 50]
       */
      limit?: number | null;
    };
    data: FeedData;
  };
  digest: {
    /**
     * Sum up what happened while you were away, as Markdown
     */
    request: {
      /**
       * When you left [default: 24h ago]
       */
      since?: string | null;
      /**
       * End the period at this time, and tell what was stuck or ready then
       */
      asOf?: string | null;
      /**
       * Only what happened in this repository, by id or name
       */
      repository?: string | null;
      /**
       * How many peers to tell of [default: 50]
       */
      limit?: number | null;
    };
    data: Digest;
  };
  changes: {
    /**
     * Show what a peer's branch changes, or one commit, as a diff
     */
    request: {
      /**
       * The peer whose branch to compare with its base branch
       */
      peer?: string | null;
      /**
       * One commit instead, by its number in `deeds` or `feed`
       */
      commit?: number | null;
      /**
       * Only this file, with more of a long diff
       */
      file?: string | null;
    };
    data: ChangeSet;
  };
  "wake.list": {
    /**
     * List a peer's runs, newest first
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * How many to list [default: 20]
       */
      limit?: number | null;
      /**
       * Show them as they were at this time
       */
      asOf?: string | null;
    };
    data: WakeList;
  };
  "wake.show": {
    /**
     * Show one run: how it ended, what it left, and what its identity pack made of its work
     */
    request: {
      /**
       * The run's number, as `wake list` shows it
       */
      wake: number;
    };
    data: WakeReport;
  };
  roster: {
    /**
     * List the team's cards: who is waiting first, then who is running, then the most recently active
     */
    request: {
      /**
       * List every peer
       */
      all?: boolean;
      /**
       * Only peers with these words in a name, former name, handle or address
       */
      query?: string | null;
      /**
       * Only peers that have worked in this repository, by id or name
       */
      repository?: string | null;
      /**
       * The order [default: active]
       */
      sort?: RosterOrder | null;
      /**
       * Reverse the order
       */
      reverse?: boolean;
      /**
       * How many to list [default: 50]
       */
      limit?: number | null;
      /**
       * How many to skip
       */
      offset?: number | null;
      /**
       * Show the team as it was at this time
       */
      asOf?: string | null;
    };
    data: RosterData;
  };
  "peer.add": {
    /**
     * Add a peer. A handle is all that it needs
     */
    request: {
      /**
       * What you type to mean this peer
       */
      handle: string;
    };
    data: Card;
  };
  "peer.show": {
    /**
     * Show one peer's card
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * Show it as it was at this time
       */
      asOf?: string | null;
    };
    data: Card;
  };
  "peer.handle": {
    /**
     * Give a peer another handle. The old one still resolves
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * The new handle
       */
      handle: string;
      /**
       * When it got that handle, if that was in the past. It holds until the next one
       */
      at?: string | null;
    };
    data: Card;
  };
  "peer.link": {
    /**
     * Show two or more peers as the one that they are
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * The peer whose name and card they share
       */
      into: string;
      /**
       * Another peer to link in the same step. `peer unlink --together` undoes them as one
       */
      also?: string[];
    };
    data: Card;
  };
  "peer.unlink": {
    /**
     * Undo a link
     */
    request: {
      /**
       * The peer that was linked into another
       */
      peer: string;
      /**
       * Also undo the links that were made in the same step
       */
      together?: boolean;
    };
    data: Card;
  };
  team: {
    /**
     * Show who does the lasting work, and who works with whom
     */
    request: {
      /**
       * Only what happened from this time on
       */
      since?: string | null;
      /**
       * How many peers to show, up to 200 [default: 30]
       */
      limit?: number | null;
      /**
       * Show the team as it was at this time
       */
      asOf?: string | null;
    };
    data: TeamData;
  };
  "peer.links": {
    /**
     * List the peers that are linked into one, and those that may be the same peer
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * Instead of its namesakes, offer the peers with these words in a name, handle or address
       */
      query?: string | null;
      /**
       * How many to offer [default: 50]
       */
      limit?: number | null;
    };
    data: LinkList;
  };
  overview: {
    /**
     * Show the agents that are running or ran today, each with its task, state, commits and cost
     */
    request: {
      /**
       * Only peers that have worked in this repository, by id or name
       */
      repository?: string | null;
      /**
       * How many to list [default: 50]
       */
      limit?: number | null;
      /**
       * Show the team as it was at this time
       */
      asOf?: string | null;
    };
    data: Overview;
  };
  deeds: {
    /**
     * List a peer's commits and other work, or its records of another kind, newest first
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * Which records [default: deed]
       */
      kind?: RecordKind | null;
      /**
       * Only those that served this direction
       */
      direction?: string | null;
      /**
       * Only those in this repository, by id or name
       */
      repository?: string | null;
      /**
       * Only those at or after this time
       */
      since?: string | null;
      /**
       * Only those before this time
       */
      until?: string | null;
      /**
       * How many to list [default: 50]
       */
      limit?: number | null;
      /**
       * How many to skip
       */
      offset?: number | null;
      /**
       * Only what had happened by this time
       */
      asOf?: string | null;
    };
    data: DeedList;
  };
  drift: {
    /**
     * Show how a peer's work has been changing, by direction
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * Only from this time on
       */
      since?: string | null;
      /**
       * Only before this time
       */
      until?: string | null;
      /**
       * The length of a window. By default it suits the span
       */
      grain?: Grain | null;
      /**
       * Show it as it was at this time
       */
      asOf?: string | null;
    };
    data: DriftData;
  };
  attention: {
    /**
     * List who needs you and why, the most urgent first
     */
    request: {
      /**
       * Only for peers that have worked in this repository, by id or name
       */
      repository?: string | null;
      /**
       * List what you dismissed instead, as far as it is not over
       */
      dismissed?: boolean;
      /**
       * How many to list [default: 50]
       */
      limit?: number | null;
      /**
       * Show the list as it was at this time
       */
      asOf?: string | null;
    };
    data: AttentionList;
  };
  acknowledge: {
    /**
     * Dismiss items from the list of what needs you. They stay on the record
     */
    request: {
      /**
       * The items, by their events
       */
      seqs?: number[];
      /**
       * Every item
       */
      all?: boolean;
      /**
       * With --all, only the items of this repository
       */
      repository?: string | null;
      /**
       * Put dismissed items back on the list instead
       */
      undo?: boolean;
    };
    data: Acknowledgement;
  };
  self: {
    /**
     * Show the record that a peer reads at boot
     */
    request: {
      /**
       * The default is the calling peer
       */
      peer?: string | null;
      /**
       * The most that it may take [default: 1500]
       */
      budget?: number | null;
      /**
       * Show it as it would have been at this time
       */
      asOf?: string | null;
    };
    data: SelfView;
  };
  attest: {
    /**
     * Say what the calling peer believes about itself, and learn where the trail differs
     */
    request: {
      /**
       * The name that it goes by. Like each of the lists, it is compared only if it is given
       */
      name?: Stated | null;
      /**
       * Everything that it has promised and not yet done
       */
      commitments?: Stated[] | null;
      /**
       * Its ways of working
       */
      habits?: Stated[] | null;
      /**
       * The directions that it mostly works in, such as core/queue
       */
      lanes?: Stated[] | null;
    };
    data: Attestation;
  };
  divergences: {
    /**
     * Show when a peer last attested, and where it differs from the trail
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * Show them as they were at this time
       */
      asOf?: string | null;
    };
    data: Divergences;
  };
  "probe.show": {
    /**
     * Show the capture probe's last run for a peer, and when the next is due
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * Show it as it was at this time
       */
      asOf?: string | null;
    };
    data: ProbeStatus;
  };
  "probe.run": {
    /**
     * Run the capture probe for a peer now, ahead of its schedule
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
    };
    data: ProbeStatus;
  };
  "probe.baseline": {
    /**
     * Give a new peer a period in which its self-view leaves out habits, lanes and self-descriptions
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * How long it lasts from now. It replaces a period that is running
       */
      for: string;
    };
    data: ProbeStatus;
  };
  "review.list": {
    /**
     * List losses, unclassified divergences, probe signals, open name rounds, likely links and uncertain credit
     */
    request: {
      /**
       * Only those about this peer
       */
      peer?: string | null;
      /**
       * Only items of this kind
       */
      kind?: ReviewKind | null;
      /**
       * How many to list [default: 100]
       */
      limit?: number | null;
      /**
       * How many to skip
       */
      offset?: number | null;
      /**
       * Show the queue as it was at this time
       */
      asOf?: string | null;
    };
    data: ReviewList;
  };
  "review.resolve": {
    /**
     * Take an item off the review queue. Nothing about the peer changes
     */
    request: {
      /**
       * As `review list` shows it
       */
      id: string;
      /**
       * What it turned out to be [default: noted]
       */
      verdict?: Verdict | null;
      /**
       * Why, in a few words
       */
      reason?: string | null;
    };
    data: Resolution;
  };
  "profile.show": {
    /**
     * Show your flags, cohort and preferences, and the layout that follows from them
     */
    request: {
      /**
       * Derive it under this version of the catalogue [default: the current one]
       */
      catalogue?: number | null;
    };
    data: ProfileView;
  };
  "profile.set": {
    /**
     * Declare a flag, or say where a part of the window goes
     */
    request: {
      /**
       * A flag or a part, from `wakeline profile catalogue`
       */
      key: string;
      value: Choice;
      /**
       * Only on this screen
       */
      screen?: Screen | null;
      /**
       * Only on this peer's page
       */
      peer?: string | null;
    };
    data: ProfileView;
  };
  "profile.clear": {
    /**
     * Take back a declared flag or a preference
     */
    request: {
      /**
       * A flag or a part
       */
      key: string;
      /**
       * Only on this screen
       */
      screen?: Screen | null;
      /**
       * Only on this peer's page
       */
      peer?: string | null;
    };
    data: ProfileView;
  };
  "profile.reset": {
    /**
     * Empty your profile: what you stated is cleared, and what you did so far no longer counts
     */
    request: {};
    data: ProfileView;
  };
  "profile.export": {
    /**
     * Save your profile as JSON
     */
    request: {
      /**
       * Where to write it
       */
      file: string;
      /**
       * Replace the file if it exists
       */
      force?: boolean;
    };
    data: ProfileExported;
  };
  "profile.open": {
    /**
     * Resolve your profile and journal it, as the window does when it opens
     */
    request: {};
    data: Replayed;
  };
  "profile.replay": {
    /**
     * Show a profile as it was recorded, which is what the window follows
     */
    request: {
      /**
       * A profile.resolved event of any operator [default: your latest]
       */
      seq?: number | null;
      /**
       * The one that held for you at this time
       */
      asOf?: string | null;
      /**
       * Derive it again from the events before it, under the catalogue that it was recorded with
       */
      derive?: boolean;
    };
    data: Replayed;
  };
  "profile.catalogue": {
    /**
     * List the flags, cohorts and parts that profiles are made of
     */
    request: {
      /**
       * [default: the current one]
       */
      catalogue?: number | null;
    };
    data: Catalogue;
  };
  "profile.conformance": {
    /**
     * Report, for each cohort, the floor nodes kept and the capabilities offered
     */
    request: {
      /**
       * Of this version of the catalogue [default: the current one]
       */
      catalogue?: number | null;
    };
    data: Conformance;
  };
  search: {
    /**
     * Find peers, former names, commits, notes and claims
     */
    request: {
      /**
       * Plain words, all of which must occur. The last may be the start of a word
       */
      query: string;
      /**
       * Only this peer's records
       */
      peer?: string | null;
      /**
       * How many to list [default: 20]
       */
      limit?: number | null;
      /**
       * Only what had happened by this time
       */
      asOf?: string | null;
    };
    data: Hits;
  };
  usage: {
    /**
     * Show the tokens that agents have used, and an estimate of their cost
     */
    request: {
      /**
       * Only this peer's
       */
      peer?: string | null;
      /**
       * Only this run's, by the id that `--by run` gives it in JSON
       */
      run?: string | null;
      /**
       * Only what was used at or after this time
       */
      since?: string | null;
      /**
       * What each row is [default: peer]
       */
      by?: UsageBy | null;
      /**
       * The most rows to show [default: 1000]
       */
      limit?: number | null;
    };
    data: Usage;
  };
  wake: {
    /**
     * Start a run as a peer, and get the token that acts as it
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * The model that it runs on
       */
      model?: string | null;
      /**
       * How long the run lasts without a renewal [default: 15m]
       */
      ttl?: string | null;
      /**
       * Tie the run to this process: if it dies, the run has crashed
       */
      pid?: number | null;
      /**
       * Score this run's work by this identity pack, not by the config's default
       */
      identity?: string | null;
      /**
       * Look for packs in this folder, before the home's and the built-in ones
       */
      packs?: string | null;
      /**
       * The Git work tree that it works in. Commits made there during the run count as its work
       */
      worktree?: string | null;
    };
    data: Granted;
  };
  renew: {
    /**
     * Keep this run alive
     */
    request: {
      /**
       * How long it lasts from now on
       */
      ttl?: string | null;
    };
    data: Renewed;
  };
  sleep: {
    /**
     * End this run
     */
    request: {};
    data: WakeReport;
  };
  "wake.end": {
    /**
     * End a peer's run. Its tokens stop working
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * Why, for the trail
       */
      reason: string;
    };
    data: WakeReport;
  };
  "worktree.adopt": {
    /**
     * Have the runs in a work tree continue as a peer that is not running
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * A folder of the work tree [default: the current one]
       */
      dir?: string | null;
    };
    data: Adoption;
  };
  "import.sessions": {
    /**
     * Read past runs from the agents' own logs: tasks, tokens, models and commits. It is safe to stop and to repeat
     */
    request: {
      /**
       * Only sessions in this repository and its work trees [default: every session]
       */
      path?: string | null;
      /**
       * Keep no excerpts of prompts and answers, now or later
       */
      noText?: boolean;
    };
    data: SessionsImported;
  };
  terminal: {
    /**
     * Bring forward the terminal that a peer's agent runs in
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
    };
    data: TerminalShown;
  };
  folder: {
    /**
     * Open a peer's work tree in the file manager
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
    };
    data: FolderOpened;
  };
  resume: {
    /**
     * Print the command that resumes a peer's last conversation
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
    };
    data: ResumeCommand;
  };
  "peer.where": {
    /**
     * Show where a peer's latest run is: its terminal, its folder and the command that resumes it
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
    };
    data: Whereabouts;
  };
  connect: {
    /**
     * Connect a coding agent: add Wakeline's hooks and MCP server, for you alone or for the team
     */
    request: {
      harness: Harness;
      /**
       * Write the project's settings, for the team to commit, in place of your own
       */
      shared?: boolean;
      /**
       * Connect this work tree alone, as this peer. Without it, every work tree gets a peer of its own
       */
      peer?: string | null;
      /**
       * A folder of the project [default: the current one]
       */
      dir?: string | null;
      /**
       * Also add a short note on the MCP tools to AGENTS.md or the like
       */
      note?: boolean;
      /**
       * Keep no excerpts of prompts, answers, plans or commands, now or after a later connect
       */
      noText?: boolean;
      /**
       * Show what would change, and write nothing
       */
      dryRun?: boolean;
      /**
       * Take out what connect added. Committed settings need --shared. The trail stays as it is
       */
      undo?: boolean;
    };
    data: Connected;
  };
  doctor: {
    /**
     * Check the home and a project's connections, and show when each hook last arrived
     */
    request: {
      /**
       * A folder of the project [default: the current one]
       */
      dir?: string | null;
    };
    data: Diagnosis;
  };
  "worktree.list": {
    /**
     * List a repository's work trees, with their peers and connected harnesses
     */
    request: {
      /**
       * A folder of the repository [default: the current one]
       */
      dir?: string | null;
    };
    data: WorktreeList;
  };
  "worktree.connect": {
    /**
     * Give a work tree the connection that another of its repository has
     */
    request: {
      harness: Harness;
      /**
       * A folder of the work tree [default: the current one]
       */
      dir?: string | null;
    };
    data: Connected;
  };
  "message.send": {
    /**
     * Send a peer a message, which its agent reads once
     */
    request: {
      /**
       * Who it is for
       */
      peer: string;
      /**
       * At most 4,000 bytes
       */
      text: string;
    };
    data: Sent;
  };
  handover: {
    /**
     * Hand a peer's open work to another peer
     */
    request: {
      /**
       * Whose work. A peer can hand over only its own
       */
      peer: string;
      /**
       * Who takes it
       */
      to: string;
      /**
       * What they should know
       */
      note?: string | null;
    };
    data: Handed;
  };
  export: {
    /**
     * Write the record to a file, without private bodies
     */
    request: {
      /**
       * Where to write it
       */
      file: string;
      /**
       * Withhold everyone else's bodies too
       */
      peer?: string | null;
      /**
       * The default is html for a FILE that ends in .html, and else bundle
       */
      format?: ExportFormat | null;
      /**
       * Replace the file, even if it is no earlier bundle
       */
      force?: boolean;
    };
    data: Exported;
  };
  verify: {
    /**
     * Check that no event was edited, removed or reordered
     */
    request: {
      /**
       * A head kept elsewhere. It reveals a cut tail or a full rewrite, which the chain alone cannot
       */
      against?: string | null;
      /**
       * Check a bundle from `export`, in place of the trail. This needs no home
       */
      bundle?: string | null;
    };
    data: Verified;
  };
  rebuild: {
    /**
     * Drop every view and derive it again from the trail
     */
    request: {
      /**
       * Refuse unless this build has this version of the rules
       */
      foldVersion?: number | null;
    };
    data: Rebuilt;
  };
  "peer.erase": {
    /**
     * Erase a peer's text, names and addresses, with those of the peers linked with it
     */
    request: {
      /**
       * An id, a handle, or a name that only one peer bears
       */
      peer: string;
      /**
       * Erase without asking. It cannot be undone
       */
      yes?: boolean;
      /**
       * Only show what would go
       */
      preview?: boolean;
    };
    data: ErasureReport;
  };
  "operator.erase": {
    /**
     * Erase an operator's name, profile and reasons
     */
    request: {
      /**
       * A name or an id
       */
      operator: string;
      /**
       * Erase without asking. It cannot be undone
       */
      yes?: boolean;
      /**
       * Only show what would go
       */
      preview?: boolean;
    };
    data: ErasureReport;
  };
  "event.erase": {
    /**
     * Erase the text of single events, such as one that leaked a secret
     */
    request: {
      /**
       * The events, by their numbers on the trail
       */
      seqs: number[];
      /**
       * Erase without asking. It cannot be undone
       */
      yes?: boolean;
      /**
       * Only show what would go
       */
      preview?: boolean;
    };
    data: ErasureReport;
  };
  "erasure.list": {
    /**
     * List erasures, and whether each is complete
     */
    request: {
      /**
       * How many to list [default: 20]
       */
      limit?: number | null;
    };
    data: ErasureList;
  };
  "erasure.resume": {
    /**
     * Finish the erasures that were interrupted or blocked
     */
    request: {};
    data: ErasureList;
  };
  backup: {
    /**
     * Save the trail, the config and the packs in one file, while others go on writing
     */
    request: {
      /**
       * Where to write the copy
       */
      file: string;
      /**
       * Replace the file if it exists
       */
      force?: boolean;
    };
    data: Saved;
  };
  restore: {
    /**
     * Go back to a backup. It is verified first, and what it replaces is kept
     */
    request: {
      /**
       * A copy that `backup` wrote
       */
      file: string;
    };
    data: Restored;
  };
  sample: {
    /**
     * Make a sample team in a home of its own. An earlier sample is replaced
     */
    request: {};
    data: Sample;
  };
}
export interface ConfigData {
  path: string;
  operator: string;
  values: {
    [k: string]: unknown;
  };
  /**
   * Keys that this build does not know. They have no effect.
   */
  unknownKeys: string[];
}
export interface OperatorList {
  operators: Operator[];
}
export interface Operator {
  id: string;
  name: string;
  /**
   * Whether this is the one who asks.
   */
  present: boolean;
}
export interface RepositoryList {
  repositories: RepositoryView[];
}
export interface RepositoryView {
  id: string;
  name: string;
  locations: Location[];
}
/**
 * A clone or work tree.
 */
export interface Location {
  path: string;
  /**
   * Whether the window imports its new commits.
   */
  watched: boolean;
  /**
   * Whether the folder is gone. What was imported from it stays.
   */
  missing: boolean;
}
export interface NewKey {
  /**
   * Shown only this once.
   */
  key: string;
  /**
   * What the events that it appends carry, as `refs.accessKey`.
   */
  id: string;
  name: string;
  scope: KeyScope;
  addedAt: string;
  revokedAt: string | null;
  /**
   * The peers that an agent's key may act as.
   */
  peers: Who[];
  peersOmitted: number;
}
/**
 * A peer, an operator, a repository or Wakeline itself, as it is displayed.
 */
export interface Who {
  id: string;
  name: string;
  /**
   * Only a peer has one.
   */
  handle: string | null;
}
export interface KeyList {
  /**
   * Those in use come first.
   */
  keys: KeyView[];
  omitted: number;
}
export interface KeyView {
  /**
   * What the events that it appends carry, as `refs.accessKey`.
   */
  id: string;
  name: string;
  scope: KeyScope;
  addedAt: string;
  revokedAt: string | null;
  /**
   * The peers that an agent's key may act as.
   */
  peers: Who[];
  peersOmitted: number;
}
/**
 * One offer of a name, and where it stands.
 */
export interface Round {
  /**
   * The number to answer it by, which is the event of its sketch.
   */
  round: number;
  state: NameAct;
  peer: Who;
  name: string;
  /**
   * Who sketched it, why and when.
   */
  by: string;
  reason: string | null;
  at: string;
  /**
   * Other peers that bear this name or one that looks like it.
   */
  warnings: string[];
}
export interface NameHistoryData {
  /**
   * Oldest first.
   */
  entries: NameEntry[];
  /**
   * How many there are, listed or not.
   */
  total: number;
}
export interface NameEntry {
  act: NameAct;
  /**
   * The name, or for a change of handle the new handle.
   */
  name: string;
  /**
   * The name of the peer or operator who did it. Nobody did an observed one.
   */
  by: string | null;
  byId: string | null;
  at: string;
  /**
   * When it was entered, if that was after it happened. Such an entry has no recorded acceptance.
   */
  enteredAt: string | null;
  reason: string | null;
  seq: number;
  peer: Who;
  round: number | null;
  /**
   * Whether this is the latest act of a round that can still be vetoed.
   */
  stands: boolean;
  /**
   * Set if the act changed what the peer is called, or its handle.
   */
  rename: Rename | null;
}
export interface Rename {
  from: string;
  to: string;
}
export interface RoundList {
  /**
   * Newest first.
   */
  rounds: Round[];
  total: number;
}
export interface Written {
  seq: number;
  /**
   * Whether this was a retry, which wrote nothing.
   */
  repeated: boolean;
}
export interface RitualList {
  /**
   * Those with most keepers first.
   */
  rituals: Ritual[];
  /**
   * Whether any were left out.
   */
  more: boolean;
}
export interface Ritual {
  /**
   * The record that began it.
   */
  seq: number;
  /**
   * Its first line.
   */
  text: string;
  /**
   * How many peers keep it now.
   */
  keepers: number;
  /**
   * Who began it, then who took it up, in order.
   */
  history: Keeping[];
  historyOmitted: number;
}
/**
 * One peer's time with a ritual.
 */
export interface Keeping {
  peer: Who;
  /**
   * The record by which it began the ritual, or took it up.
   */
  seq: number;
  at: string;
  retiredBy: number | null;
  retiredAt: string | null;
}
export interface EraList {
  /**
   * Oldest first. They never overlap.
   */
  eras: Era[];
}
/**
 * A span of time on one engine.
 */
export interface Era {
  engine: string;
  family: string;
  since: string;
  /**
   * Null while it lasts.
   */
  until: string | null;
  basis: Basis;
  /**
   * The event that opened it.
   */
  seq: number;
  /**
   * The model's tier, if declared.
   */
  tier: string | null;
  harness: string | null;
  capabilities: string[];
}
export interface ClaimList {
  /**
   * Newest first.
   */
  claims: Claim[];
  omitted: number;
}
export interface Claim {
  id: string;
  /**
   * The event that made it.
   */
  seq: number;
  peer: Who;
  text: string;
  class: ClaimClass;
  /**
   * What it is about, if Wakeline made it. Null for a claim of the peer's own.
   */
  aspect: Aspect | null;
  state: ClaimState;
  /**
   * Whether it is stale because its source spoke against it, as a conflict or a failed check does.
   */
  refuted: boolean;
  /**
   * The event behind its state.
   */
  stateSeq: number;
  /**
   * Its source, or `peer-word`.
   */
  sourceAuthority: string;
  /**
   * What Wakeline saw at the source. Null for a claim on the peer's word.
   */
  reading: string | null;
  /**
   * The last lines of its check's output, masked, if the check failed when it last ran.
   */
  output: string | null;
  /**
   * Why it is stale or unverified.
   */
  reason: string | null;
  observedAt: string;
  /**
   * A length of time, such as `90s`, `15m`, `2h` or `7d`.
   */
  freshnessTtl: string;
  expiresAt: string;
  staleSince: string | null;
  ownerOrNextAction: string;
  privacyTier: Tier;
  notAuthority: true;
}
export interface MessageList {
  /**
   * Newest first.
   */
  messages: Message[];
  /**
   * How many older ones there are.
   */
  omitted: number;
}
export interface Message {
  seq: number;
  at: string;
  kind: ExchangeKind;
  from: Who2;
  fromOperator: boolean;
  to: Who;
  /**
   * For a handover, the peer whose work it gave.
   */
  workOf: Who | null;
  /**
   * For a handover, its note.
   */
  text: string;
  /**
   * False once it is delivered, or erased.
   */
  queued: boolean;
  deliveredAt: string | null;
}
/**
 * A peer, an operator, a repository or Wakeline itself, as it is displayed.
 */
export interface Who2 {
  id: string;
  name: string;
  /**
   * Only a peer has one.
   */
  handle: string | null;
}
export interface BootList {
  boots: Boot[];
  /**
   * Whether older ones were left out.
   */
  more: boolean;
}
export interface Boot {
  seq: number;
  at: string;
  tokens: number;
  watermark: number;
  /**
   * Redacted if it held anything private.
   */
  text: string;
  /**
   * The events that it cited.
   */
  cites: number[];
}
/**
 * A persona at one commit of its repository.
 */
export interface PersonaCreated {
  peer: Who;
  dir: string;
  head: string;
  responsibleHuman: string;
  author: GitIdentity;
  modelBinding: ModelBinding;
  runtimeState: RuntimeState;
  /**
   * False only when it is certain that no model ran.
   */
  modelInferenceStarted: boolean;
  inference: Inference;
}
/**
 * The persona's own name and address, which its commits carry.
 */
export interface GitIdentity {
  name: string;
  email: string;
}
/**
 * The model that a wake is pinned to. It names no key.
 */
export interface ModelBinding {
  providerId: string;
  modelId: string;
  /**
   * The base URL of an OpenAI-compatible API, which mostly ends in `/v1`.
   */
  endpoint: string;
}
/**
 * A persona at one commit of its repository.
 */
export interface PersonaWoken {
  /**
   * Shown only this once.
   */
  token: string;
  fence: number;
  expiresAt: string;
  peer: Who;
  pack: WakePack;
  dir: string;
  head: string;
  responsibleHuman: string;
  author: GitIdentity;
  modelBinding: ModelBinding;
  wake: number;
  runtimeState: RuntimeState;
  /**
   * False only when it is certain that no model ran.
   */
  modelInferenceStarted: boolean;
  inference: Inference;
  steps: PersonaStep[];
  /**
   * Null until it is dormant again.
   */
  outcome: PersonaOutcome | null;
  /**
   * Why it ended without a checkpoint.
   */
  cause: string | null;
}
export interface WakePack {
  id: string;
  digest: string;
  /**
   * False for a pack that only the development setting let in.
   */
  ratified: boolean;
}
export interface PersonaStep {
  step: PersonaStepName;
  seq: number;
  at: string;
}
/**
 * Where a persona stands. Every receipt about one says so.
 */
export interface CycleReceipt {
  commit: string;
  parent: string;
  path: string;
  question: string;
  facts: HedgedFact[];
  wake: number;
  runtimeState: RuntimeState;
  /**
   * False only when it is certain that no model ran.
   */
  modelInferenceStarted: boolean;
  inference: Inference;
  steps: PersonaStep[];
  /**
   * Null until it is dormant again.
   */
  outcome: PersonaOutcome | null;
  /**
   * Why it ended without a checkpoint.
   */
  cause: string | null;
  pack: WakePack;
  result: WakeResult | null;
}
export interface HedgedFact {
  /**
   * Written by the model, and checked by no one.
   */
  statement: string;
  path: string;
  /**
   * The evidence: it is in that file at the pinned commit.
   */
  quote: string;
  /**
   * What the wake's pack puts before a statement that scored low.
   */
  hedge: string | null;
}
/**
 * A pack's advice about one wake's work. It says nothing about the peer.
 */
export interface WakeResult {
  /**
   * The event that holds it.
   */
  seq: number;
  scorerVersion: number;
  measurements: WorkMeasurements;
  /**
   * From 0 to 1. Null when there is nothing to measure that the pack gives weight to.
   */
  score: number | null;
  threshold: number;
  /**
   * The score is under the threshold, or an axis deviates.
   */
  flagged: boolean;
  /**
   * The axes that the work strays from, the furthest first.
   */
  deviation_axes: string[];
  axes: WorkAxisScore[];
  /**
   * The pieces behind any flag: each that fell short, up to 50.
   */
  shortfalls: ShownShortfall[];
  shortfallsOmitted: number;
}
/**
 * The three components of some work, in the order of an axis's direction.
 */
export interface WorkMeasurements {
  evidence: WorkMeasure | null;
  standing: WorkMeasure | null;
  scope: WorkMeasure | null;
}
/**
 * The mean of one component over the pieces that it applies to.
 */
export interface WorkMeasure {
  share: number;
  pieces: number;
}
export interface WorkAxisScore {
  id: string;
  /**
   * From 0 to 1. Null when no component along the axis was measured.
   */
  alignment: number | null;
}
/**
 * A piece that scored under 1 in any component.
 */
export interface ShownShortfall {
  /**
   * The claim, the commit, or the answer that held the fact.
   */
  seq: number;
  /**
   * For a fact, its number in the answer, from 1.
   */
  fact: number | null;
  cause: ShortfallCause;
  /**
   * The piece, in one line.
   */
  text: string;
  /**
   * The cause, in words.
   */
  reason: string;
}
/**
 * Where a persona stands. Every receipt about one says so.
 */
export interface PersonaRecovered {
  recovery: PersonaRecovery;
  /**
   * The checkpoint's commit, if it was finished.
   */
  commit: string | null;
  /**
   * The checkpoint's paths where a person's edit was left in place.
   */
  keptEdits: string[];
  runtimeState: RuntimeState;
  /**
   * False only when it is certain that no model ran.
   */
  modelInferenceStarted: boolean;
  inference: Inference;
}
export interface PersonaShown {
  /**
   * Null for a peer that has none.
   */
  persona: Persona | null;
}
/**
 * A persona at one commit of its repository.
 */
export interface Persona {
  dir: string;
  head: string;
  responsibleHuman: string;
  author: GitIdentity;
  modelBinding: ModelBinding;
  /**
   * What HEAD is now. Null if the repository cannot be read.
   */
  currentHead: string | null;
  runtimeState: RuntimeState;
  endpointApproved: boolean;
  lastWake: PersonaCycle | null;
  /**
   * Newest first.
   */
  checkpoints: CommittedCheckpoint[];
  checkpointsOmitted: number;
}
/**
 * Where a persona stands. Every receipt about one says so.
 */
export interface PersonaCycle {
  wake: number;
  runtimeState: RuntimeState;
  /**
   * False only when it is certain that no model ran.
   */
  modelInferenceStarted: boolean;
  inference: Inference;
  steps: PersonaStep[];
  /**
   * Null until it is dormant again.
   */
  outcome: PersonaOutcome | null;
  /**
   * Why it ended without a checkpoint.
   */
  cause: string | null;
}
export interface CommittedCheckpoint {
  seq: number;
  at: string;
  wake: number;
  commit: string;
  parent: string;
  path: string;
  question: string;
  facts: HedgedFact[];
}
export interface EndpointApproval {
  endpoint: string;
  /**
   * Always true on loopback.
   */
  approved: boolean;
}
export interface PackList {
  packs: PackView[];
  /**
   * Files that do not load as packs.
   */
  faulty: FaultyPack[];
  /**
   * How many packs are left out, past the first 100.
   */
  omitted: number;
  /**
   * The pack of a wake that names none.
   */
  default: string;
  /**
   * Whether a wake may use an unratified pack.
   */
  development: boolean;
}
export interface PackView {
  id: string;
  version: string;
  description: string;
  /**
   * What identifies the pack: it covers every field but the stamp.
   */
  digest: string;
  origin: PackOrigin;
  ratified: boolean;
  seal: PackSeal;
  /**
   * This very version is the one last promoted. No wake uses any other from the home's `packs/`.
   */
  promoted: boolean;
  threshold: number;
  axes: PackAxis[];
  /**
   * The safety floor, then whatever else the pack declares.
   */
  boundaries: PackBoundary[];
  /**
   * From its report, if it has one.
   */
  gates: PackGate[];
  /**
   * What promoting it would change.
   */
  changes: PackChange[];
  /**
   * The latest 50 ratifications and promotions of this id, newest first.
   */
  history: PackHistoryEntry[];
}
/**
 * One value of a pack.
 */
export interface PackAxis {
  id: string;
  name: string;
  /**
   * How much it cares about evidence, standing and scope, each from -1 to 1.
   *
   * @minItems 3
   * @maxItems 3
   */
  direction: number[];
  weight: number;
  note: string | null;
}
/**
 * A limit on work, from the safety floor or declared by a pack.
 */
export interface PackBoundary {
  id: string;
  /**
   * False for a boundary that the pack declares and Wakeline does not know.
   */
  enforced: boolean;
  /**
   * What Wakeline does to enforce it.
   */
  rule: string | null;
}
/**
 * One condition of ratification.
 */
export interface PackGate {
  name: string;
  passed: boolean;
  measurement: string;
  threshold: string;
}
/**
 * One field that differs. The values are JSON text, and null where the field is absent.
 */
export interface PackChange {
  field: string;
  before: string | null;
  after: string | null;
}
export interface PackHistoryEntry {
  seq: number;
  at: string;
  act: PackAct;
  digest: string;
}
export interface FaultyPack {
  id: string;
  fault: string;
}
/**
 * A pack's advice about one stretch of work.
 */
export interface PackTrial {
  pack: WakePack;
  measurements: WorkMeasurements;
  /**
   * From 0 to 1. Null when there is nothing to measure that the pack gives weight to.
   */
  score: number | null;
  threshold: number;
  /**
   * The score is under the threshold, or an axis deviates.
   */
  flagged: boolean;
  /**
   * The axes that the work strays from, the furthest first.
   */
  deviation_axes: string[];
  axes: WorkAxisScore[];
  /**
   * What the pack puts before work with this score.
   */
  hedge: string | null;
}
export interface PackComparison {
  wake: number;
  peer: Who;
  trials: PackTrial[];
}
export interface SuggestionList {
  /**
   * Newest first.
   */
  suggestions: Suggestion[];
  total: number;
}
/**
 * A commit that may be a peer's work.
 */
export interface Suggestion {
  /**
   * The event that suggested it, which is also its id.
   */
  seq: number;
  at: string;
  peer: Who;
  repository: string | null;
  commit: string;
  doubt: Doubt;
  /**
   * Why it is not certain, in plain words.
   */
  reason: string;
  /**
   * The peer's deeds that it resembles.
   */
  deeds: CitedDeed[];
  /**
   * The deed that the commit counts as until this is accepted, once it has been imported.
   */
  countedAs: CitedDeed | null;
}
export interface CitedDeed {
  seq: number;
  peer: Who;
  text: string;
}
export interface CreditDecision {
  suggestion: Suggestion;
  accepted: boolean;
}
export interface GitImported {
  /**
   * Non-merge commits that were newly read.
   */
  commits: number;
  deeds: number;
  /**
   * New deeds from outside a wake that are dated over a day ahead.
   */
  future: number;
  /**
   * New commits that a coding tool made alone. They are kept, and count for no peer.
   */
  byTools: number;
  /**
   * The repository's id.
   */
  repository: string;
  name: string;
}
export interface JsonlImported {
  deeds: number;
  /**
   * Past names and handles that were entered.
   */
  names: number;
  /**
   * Lines that were on the trail already.
   */
  repeated: number;
  /**
   * New lines that were left out because their peer was erased.
   */
  erased: number;
  /**
   * New deeds that are dated over a day ahead. They set neither their peer's engine nor its last activity.
   */
  future: number;
}
export interface LogsFound {
  agents: AgentLogs[];
}
export interface AgentLogs {
  harness: string;
  title: string;
  /**
   * Files. OpenCode keeps all its sessions in one.
   */
  logs: number;
  bytes: number;
}
export interface LogData {
  events: EventView[];
  /**
   * Whether older events were left out.
   */
  more: boolean;
}
/**
 * One event, as far as the caller may see it.
 */
export interface EventView {
  seq: number;
  kind: string;
  at: string;
  recordedAt: string;
  subject: Who;
  /**
   * The subject's name when it happened, if that was another.
   */
  nameThen: string | null;
  actor: Who;
  /**
   * The name of the key under which it came through a server.
   */
  accessKey?: string | null;
  privacyTier: Tier;
  /**
   * What happened, to be read after the subject's name.
   */
  verb: string;
  /**
   * One line about it.
   */
  text: string;
  refs: unknown;
  /**
   * An object; the redaction mark for another's private body; null once erased.
   */
  body: unknown;
}
export interface StatusData {
  home: string;
  events: number;
  peers: number;
  /**
   * When the earliest thing on the record happened.
   */
  firstAt: string | null;
  /**
   * The kinds of event that this build knows.
   */
  kinds: string[];
  formatVersion: number;
  foldVersion: number;
}
export interface FeedData {
  lines: FeedLine[];
  /**
   * Whether any of the period was left out.
   */
  more: boolean;
}
/**
 * One thing that happened.
 */
export interface FeedLine {
  /**
   * The event at the heart of it.
   */
  seq: number;
  kind: string;
  at: string;
  subject: Who;
  /**
   * If another peer bears the same name: whose address this one commits under.
   */
  with: string | null;
  /**
   * To be read after the subject's name. It is empty where the text says it all.
   */
  verb: string;
  text: string;
}
export interface Digest {
  since: string;
  /**
   * Null if the period runs up to now.
   */
  until: string | null;
  /**
   * The name of the repository that it is narrowed to.
   */
  repository: string | null;
  totals: DigestTotals;
  /**
   * Those that are stuck come first, the most urgent leading, then those with work to merge, then the busiest.
   */
  peers: PeerDigest[];
  peersOmitted: number;
  /**
   * All of this as Markdown.
   */
  text: string;
}
export interface DigestTotals {
  peers: number;
  commits: number;
  /**
   * Commits that reached a base branch in the period, whenever they were made.
   */
  landed: number;
  /**
   * Branches that are ready to merge now.
   */
  ready: number;
  crashes: number;
  spent: UsageFigures;
}
/**
 * The four counts of tokens do not overlap.
 */
export interface UsageFigures {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /**
   * With reasoning.
   */
  output: number;
  /**
   * An estimate in US dollars, of the tokens that have a price. Null if none has.
   */
  cost: number | null;
  /**
   * The tokens that `cost` leaves out.
   */
  unpricedTokens: number;
  /**
   * The agents' sessions that used them.
   */
  runs: number;
}
export interface PeerDigest {
  peer: Who;
  /**
   * If another peer bears the same name: whose address this one commits under.
   */
  with: string | null;
  asked: DigestList;
  done: DigestList;
  commits: number;
  landed: DigestList;
  stuck: DigestList;
  /**
   * Its finished work, if that can be merged now.
   */
  ready: DigestItem | null;
  lastSaid: DigestItem | null;
  /**
   * Null if no usage was logged, which is not to say that it was free.
   */
  spent: UsageFigures | null;
}
/**
 * The latest few, oldest first.
 */
export interface DigestList {
  items: DigestItem[];
  omitted: number;
}
export interface DigestItem {
  /**
   * The event behind it, and its kind.
   */
  seq: number;
  kind: string;
  at: string;
  text: string;
}
export interface ChangeSet {
  peer: Who;
  /**
   * Null for a commit.
   */
  branch: ChangedBranch | null;
  /**
   * Null for a branch.
   */
  commit: ShownCommit | null;
  /**
   * What is committed.
   */
  files: FileChange[];
  filesOmitted: number;
  /**
   * What a branch's work tree holds beyond its last commit, untracked files too.
   */
  uncommitted: FileChange[];
  uncommittedOmitted: number;
}
export interface ChangedBranch {
  name: string;
  base: string;
  /**
   * How many commits the base lacks.
   */
  ahead: number;
}
export interface ShownCommit {
  id: string;
  at: string;
  message: string;
  /**
   * Why Git could not show it. Its files are then those that the trail names.
   */
  unreadable: string | null;
}
export interface FileChange {
  path: string;
  renamedFrom: string | null;
  /**
   * Lines. Null for a binary or very large file.
   */
  added: number | null;
  removed: number | null;
  /**
   * A unified diff. Null if it was left out: ask for this file alone.
   */
  diff: string | null;
  /**
   * Whether the diff's end is missing.
   */
  cut: boolean;
}
export interface WakeList {
  wakes: Wake[];
  /**
   * Whether older ones were left out.
   */
  more: boolean;
}
/**
 * One stretch of being a peer's primary.
 */
export interface Wake {
  /**
   * The event that began it, which is also its id.
   */
  seq: number;
  peer: string;
  fence: number;
  state: PeerState;
  beganAt: string;
  endedAt: string | null;
  /**
   * The event behind its state.
   */
  stateSeq: number;
  /**
   * Why it lapsed or was ended.
   */
  reason: string | null;
  /**
   * When a live lease runs out unless it is renewed.
   */
  expiresAt: string | null;
  repository: string | null;
  harness: string | null;
  worktree: string | null;
  branch: string | null;
  /**
   * For a run on another machine, in place of `worktree`: `MACHINE:PATH`. It is text, and is never opened.
   */
  folderElsewhere?: string | null;
  pack: WakePack;
}
/**
 * One stretch of being a peer's primary.
 */
export interface WakeReport {
  /**
   * The event that began it, which is also its id.
   */
  seq: number;
  peer: string;
  fence: number;
  state: PeerState;
  beganAt: string;
  endedAt: string | null;
  /**
   * The event behind its state.
   */
  stateSeq: number;
  /**
   * Why it lapsed or was ended.
   */
  reason: string | null;
  /**
   * When a live lease runs out unless it is renewed.
   */
  expiresAt: string | null;
  repository: string | null;
  harness: string | null;
  worktree: string | null;
  branch: string | null;
  /**
   * For a run on another machine, in place of `worktree`: `MACHINE:PATH`. It is text, and is never opened.
   */
  folderElsewhere?: string | null;
  pack: WakePack;
  who: Who;
  /**
   * Null while the wake lasts.
   */
  result: WakeResult | null;
  /**
   * Null until it has stopped and its work tree has been read.
   */
  left: WorkLeft | null;
  /**
   * The error or the question that it had stopped on when it ended.
   */
  unanswered: Waiting | null;
  /**
   * What it was asked, and its last answer. Null for a reader who may not see them.
   */
  task: string | null;
  lastSaid: string | null;
}
/**
 * What a work tree held when its wake stopped.
 */
export interface WorkLeft {
  seq: number;
  /**
   * Such as "1 unmerged commit and 2 unsaved files". Null if nothing was left open.
   */
  summary: string | null;
  /**
   * The first few of the files that were not committed.
   */
  files: string[];
}
/**
 * Why an agent waits for the operator.
 */
export interface Waiting {
  reason: WaitReason;
  /**
   * The command or tool, the question or the error, if it was kept and the reader may see it.
   */
  detail: string | null;
  since: string;
  /**
   * The event that began the wait.
   */
  seq: number;
}
export interface RosterData {
  peers: Card[];
  /**
   * How many peers match, listed or not.
   */
  total: number;
  awake: number;
  lapsed: number;
  /**
   * How many are awake, or did something in the last seven days.
   */
  activeThisWeek: number;
}
/**
 * A peer at a glance.
 */
export interface Card {
  id: string;
  name: string;
  /**
   * If another peer bears the same name: whose address this one commits under.
   */
  with: string | null;
  /**
   * The present handle first. The others still resolve.
   */
  handles: string[];
  signatures: Signature[];
  /**
   * The peers that were linked into this one, under their own names.
   */
  linked: Who[];
  state: PeerState;
  /**
   * The latest wake, if there was one.
   */
  wake: Wake | null;
  /**
   * The repository's name.
   */
  repository?: string | null;
  worktree?: string | null;
  branch?: string | null;
  activity?: Activity;
  activitySince?: string;
  /**
   * The claim behind `activity`. A wake that no hook has reported on has none.
   */
  activityClaim?: Claim | null;
  /**
   * How many other runs of this peer are live, and can only read.
   */
  readOnlyRuns?: number;
  /**
   * What it was last asked to do. This text and those below are for the operator and the peer.
   */
  task: string | null;
  taskAt: string | null;
  taskSeq: number | null;
  /**
   * The agent's own name for the task.
   */
  title: string | null;
  lastSaid: string | null;
  lastSaidAt: string | null;
  lastSaidSeq: number | null;
  plan: PlanStep[];
  doing: Doing | null;
  waiting: Waiting | null;
  engine: string | null;
  family: string | null;
  deeds: number;
  /**
   * Deeds a week, oldest first, ending with its last active week.
   */
  sparkline: number[];
  firstSeenAt: string;
  lastActiveAt: string | null;
  /**
   * Its open claims, the most pressing first.
   */
  claims: Claim[];
  claimsOmitted: number;
  /**
   * Its open commitments for other peers, and theirs for it, newest first.
   */
  commitments: Promise[];
  commitmentsOmitted: number;
}
/**
 * A Git name and address.
 */
export interface Signature {
  name: string;
  email: string;
}
export interface PlanStep {
  text: string;
  status: StepStatus;
}
/**
 * What a working agent is doing, or has just done.
 */
export interface Doing {
  text: string;
  since: string;
}
/**
 * An open commitment of one peer for another.
 */
export interface Promise {
  seq: number;
  at: string;
  /**
   * Its first line.
   */
  text: string;
  by: Who;
  to: Who;
}
export interface TeamData {
  /**
   * Those whose work is most sustained come first.
   */
  peers: Teammate[];
  /**
   * The addresses that those peers commit under, in the same order.
   */
  groups: AddressGroup[];
  /**
   * One for each pair of those peers that worked together, the closest first.
   */
  edges: TeamEdge[];
  /**
   * In a crowded team, each peer keeps only its closest edges.
   */
  edgesOmitted: number;
  /**
   * Shared commits and files are looked for in this many of each peer's latest deeds.
   */
  deedsCompared: number;
  /**
   * How many peers were at work in the period, shown or not.
   */
  total: number;
  folded: Folded;
  /**
   * The time that `work` and `runs` cover. Null if no peer is shown.
   */
  axis: TeamAxis | null;
}
/**
 * One peer's part in the period.
 */
export interface Teammate {
  id: string;
  name: string;
  handle: string | null;
  /**
   * If another peer bears the same name: whose address this one commits under.
   */
  with: string | null;
  /**
   * The address of its group, if it has signed with any.
   */
  address: string | null;
  state: PeerState;
  engine: string | null;
  deeds: number;
  /**
   * In how many weeks it has a deed.
   */
  activeWeeks: number;
  /**
   * Other peers that are shown, sign with this name and address, and are likely this one.
   */
  likelySame: string[];
  /**
   * Its deeds in each step of the axis that has any, oldest first.
   */
  work: TeamWork[];
  /**
   * Its latest runs, oldest first.
   */
  runs: TeamRun[];
  /**
   * Its latest runs that only an import has told of, oldest first.
   */
  loggedRuns: LoggedRun[];
  /**
   * Whether earlier runs of the period were left out.
   */
  moreRuns: boolean;
}
/**
 * The deeds of one step.
 */
export interface TeamWork {
  at: string;
  deeds: number;
}
export interface TeamRun {
  /**
   * As `wake show` takes it.
   */
  seq: number;
  state: PeerState;
  beganAt: string;
  endedAt: string | null;
}
/**
 * A run that is known from its agent's log alone.
 */
export interface LoggedRun {
  /**
   * As `usage --run` takes it.
   */
  id: string;
  /**
   * Its latest response.
   */
  lastAt: string;
}
/**
 * The peers that commit under one address: most often a person, and that person's agents.
 */
export interface AddressGroup {
  address: string;
  /**
   * Whose address it is, if the signatures show that.
   */
  owner: string | null;
  /**
   * How many peers were at work under it in the period, shown or not.
   */
  peers: number;
  deeds: number;
}
/**
 * Two peers that worked together. If either did something for the other, `from` is the one who did.
 */
export interface TeamEdge {
  from: string;
  to: string;
  kinds: TieKind[];
  /**
   * One for each of the kinds.
   */
  ties: Tie[];
}
export interface Tie {
  kind: TieKind;
  /**
   * How many acts, commits or files, in both directions.
   */
  count: number;
  lastAt: string;
  /**
   * The latest events behind it, newest first.
   */
  events: number[];
  /**
   * The files of those events.
   */
  files: string[];
}
export interface Folded {
  /**
   * Authors whose work all lies within one day.
   */
  oneTime: number;
  /**
   * Service accounts, such as those that update dependencies.
   */
  bots: number;
  /**
   * The first of those.
   */
  namedBots: Who[];
  /**
   * Those for whom the limit left no room.
   */
  others: number;
}
export interface TeamAxis {
  from: string;
  to: string;
  /**
   * The length of one step, in milliseconds: an hour, a day or a week.
   */
  step: number;
}
export interface LinkList {
  peer: LinkRecord;
  linked: LinkRecord[];
  /**
   * The likely ones first, and then those with the most deeds.
   */
  candidates: LinkRecord[];
  /**
   * How many candidates there are, listed or not.
   */
  total: number;
}
/**
 * One peer, as far as it helps to judge a link.
 */
export interface LinkRecord {
  id: string;
  name: string;
  handle: string | null;
  signatures: Signature[];
  firstSeenAt: string;
  lastActiveAt: string | null;
  /**
   * Null for a linked peer, whose deeds count on the card.
   */
  deeds: number | null;
  /**
   * Peers that were linked in one step share this: the event of its first link.
   */
  batch: number | null;
  /**
   * Whether more than a name speaks for linking it.
   */
  likely: boolean;
  /**
   * Why it is a candidate.
   */
  reason: string | null;
}
export interface Overview {
  /**
   * Those that ran in the last day, the oldest peer first. If none is running, the most recently active follow.
   */
  rows: OverviewRow[];
  /**
   * How many peers are running, listed or not.
   */
  running: number;
  /**
   * How many peers are not listed, and have never run under Wakeline.
   */
  fromHistory: number;
  /**
   * How many other peers are not listed.
   */
  others: number;
}
export interface OverviewRow {
  card: Card;
  /**
   * Null for a peer that has never run under Wakeline.
   */
  run: RunFigures | null;
}
export interface RunFigures {
  commits: number;
  /**
   * Null if no usage is known, and for a past moment.
   */
  usage: UsageFigures | null;
  /**
   * When it was working in the last six hours, oldest first.
   */
  worked: Stretch[];
}
/**
 * A time in which an agent was working. One that goes on ends when its last report runs out.
 */
export interface Stretch {
  from: string;
  until: string;
}
export interface DeedList {
  deeds: Deed[];
  /**
   * Whether older ones were left out.
   */
  more: boolean;
}
export interface Deed {
  seq: number;
  at: string;
  kind: RecordKind;
  /**
   * Its first line.
   */
  text: string;
  directions: string[];
  repository: string | null;
  /**
   * The commit that holds it now, after any amend, rebase or squash.
   */
  commit: string | null;
  /**
   * For a commit made in a wake, once it is on a base branch.
   */
  landed: Landed | null;
  /**
   * For a commit that no branch, tag or work tree leads to any more.
   */
  dropped: Dropped | null;
  /**
   * The name that the peer bore then.
   */
  nameThen: string | null;
  /**
   * The event that retired it, or the record that replaced it.
   */
  retiredBy: number | null;
  replacedBy: number | null;
  /**
   * The record that it took the place of.
   */
  replaces: number | null;
  /**
   * The peer that a commitment is for.
   */
  for: Who | null;
  privacyTier: Tier;
}
/**
 * When and where a deed reached a base branch.
 */
export interface Landed {
  seq: number;
  at: string;
  branch: string;
}
/**
 * When Wakeline found that no branch leads to a deed's commit.
 */
export interface Dropped {
  seq: number;
  at: string;
}
export interface DriftData {
  peer: Who;
  grain: Grain;
  /**
   * Most motion first.
   */
  directions: DirectionFigures[];
  directionsOmitted: number;
  /**
   * Oldest first. Windows in which nothing happened are not listed.
   */
  windows: Window[];
  /**
   * How many of the oldest windows were left out.
   */
  windowsOmitted: number;
  /**
   * Whether there is enough work with directions to tell a change from chance.
   */
  enoughWork: boolean;
  /**
   * Oldest first.
   */
  moves: Move[];
  /**
   * How many of the oldest moves were left out.
   */
  movesOmitted: number;
  /**
   * The distance of all moves, for each step from one active window to the next. Null with no move.
   */
  evolutionRate: number | null;
  eras: Era[];
  markers: Marker[];
  /**
   * How many of the oldest markers were left out.
   */
  markersOmitted: number;
}
export interface DirectionFigures {
  direction: string;
  /**
   * The name of its repository.
   */
  repository: string | null;
  repositoryId: string | null;
  /**
   * Motion: the sum of its deeds' measure.
   */
  v: number;
  /**
   * Stall: the same over blockers, and wakes that lapsed with work open.
   */
  s: number;
  /**
   * Shift: how its share changed in the last move. Null unless by more than chance gives.
   */
  r: number | null;
  lane: Lane | null;
  /**
   * The starts of its first and last windows with motion.
   */
  firstAt: string | null;
  lastAt: string | null;
}
/**
 * An hour, day or week in which something happened.
 */
export interface Window {
  start: string;
  end: string;
  v: number;
  s: number;
  /**
   * The motion of the first few `directions`, in their order. What is missing to `v` went to the others.
   */
  parts: number[];
  /**
   * The distance of a move in this window: near 0 for the same mix, 1 for nothing in common.
   */
  evolution: number | null;
}
/**
 * A change in the mix of work that chance does not explain.
 */
export interface Move {
  /**
   * When the new mix began. Before the latest 500 deeds, this is the start of a week.
   */
  at: string;
  /**
   * The direction whose share fell most, and the one whose share rose most. One of them may be null.
   */
  from: string | null;
  toward: string | null;
  /**
   * The share of the work that went elsewhere, from 0 to 1.
   */
  distance: number;
  /**
   * How many deeds were compared on each side.
   */
  deedsBefore: number;
  deedsAfter: number;
}
/**
 * A moment worth pointing at on the timeline.
 */
export interface Marker {
  kind: MarkerKind;
  at: string;
  label: string;
  seq: number | null;
}
export interface AttentionList {
  items: AttentionItem[];
  total: number;
  /**
   * How many items were dismissed, and are not over.
   */
  dismissed: number;
}
export interface AttentionItem {
  kind: AttentionKind;
  /**
   * The event behind it, by which it is dismissed.
   */
  seq: number;
  at: string;
  peer: Who;
  /**
   * To be read after the peer's name.
   */
  text: string;
  /**
   * The agent's own words with which `text` ends: the command, the question or the error.
   */
  detail: string | null;
  /**
   * The id of what it is about.
   */
  target: string | null;
}
export interface Acknowledgement {
  acknowledged: number[];
  /**
   * The items that `undo` put back.
   */
  restored: number[];
}
export interface SelfView {
  peer: Who;
  /**
   * What the peer reads.
   */
  text: string;
  /**
   * The lines of `text`, in order.
   */
  items: SelfItem[];
  /**
   * How many items did not fit.
   */
  omitted: number;
  omittedByTopic: Omitted[];
  /**
   * An estimate that errs high.
   */
  tokens: number;
  budget: number;
  inputManifest: InputManifest;
  /**
   * The event that journals this delivery. A preview has none.
   */
  delivery: number | null;
}
export interface SelfItem {
  topic: Topic;
  heading: string;
  text: string;
  /**
   * The event that it rests on.
   */
  seq: number;
}
export interface Omitted {
  topic: Topic;
  count: number;
}
/**
 * What kind of input a self-view is, and what it was drawn from.
 */
export interface InputManifest {
  /**
   * Always `record`: it is not an instruction.
   */
  class: string;
  /**
   * The last event that it was drawn from.
   */
  watermark: number;
  foldVersion: number;
  notAuthority: true;
}
export interface Attestation {
  seq: number;
  compared: Aspect2[];
  /**
   * Losses first, which are the self-audit: what is missing, with citations. Nothing was realigned.
   */
  findings: Finding[];
  omitted: number;
}
export interface Finding {
  class: DivergenceClass;
  aspect: Aspect2;
  /**
   * What was lost, or is newly held.
   */
  text: string;
  /**
   * Why it has this class.
   */
  detail: string;
  /**
   * The events that support it.
   */
  evidence: number[];
  /**
   * The event that recorded it when it first showed.
   */
  seq: number;
  at: string;
}
export interface Divergences {
  /**
   * Null if the peer has never attested.
   */
  lastAttested: LastAttested | null;
  /**
   * Those that still show, and all growth, newest first.
   */
  findings: Finding[];
  omitted: number;
}
export interface LastAttested {
  seq: number;
  at: string;
  compared: Aspect2[];
}
export interface ProbeStatus {
  /**
   * The end of its baseline period, while that lasts.
   */
  baselineUntil: string | null;
  /**
   * How many more deeds with directions it needs before its self-view names its lanes.
   */
  deedsToBaseline: number;
  /**
   * When its self-view first showed its lanes, habits or self-descriptions.
   */
  exposedAt: string | null;
  /**
   * Null until it boots again.
   */
  nextRunAt: string | null;
  lastRun: ProbeRun | null;
}
export interface ProbeRun {
  seq: number;
  at: string;
  /**
   * The result in words.
   */
  summary: string;
  figures: string[];
  result: ProbeRan;
}
/**
 * The resolved result. It holds numbers and citations, and nothing of what the peer is like.
 */
export interface ProbeRan {
  /**
   * The version of the method.
   */
  method: number;
  reading: Reading;
  /**
   * The first self-view that showed what that channel measures.
   */
  exposure: number | null;
  motion: Comparison;
  wording: Comparison;
}
/**
 * One channel before and after the first exposure.
 */
export interface Comparison {
  reading: Reading;
  /**
   * The mean resemblance to the self-view, from 0 to 1. Null with too few pieces.
   */
  before: number | null;
  after: number | null;
  /**
   * How many pieces were scored.
   */
  countBefore: number;
  countAfter: number;
  /**
   * For a signal, the latest pieces that resemble it most.
   */
  examples: number[];
}
export interface ReviewList {
  /**
   * By kind, then newest first.
   */
  items: ReviewItem[];
  /**
   * How many match, listed or not.
   */
  total: number;
  /**
   * How many there are of each kind, whichever kind was asked for.
   */
  kinds: KindCount[];
}
/**
 * Something for a human or another peer to judge.
 */
export interface ReviewItem {
  /**
   * What `review resolve` takes. It stays the same for as long as the item is open.
   */
  id: string;
  kind: ReviewKind;
  peer: Who;
  /**
   * A second peer that it concerns.
   */
  other: Who | null;
  at: string;
  /**
   * The thing itself, such as a commitment or a name.
   */
  text: string;
  /**
   * Why it is listed.
   */
  detail: string;
  /**
   * The events behind it.
   */
  evidence: number[];
}
export interface KindCount {
  kind: ReviewKind;
  count: number;
}
export interface Resolution {
  /**
   * The event that records it.
   */
  seq: number;
  verdict: Verdict;
  item: ReviewItem;
}
/**
 * A resolved profile. It is journaled whole, so replaying it needs no catalogue.
 */
export interface ProfileView {
  operator: string;
  catalogueVersion: number;
  cohort: string;
  /**
   * The held flags that count toward the cohort.
   */
  cohortFlags: string[];
  flags: Flag[];
  /**
   * In the order that they are applied: the widest scope first, and then the oldest.
   */
  preferences: Preference[];
  layout: Layout;
  /**
   * The layout of each peer's page that has preferences of its own.
   */
  peerLayouts: {
    [k: string]: Layout;
  };
  /**
   * The peers that the preferences name.
   */
  peers: Who[];
  /**
   * The latest lapses of observed flags, newest first.
   */
  lapses: FlagLapse[];
  /**
   * Whether older ones were left out.
   */
  moreLapses: boolean;
  /**
   * The profile that the window follows.
   */
  recorded: Recording | null;
  /**
   * Whether the window will be laid out differently when it next opens.
   */
  pending: boolean;
}
export interface Flag {
  flag: string;
  /**
   * False only if the operator declared that they do not do this.
   */
  held: boolean;
  basis: FlagBasis;
  /**
   * The events that earned it, or the one that declared it.
   */
  evidence: number[];
  /**
   * A declared flag has none.
   */
  expiresAt: string | null;
}
/**
 * With neither a screen nor a peer it is for the team: every screen that has the part.
 */
export interface Preference {
  key: string;
  value: Choice;
  screen: Screen | null;
  peer: string | null;
  /**
   * The event that stated it.
   */
  seq: number;
}
export interface LayoutNode {
  id: string;
  title: string;
  collapsed: boolean;
  /**
   * What last happened to it, such as "collapsed by the reviewer cohort".
   */
  because: string | null;
}
export interface FlagLapse {
  seq: number;
  at: string;
  flag: string;
}
export interface Recording {
  /**
   * What a runbook cites.
   */
  seq: number;
  at: string;
  on: ResolvedOn;
}
export interface ProfileExported {
  file: string;
}
/**
 * A resolved profile. It is journaled whole, so replaying it needs no catalogue.
 */
export interface Replayed {
  operator: string;
  /**
   * Null if nothing had been recorded, and the profile is then the empty one.
   */
  recorded: Recording | null;
  catalogueVersion: number;
  cohort: string;
  /**
   * The held flags that count toward the cohort.
   */
  cohortFlags: string[];
  flags: Flag[];
  /**
   * In the order that they are applied: the widest scope first, and then the oldest.
   */
  preferences: Preference[];
  layout: Layout;
  /**
   * The layout of each peer's page that has preferences of its own.
   */
  peerLayouts: {
    [k: string]: Layout;
  };
  /**
   * The peers that the preferences name.
   */
  peers: Who[];
  standard: Layout;
}
export interface Catalogue {
  version: number;
  /**
   * In the order of the standard layout.
   */
  nodes: NodeRule[];
  /**
   * The nodes that every layout shows.
   */
  floor: string[];
  flags: FlagRule[];
  /**
   * The first is for an operator who holds no flag.
   */
  cohorts: CohortRule[];
}
export interface NodeRule {
  /**
   * `SCREEN.PART`.
   */
  id: string;
  title: string;
  /**
   * The node that leads to this one, or holds it.
   */
  via: string | null;
}
export interface FlagRule {
  id: string;
  /**
   * `kinds` and `needs` in plain words.
   */
  earnedBy: string;
  /**
   * The kinds of event that count, when the operator is their actor.
   */
  kinds: string[];
  /**
   * It holds while this many of them are younger than `lasts`.
   */
  needs: number;
  /**
   * A length of time, such as `90s`, `15m`, `2h` or `7d`.
   */
  lasts: string;
  /**
   * The node where this is done. Holding the flag keeps it expanded.
   */
  offeredAt: string;
}
export interface CohortRule {
  id: string;
  /**
   * The flags that count toward it.
   */
  flags: string[];
  first: string[];
  collapsed: string[];
}
export interface Conformance {
  catalogueVersion: number;
  /**
   * Whether no cohort drops anything.
   */
  conforms: boolean;
  cohorts: CohortConformance[];
}
export interface CohortConformance {
  cohort: string;
  floor: Coverage;
  capabilities: Coverage;
  nodes: Coverage;
}
export interface Coverage {
  kept: number;
  of: number;
  dropped: string[];
}
export interface Hits {
  /**
   * Peers first, then the newest events.
   */
  hits: Hit[];
  /**
   * Whether more were found.
   */
  more: boolean;
}
export interface Hit {
  /**
   * `peer` for a name, former name, handle or address; otherwise the event's kind.
   */
  kind: string;
  seq: number;
  at: string;
  peer: Who;
  /**
   * For a peer whose name another bears too: whose address it commits under.
   */
  with?: string | null;
  /**
   * What happened, to be read after the peer's name.
   */
  verb: string;
  /**
   * The line that matched.
   */
  text: string;
}
export interface Usage {
  by: UsageBy;
  total: UsageFigures;
  /**
   * Days and runs come newest first, and the rest costliest first.
   */
  rows: UsageRow[];
  /**
   * Whether rows were left out.
   */
  more: boolean;
  /**
   * The branches whose work reached a base branch in this span, newest first.
   */
  landed: LandedBranch[];
  /**
   * Whether earlier landings were not looked at.
   */
  moreLanded: boolean;
  /**
   * Models with tokens that `cost` leaves out.
   */
  unpricedModels: string[];
  /**
   * Whether parts of the logs could not be read, so that the counts may be too low.
   */
  partial: boolean;
  /**
   * A log that could not be read at all counts as one line.
   */
  skippedLines: number;
  prices: PriceList;
}
/**
 * The four counts of tokens do not overlap.
 */
export interface UsageRow {
  /**
   * A peer's handle, a model, a UTC date, a repository's name, a branch, or an id of a run.
   * Null where the logs do not say.
   */
  key: string | null;
  /**
   * In a row of a peer or a run.
   */
  peer: Who | null;
  /**
   * Its name, in a row of a repository, a branch or a run.
   */
  repository: string | null;
  /**
   * In a row of a run.
   */
  harness: string | null;
  /**
   * A run's latest response.
   */
  lastAt: string | null;
  /**
   * What a run was last asked to do, if that was kept and the caller may read it.
   */
  task: Excerpt | null;
  /**
   * Its last answer, on the same terms.
   */
  lastSaid: Excerpt | null;
  /**
   * The events of the commits that an import found in a run's log.
   */
  commits: number[];
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /**
   * With reasoning.
   */
  output: number;
  /**
   * An estimate in US dollars, of the tokens that have a price. Null if none has.
   */
  cost: number | null;
  /**
   * The tokens that `cost` leaves out.
   */
  unpricedTokens: number;
  /**
   * The agents' sessions that used them.
   */
  runs: number;
}
/**
 * A short, masked part of what was said in a run.
 */
export interface Excerpt {
  seq: number;
  at: string;
  text: string;
}
/**
 * The four counts of tokens do not overlap.
 */
export interface LandedBranch {
  branch: string;
  repository: string | null;
  landedAt: string;
  /**
   * The event of its latest landing.
   */
  seq: number;
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /**
   * With reasoning.
   */
  output: number;
  /**
   * An estimate in US dollars, of the tokens that have a price. Null if none has.
   */
  cost: number | null;
  /**
   * The tokens that `cost` leaves out.
   */
  unpricedTokens: number;
  /**
   * The agents' sessions that used them.
   */
  runs: number;
}
export interface PriceList {
  date: string;
  source: string;
}
export interface Granted {
  /**
   * Shown only this once.
   */
  token: string;
  fence: number;
  expiresAt: string;
  wake: number;
  peer: Who;
  pack: WakePack;
}
export interface Renewed {
  fence: number;
  expiresAt: string;
}
export interface Adoption {
  peer: Who;
  worktree: string;
}
export interface SessionsImported {
  /**
   * Sessions that had anything new. A subagent's work counts with its session.
   */
  sessions: number;
  /**
   * Commits that were newly credited to those sessions' peers.
   */
  commits: number;
  /**
   * Whether excerpts of prompts and last answers were kept, for the operator and that peer alone.
   */
  keepsText: boolean;
  /**
   * The logs that were found.
   */
  logs: number;
  /**
   * Torn, huge and unknown lines that were newly passed over.
   */
  skippedLines: number;
  /**
   * Sessions that were left out because their peers are erased.
   */
  erased: number;
  /**
   * Logs and folders that could not be read. The next import tries them again.
   */
  unreadable: number;
  /**
   * Why, for the first of them.
   */
  faults: string[];
}
export interface TerminalShown {
  peer: Who;
  terminal: string;
  /**
   * If no terminal is attached to its tmux, a line for a shell that attaches one.
   */
  attach: string | null;
}
export interface FolderOpened {
  folder: string;
}
export interface ResumeCommand {
  /**
   * A line for a shell.
   */
  command: string;
}
export interface Whereabouts {
  peer: Who;
  /**
   * The kind of terminal that it runs in, if that offers a way to be brought forward.
   */
  terminal: string | null;
  /**
   * Its work tree, if that still exists.
   */
  folder: string | null;
  /**
   * A line for a shell.
   */
  resume: string | null;
}
export interface Connected {
  harness: Harness;
  worktrees: string[];
  /**
   * Empty if all was already as asked.
   */
  changes: FileChange2[];
  dryRun: boolean;
  undo: boolean;
  /**
   * What is left for the operator to do or to know.
   */
  next: string[];
  /**
   * The note on the MCP tools, unless the instructions file has it.
   */
  offeredNote: Note | null;
}
export interface FileChange2 {
  path: string;
  change: Change;
  /**
   * A unified diff without context. For the user's own settings, of Wakeline's entries alone.
   */
  diff: string;
}
export interface Note {
  file: string;
  text: string;
}
export interface Diagnosis {
  /**
   * Whether no finding is a problem.
   */
  healthy: boolean;
  findings: DoctorFinding[];
  /**
   * The hooks of each harness that is connected here, or has been heard from.
   */
  hooks: HookArrival[];
}
export interface DoctorFinding {
  subject: string;
  verdict: DoctorVerdict;
  text: string;
  /**
   * What to do about it.
   */
  fix: string | null;
}
export interface HookArrival {
  harness: Harness;
  event: string;
  /**
   * From any work tree of the repository.
   */
  lastArrivedAt: string | null;
}
export interface WorktreeList {
  worktrees: WorktreeView[];
}
export interface WorktreeView {
  path: string;
  branch: string | null;
  /**
   * The harnesses that are connected here, personally or by the project's settings.
   */
  connected: Harness[];
  /**
   * The peer that a run here wakes. Null until its first start.
   */
  peer: Who | null;
  state: PeerState | null;
  /**
   * Whether that peer has ever run under Wakeline. One that an import made has not.
   */
  hasRun: boolean;
}
export interface Sent {
  seq: number;
  to: Who;
  arrives: Arrives;
}
export interface Handed {
  seq: number;
  from: Who;
  to: Who;
  /**
   * How many open commitments passed. A private one never does.
   */
  commitments: number;
  /**
   * Whether the task went along, as it does only in the operator's handover.
   */
  carriesTask: boolean;
  arrives: Arrives;
}
export interface Exported {
  file: string;
  format: ExportFormat;
  /**
   * Null for the whole team.
   */
  peer: Who | null;
  /**
   * How many events were verified on the way.
   */
  events: number;
  /**
   * The head, as `verify --against` takes it. Hand it over apart from the file.
   */
  witness: string;
  /**
   * Null for a report.
   */
  bodies: Bodies | null;
}
/**
 * What became of a bundle's bodies.
 */
export interface Bodies {
  included: number;
  /**
   * Private ones, and in one peer's bundle everyone else's.
   */
  withheld: number;
  erased: number;
}
export interface Verified {
  /**
   * How many events were checked.
   */
  events: number;
  /**
   * The head to keep, as `--against` takes it.
   */
  witness: string;
  /**
   * What the bundle holds, if one was checked.
   */
  bundle: BundleFacts | null;
}
/**
 * What a sound bundle holds.
 */
export interface BundleFacts {
  head: Head;
  exportedAt: string;
  /**
   * The peers whose bodies it carries. Null for the whole team.
   */
  peers: string[] | null;
  bodies: Bodies;
}
/**
 * The last event of a trail. Kept elsewhere, it later proves that the trail was not cut or rewritten.
 */
export interface Head {
  seq: number;
  hash: string;
}
export interface Rebuilt {
  events: number;
  foldVersion: number;
}
export interface ErasureReport {
  /**
   * The event that ordered it. A preview has none.
   */
  erasure: number | null;
  /**
   * Whether the text is in no file of the home any more, apart from `mentions` and `outOfReach`.
   */
  complete: boolean;
  /**
   * What keeps an ordered erasure from being complete.
   */
  obstacle: string | null;
  subjects: ErasureSubject[];
  /**
   * The events that were named, with those that hold the same text, such as a co-author's deed.
   */
  events: EventView[];
  /**
   * How many events lose their text, self-views that quoted it included.
   */
  bodies: number;
  /**
   * The other trails in the home, which it covers too.
   */
  copies: string[];
  mentions: Mentions;
  outOfReach: string[];
}
export interface ErasureSubject {
  id: string;
  /**
   * Its names, handles and addresses. A receipt holds them only before the erasure.
   */
  labels: string[];
  /**
   * Whether it is linked into another of the subjects.
   */
  linked: boolean;
  /**
   * Whether it has a live wake, which is ended first.
   */
  awake: boolean;
}
/**
 * What stays although it names the subject, or has the words of a named event. Private text is not searched.
 */
export interface Mentions {
  /**
   * How many events of others do.
   */
  events: number;
  /**
   * The first of them.
   */
  seqs: number[];
  /**
   * Whether `config.toml` does.
   */
  config: boolean;
  /**
   * The repositories that have such a name. It is the project's, though the peer of a main work tree takes it.
   */
  repositories: string[];
}
export interface ErasureList {
  /**
   * Unfinished ones first, then the newest.
   */
  erasures: Erasure[];
  total: number;
  /**
   * Whether every one is complete.
   */
  complete: boolean;
  /**
   * What stood in the way of resuming.
   */
  obstacle: string | null;
}
export interface Erasure {
  /**
   * The event that ordered it.
   */
  seq: number;
  at: string;
  /**
   * The ids and seqs that it names.
   */
  of: string;
  /**
   * How many events have lost their text.
   */
  bodies: number;
  completedAt: string | null;
}
export interface Saved {
  file: string;
  bytes: number;
  /**
   * How many events it holds. They were verified in the copy.
   */
  events: number;
  /**
   * Its head, as `verify --against` takes it.
   */
  witness: string;
  /**
   * The home's other files that it holds, as paths within the home.
   */
  files: string[];
  /**
   * The endpoints whose keys were left out of its config.
   */
  keysLeftOut: string[];
}
export interface Restored {
  /**
   * How many events the backup held.
   */
  events: number;
  replaced: Head;
  /**
   * Where that trail is kept. It can be restored in turn.
   */
  kept: string;
  /**
   * How many erasures the backup lacked. They were applied to it.
   */
  erasuresApplied: number;
  wakesEnded: number;
  /**
   * Every later wake gets a fence above this one.
   */
  fence: number;
  /**
   * What keeps an erasure from being complete in the home's other files.
   */
  obstacle: string | null;
  /**
   * What became of the config and the packs. Null if the backup holds the trail alone.
   */
  files: RestoredFiles | null;
}
/**
 * What a restore did to the home's files besides its trail.
 */
export interface RestoredFiles {
  /**
   * Those that it wrote, as paths within the home.
   */
  written: string[];
  /**
   * Where the home's own forms of them are kept.
   */
  kept: string[];
  /**
   * Why the backup's config was not restored.
   */
  configFault: string | null;
  waitingChecks: WaitingCheck[];
  /**
   * A backup holds no key, so these need theirs again.
   */
  endpointsWithoutKeys: string[];
}
/**
 * A check that runs only once the operator has said yes.
 */
export interface WaitingCheck {
  name: string;
  command: string;
  /**
   * The key that `config set` takes, with the value `true`, to allow it.
   */
  key: string;
}
export interface Sample {
  home: string;
}
