<!-- @component Shows on the sample team how a request is answered. No hook waits, and the answer goes nowhere. -->
<script lang="ts">
  import Request from "./Request.svelte";

  let { command }: { command: string } = $props();

  const OUTCOMES = {
    allow: "A real agent would now run this command, and ask again for the next.",
    deny: "A real agent would now be told no, and go on without it.",
  };

  let outcome = $state<string>();
</script>

<div class="stack">
  <Request
    request={{ tool: "Bash", input: { command }, folder: null }}
    note="a sample"
    ondecide={(decision) => (outcome = OUTCOMES[decision])}
  />
  <p class="muted small" role="status">
    {outcome ?? "Try it."} This agent is made up, so nothing runs.
  </p>
</div>

<style>
  div {
    gap: 8px;
  }
</style>
