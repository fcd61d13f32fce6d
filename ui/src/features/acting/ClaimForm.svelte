<script lang="ts">
  import { Field, FormDialog } from "$kit";
  import { sentence } from "$lib/format";
  import { task } from "$lib/task.svelte";
  import type { Claim } from "../claims/claim";

  let { token, onclose }: { token: string; onclose: () => void } = $props();

  const CLASSES: Claim["class"][] = ["note", "merge-eligibility", "lane-state", "lifecycle"];

  const claiming = task("claim.add");
  const draft = $state({
    text: "",
    ttl: "1h",
    next: "",
    class: CLASSES[0],
    source: "",
    private: false,
  });
</script>

<FormDialog
  title="Make a claim"
  submit="Claim"
  task={claiming}
  onsubmit={() => claiming.run({ ...draft, source: draft.source.trim() || undefined }, token)}
  {onclose}
>
  <Field label="Statement"><input required bind:value={draft.text} /></Field>
  <Field label="Next action"><input required bind:value={draft.next} /></Field>
  <Field label="TTL" hint="How long it stays fresh, such as 90s or 2h.">
    <input required bind:value={draft.ttl} />
  </Field>
  <Field label="Class" hint="Any but a note is unverified until Wakeline has read its source.">
    <select bind:value={draft.class}>
      {#each CLASSES as value (value)}<option {value}>{sentence(value)}</option>{/each}
    </select>
  </Field>
  <Field
    label="Source"
    hint="Optional: git:REPO#REF, merge:REPO#BASE..BRANCH, file:PATH, check:NAME or lease:PEER"
  >
    <input bind:value={draft.source} />
  </Field>
  <label class="row"><input type="checkbox" bind:checked={draft.private} /> Private</label>
</FormDialog>
