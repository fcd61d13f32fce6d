<!-- @component The permission request that a peer's hook is waiting with, if there is one. -->
<script lang="ts">
  import { ErrorNote } from "$kit";
  import { asFailure, type Failure } from "$lib/api";
  import type { Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { trackRefresh } from "$lib/query.svelte";
  import { transport, type PermissionRequest } from "$lib/transport";
  import { isQuestion, questionsIn } from "./questions";
  import Questions from "./Questions.svelte";
  import Request from "./Request.svelte";

  let { peer }: { peer: Card } = $props();

  let requests = $state.raw<PermissionRequest[]>([]);
  let failure = $state.raw<Failure>();

  $effect(() => {
    trackRefresh();
    let isCurrent = true;
    transport.permissionRequests().then(
      (found) => isCurrent && (requests = found),
      (thrown) => (failure = asFailure(thrown)),
    );
    return () => (isCurrent = false);
  });

  const own = $derived(requests.filter((request) => request.peer === peer.id));
</script>

{#if moment.live}
  {#each own as request (request.id)}
    {#if !isQuestion(request)}
      <Request {request} />
    {:else if questionsIn(request).length > 0}
      <Questions {request} />
    {/if}
  {:else}
    {#if peer.waiting?.reason === "permission"}
      <p class="muted small">This request can only be answered in the agent's terminal.</p>
      {#if failure}<ErrorNote error={failure} />{/if}
    {/if}
  {/each}
{/if}
