<script lang="ts">
  import { Field } from "$kit";
  import ConfigTable from "../settings/ConfigTable.svelte";
</script>

<ConfigTable
  table="base_branches"
  title="Base branches"
  note="what work is merged into, by a repository's name"
  noun="base branch"
  nameLabel="Repository's name"
  empty="None set. Wakeline takes origin's default branch, or else main, master, trunk, develop or dev."
  blank=""
  summary={(branch) => branch}
  cleaned={(branch) => branch.trim()}
>
  {#snippet fields(draft)}
    <Field label="Branch">
      <input required bind:value={draft.entry} />
    </Field>
  {/snippet}
</ConfigTable>
