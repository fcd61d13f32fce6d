import { invoke } from "@tauri-apps/api/core";
import { asFailure } from "$lib/api";
import { router } from "$lib/router.svelte";
import { toast } from "$lib/toasts.svelte";

export const showsSample = () => invoke<boolean>("sample");

/** Switches homes. The page loads again, so that nothing of the other team stays on it. */
export async function showSample(wanted: boolean) {
  try {
    await invoke("sample", { wanted });
    router.go("/");
    location.reload();
  } catch (thrown) {
    toast(asFailure(thrown));
  }
}
