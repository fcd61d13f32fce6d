import { asFailure } from "$lib/api";
import { router } from "$lib/router.svelte";
import { toast } from "$lib/toasts.svelte";
import { transport } from "$lib/transport";

export const showsSample = () => transport.showsSample();

/** Switches homes. The page loads again, so that nothing of the other team stays on it. */
export async function showSample(wanted: boolean) {
  try {
    await transport.showSample(wanted);
    router.go("/");
    location.reload();
  } catch (thrown) {
    toast(asFailure(thrown));
  }
}
