<script lang="ts">
  import { Pill, Seq, Time } from "$kit";
  import { sentence } from "$lib/format";
  import { act } from "$lib/task.svelte";
  import type { Catalogue, ProfileView } from "./profile";

  let { profile, catalogue }: { profile: ProfileView; catalogue: Catalogue } = $props();

  function declare(key: string, value: string) {
    if (value === "yes" || value === "no") return act("profile.set", { key, value });
    return act("profile.clear", { key });
  }
</script>

<table aria-label="Flags">
  <thead><tr><th>Flag</th><th>Standing</th><th>Your word</th></tr></thead>
  <tbody>
    {#each catalogue.flags as { id, earnedBy, lasts } (id)}
      {const flag = $derived(profile.flags.find(({ flag }) => flag === id))}
      {const lapse = $derived(profile.lapses.find(({ flag }) => flag === id))}
      {const declared = $derived(flag?.basis !== "declared" ? "" : flag.held ? "yes" : "no")}
      <tr>
        <th scope="row">{sentence(id)}</th>
        <td>
          {#if flag}
            <Pill tone={flag.held ? "good" : "neutral"}>
              {flag.held ? sentence(flag.basis) : "Declined"}
            </Pill>
            {#each flag.evidence as seq, index (seq)}{index ? ", " : ""}<Seq {seq} />{/each}
            {#if flag.expiresAt}
              <span class="muted">until <Time at={flag.expiresAt} form="day" /></span>
            {/if}
          {:else if lapse}
            <Pill tone="warn" icon="clock">Expired</Pill>
            <Seq seq={lapse.seq} />
            <span class="muted">on <Time at={lapse.at} form="day" /></span>
          {:else}
            <span class="muted small">
              Not held. Earn it by {earnedBy} within {lasts}
            </span>
          {/if}
        </td>
        <td>
          <select
            aria-label={sentence(id)}
            value={declared}
            onchange={async ({ currentTarget }) => {
              if (!(await declare(id, currentTarget.value))) currentTarget.value = declared;
            }}
          >
            <option value="">As observed</option>
            <option value="yes">I do this</option>
            <option value="no">I do not</option>
          </select>
        </td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  tbody :is(th, td) {
    padding-block: 4px;
  }

  tr > :last-child {
    width: 1%;
  }
</style>
