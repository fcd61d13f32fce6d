<script lang="ts">
  import { Loaded } from "$kit";
  import { query } from "$lib/query.svelte";
  import { layoutName } from "./profile";

  const report = query("profile.conformance", () => ({}));
</script>

<details>
  <summary>What every layout keeps</summary>
  <Loaded query={report}>
    {#snippet children({ cohorts })}
      <table aria-label="Conformance">
        <thead>
          <tr>
            <th>Layout</th>
            <th>Essentials shown</th>
            <th>Actions offered</th>
            <th>Within two interactions</th>
          </tr>
        </thead>
        <tbody>
          {#each cohorts as { cohort, floor, capabilities, nodes } (cohort)}
            <tr>
              <th scope="row">{layoutName(cohort)}</th>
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
