import { asFailure } from "$lib/api";
import { toast } from "$lib/toasts.svelte";
import { transport, type PermissionAnswer, type PermissionRequest } from "$lib/transport";

export async function answer(request: PermissionRequest, given: PermissionAnswer, done: string) {
  try {
    await transport.answerPermission(request.id, given);
    toast(done);
  } catch (thrown) {
    toast(asFailure(thrown));
  }
}
