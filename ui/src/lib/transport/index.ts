// The UI's only way to the backend, and to the machine that it is shown on.
import { browser } from "./browser";
import { isDesktop, tauri } from "./tauri";
import type { Transport } from "./types";

export type {
  CallOptions,
  PermissionAnswer,
  PermissionRequest,
  Progress,
  ServeWish,
} from "./types";

export const transport: Transport = isDesktop() ? tauri : browser;
