<script lang="ts">
  import { Field, FormDialog } from "$kit";

  import { task } from "$lib/task.svelte";
  import type { Claim } from "../claims/claim";

  let { token, onclose }: { token: string; onclose: () => void } = $props();

  const CLASSES: Record<Claim["class"], string> = {
    note: "A general note",
    "merge-eligibility": "Something can be merged",
    "lane-state": "Where a piece of work stands",
    lifecycle: "Whether something is running",
  };

  const claiming = task("claim.add");
  const draft = $state({
    text: "",
    ttl: "1h",
    next: "",
    class: "note" as Claim["class"],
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
  <Field label="What is true now"><input required bind:value={draft.text} /></Field>
  <Field label="What to do next"><input required bind:value={draft.next} /></Field>
  <Field label="Good for" hint="Such as 90s or 2h. After that it is stale.">
    <input required bind:value={draft.ttl} />
  </Field>
  <Field label="About" hint="The last three stay unverified until Wakeline has read a source.">
    <select bind:value={draft.class}>
      {#each Object.entries(CLASSES) as [value, label] (value)}<option {value}>
          {label}
        </option>{/each}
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
