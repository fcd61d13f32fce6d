<script lang="ts">
  import { Loaded } from "$kit";
  import { sentence } from "$lib/format";
  import { query } from "$lib/query.svelte";

  const report = query("profile.conformance", () => ({}));
</script>

<details>
  <summary>What every cohort keeps</summary>
  <Loaded query={report}>
    {#snippet children({ cohorts })}
      <table aria-label="Conformance">
        <thead>
          <tr>
            <th>Cohort</th>
            <th>Floor kept</th>
            <th>Capabilities offered</th>
            <th>Within two interactions</th>
          </tr>
        </thead>
        <tbody>
          {#each cohorts as { cohort, floor, capabilities, nodes } (cohort)}
            <tr>
              <th scope="row">{sentence(cohort)}</th>
              {#each [floor, capabilities, nodes] as { kept, of, dropped }, index (index)}
                <td>{kept} of {of}{dropped.length > 0 ? `, without ${dropped.join(", ")}` : ""}</td>
              {/each}
            </tr>
          {/each}
        </tbody>
      </table>
    {/snippet}
  </Loaded>
</details>
