<!-- @component One request, whole, with its two answers below it. -->
<script lang="ts">
  import { onMount } from "svelte";
  import { RunSection } from "$kit";
  import type { PermissionRequest } from "$lib/transport";
  import { fields } from "./reveal";
  import Revealed from "./Revealed.svelte";

  /** A request may take another's place just before a click that was meant for that one. */
  const READING_MS = 700;

  interface Props {
    request: Pick<PermissionRequest, "tool" | "input" | "folder">;
    note?: string;
    ondecide: (decision: "allow" | "deny") => void;
  }

  let { request, note, ondecide }: Props = $props();

  let hasBeenShown = $state(false);
  let isAnswered = $state(false);

  onMount(() => {
    const timer = setTimeout(() => (hasBeenShown = true), READING_MS);
    return () => clearTimeout(timer);
  });

  function decide(decision: "allow" | "deny") {
    isAnswered = true;
    ondecide(decision);
  }
</script>

<div data-live-request>
  <RunSection title="Asks for permission" {note}>
    <p>
      To use <strong><Revealed text={request.tool} /></strong>
      {#if request.folder}in <code><Revealed text={request.folder} /></code>{/if}
    </p>
    <dl>
      {#each fields(request.input) as [name, value] (name)}
        <dt class="muted small"><Revealed text={name} /></dt>
        <dd><pre><Revealed text={value} /></pre></dd>
      {/each}
    </dl>
    <div class="row">
      <button disabled={isAnswered} onclick={() => decide("deny")}>Deny</button>
      <button
        class="primary"
        disabled={isAnswered || !hasBeenShown}
        onclick={() => decide("allow")}
      >
        Allow once
      </button>
    </div>
  </RunSection>
</div>

<style>
  p {
    overflow-wrap: anywhere;
  }

  dd {
    margin: 2px 0 6px;
  }

  pre {
    padding: 7px 10px;
  }
</style>
