<script lang="ts">
  import { Field } from "$kit";
  import ConfigTable from "./ConfigTable.svelte";
</script>

<ConfigTable
  table="directions"
  title="Direction mappings"
  note="a change redraws all history, and rewrites no event"
  noun="direction"
  empty="None. A file's direction is its folder, cut to two levels."
  blank={[] as string[]}
  summary={(globs) => globs.join(", ")}
  cleaned={(globs) => globs.map((glob) => glob.trim()).filter(Boolean)}
>
  {#snippet fields({ entry: globs })}
    <Field label="Globs" hint="One a line, such as docs/**. The longest that matches a path wins.">
      <textarea
        required
        rows="4"
        bind:value={
          () => globs.join("\n"), (text) => globs.splice(0, Infinity, ...text.split("\n"))
        }></textarea>
    </Field>
  {/snippet}
</ConfigTable>
