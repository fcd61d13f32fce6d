<script lang="ts">
  import { Dialog, Field } from "$kit";
  import { MINUTE } from "$lib/format";
  import { moment } from "$lib/moment.svelte";

  let { onclose }: { onclose: () => void } = $props();

  /** The form of a `datetime-local` field. */
  const local = (at: number) =>
    new Date(at - new Date(at).getTimezoneOffset() * MINUTE).toISOString().slice(0, 19);

  let typed = $state(local(moment.now));

  function go(event: SubmitEvent) {
    event.preventDefault();
    moment.asOf = new Date(typed).toISOString();
    onclose();
  }
</script>

<Dialog title="Show the cockpit as it was" {onclose}>
  <form class="stack" onsubmit={go}>
    <Field
      label="Local time"
      hint="Go back to live to act on peers. Settings always show the present."
    >
      <input type="datetime-local" step="1" max={local(Date.now())} required bind:value={typed} />
    </Field>
    <footer class="row end"><button class="primary">Show</button></footer>
  </form>
</Dialog>
