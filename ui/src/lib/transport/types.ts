// What a transport must offer.

export interface Progress {
  done: number;
  total: number | null;
}

export interface CallOptions {
  /** Acts as the peer that holds this token, not as the operator. */
  token?: string;
  onProgress?: (progress: Progress) => void;
  /** Aborting it asks the operation to stop. One that does rejects with the code `cancelled`. */
  signal?: AbortSignal;
}

/** What a launch of the program asks the window to do. */
export interface Launch {
  repository: string | null;
}

/** What an agent asks leave to do, straight from its waiting hook. It is stored nowhere. */
export interface PermissionRequest {
  id: string;
  /** The id of the peer that asks. */
  peer: string;
  tool: string;
  input: unknown;
  folder: string | null;
}

/** A question takes a reply to each of its parts, by their text. */
export type PermissionAnswer = "allow" | "deny" | { reply: Record<string, string> };

/** `url` is where a proxy offers that port of loopback to others. */
export type ServeWish = { start: { port: number; url: string | null } } | "stop";

export interface Transport {
  /** Comes first. Resolves to false if the user has yet to sign in. */
  open(): Promise<boolean>;
  /** Whether this user may ask for an operation from here. */
  allows(operation: string): boolean;

  /** Runs an operation, and resolves to its receipt. `call` in `api.ts` adds the types. */
  call(operation: string, request: unknown, options: CallOptions): Promise<unknown>;

  /** Hears of each change to the home, for the life of the page. Resolves once it is listening. */
  onChange(listener: () => void): Promise<void>;
  /** Likewise for each later launch of the program on this home. */
  onLaunch(listener: () => void): Promise<void>;
  /** The latest launch, once. */
  takeLaunch(): Promise<Launch | null>;

  permissionRequests(): Promise<PermissionRequest[]>;
  /** Resolves once the agent has the answer. It rejects if the request no longer waits. */
  answerPermission(id: string, answer: PermissionAnswer): Promise<void>;

  /** Starts or stops serving this home, if `wish` says so. Resolves to its address while it is served. */
  serve(wish?: ServeWish): Promise<string | null>;

  showsSample(): Promise<boolean>;
  /** Switches to the sample team, or back to the operator's own. */
  showSample(wanted: boolean): Promise<void>;

  /** Shows how many items need the operator, in the title and in the tray if there is one. */
  showCount(count: number): Promise<void>;
  /** Shows a notification of one line. */
  notify(text: string): Promise<void>;
  /** Each chooser resolves to a path, or to null if the user backs out. */
  chooseFolder(title: string): Promise<string | null>;
  chooseFile(title: string): Promise<string | null>;
  chooseSavePath(title: string, defaultPath: string): Promise<string | null>;
}
