<script lang="ts">
  import { Dialog, Loaded, Pill, Time, Worded } from "$kit";
  import { query } from "$lib/query.svelte";
  import { HARNESSES } from "./connect.svelte";

  let { dir, onclose }: { dir: string; onclose: () => void } = $props();

  const LOOKS = {
    ok: { label: "OK", tone: "good", icon: "check" },
    warning: { label: "Warning", tone: "warn", icon: "alert" },
    problem: { label: "Problem", tone: "bad", icon: "cross" },
  } as const;

  const diagnosis = query("doctor", () => ({ dir }));
</script>

<Dialog title="The set-up" {onclose} wide>
  <Loaded query={diagnosis}>
    {#snippet children({ findings, hooks })}
      <ul class="rows">
        {#each findings as { subject, verdict, text, fix } (subject + text)}
          {const { label, ...look } = $derived(LOOKS[verdict])}
          <li class="row">
            <div class="grow">
              <p><strong>{subject}</strong> <Worded {text} /></p>
              {#if fix}<p class="muted"><Worded text={fix} /></p>{/if}
            </div>
            <Pill {...look}>{label}</Pill>
          </li>
        {/each}
      </ul>
      {#if hooks.length > 0}
        <table>
          <thead><tr><th>Agent</th><th>Hook</th><th>Last arrived</th></tr></thead>
          <tbody>
            {#each hooks as { harness, event, lastArrivedAt } (harness + event)}
              <tr>
                <td>{HARNESSES[harness]}</td>
                <td class="mono">{event}</td>
                <td>
                  {#if lastArrivedAt}
                    <Time at={lastArrivedAt} />
                  {:else}
                    <span class="muted">never</span>
                  {/if}
                </td>
              </tr>
            {/each}
          </tbody>
        </table>
      {/if}
    {/snippet}
  </Loaded>
</Dialog>
