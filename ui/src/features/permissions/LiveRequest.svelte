<!-- @component What an agent waits for: the request that its hook is waiting with, or else the stored excerpt. -->
<script lang="ts">
  import { ErrorNote } from "$kit";
  import { asFailure, type Failure } from "$lib/api";
  import type { Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { trackRefresh } from "$lib/query.svelte";
  import { transport, type PermissionRequest } from "$lib/transport";
  import { showsSample } from "../repositories/sample";
  import Wait from "../side-panel/Wait.svelte";
  import { answer } from "./answering";
  import { isQuestion, questionsIn } from "./questions";
  import Questions from "./Questions.svelte";
  import Request from "./Request.svelte";
  import SampleRequest from "./SampleRequest.svelte";

  let { peer }: { peer: Card } = $props();

  let requests = $state.raw<PermissionRequest[]>([]);
  let failure = $state.raw<Failure>();
  let isSample = $state(false);

  void showsSample().then((shown) => (isSample = shown));

  $effect(() => {
    trackRefresh();
    let isCurrent = true;
    transport.permissionRequests().then(
      (found) => isCurrent && (requests = found),
      (thrown) => (failure = asFailure(thrown)),
    );
    return () => (isCurrent = false);
  });

  function canBeAnswered(request: PermissionRequest) {
    return request.peer === peer.id && (!isQuestion(request) || questionsIn(request).length > 0);
  }

  function decide(request: PermissionRequest, decision: "allow" | "deny") {
    void answer(request, decision, decision === "allow" ? "Allowed once" : "Denied");
  }

  const own = $derived(moment.live ? requests.filter(canBeAnswered) : []);
  const needsPermission = $derived(moment.live && peer.waiting?.reason === "permission");
</script>

{#each own as request (request.id)}
  {#if isQuestion(request)}
    <Questions {request} />
  {:else}
    <Request {request} ondecide={(decision) => decide(request, decision)} />
  {/if}
{:else}
  {#if isSample && needsPermission && peer.waiting?.detail}
    <SampleRequest command={peer.waiting.detail} />
  {:else if needsPermission}
    <div class="stack">
      <Wait {peer} />
      <p class="muted small">This request can only be answered in the agent's terminal.</p>
      {#if failure}<ErrorNote error={failure} />{/if}
    </div>
  {:else}
    <Wait {peer} />
  {/if}
{/each}

<style>
  div {
    gap: 6px;
  }
</style>
