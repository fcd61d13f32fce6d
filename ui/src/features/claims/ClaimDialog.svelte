<script lang="ts">
  import { Dialog, Facts, Seq, TaskStatus, Text } from "$kit";
  import { may } from "$lib/api";
  import { exactTime, sentence } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { task } from "$lib/task.svelte";
  import CheckOutput from "./CheckOutput.svelte";
  import { isCheck, isOwnWord, type Claim } from "./claim";
  import Freshness from "./Freshness.svelte";

  let { claim, onclose }: { claim: Claim; onclose: () => void } = $props();

  const reading = task("claim.refresh");
  const closing = task("claim.close");

  const facts = $derived({
    Class: sentence(claim.class),
    Source: isOwnWord(claim) ? "None: it is only the peer's word" : claim.sourceAuthority,
    "Wakeline saw": claim.reading,
    "Not fresh because": claim.reason === claim.reading ? null : claim.reason,
    Checked: exactTime(claim.observedAt),
    "Good for": `${claim.freshnessTtl}, until ${exactTime(claim.expiresAt)}`,
    "Next action": claim.ownerOrNextAction,
    Tier: sentence(claim.privacyTier),
  });
</script>

<Dialog title="Claim {claim.id}" {onclose}>
  <blockquote><Text value={claim.text} /></blockquote>
  <dl class="facts">
    <dt>State</dt>
    <dd class="row"><Freshness {claim} /> <Seq seq={claim.stateSeq} /></dd>
    <Facts {facts} />
  </dl>
  {#if claim.output}<CheckOutput output={claim.output} />{/if}
  <p class="muted small">A claim is no authority. Check its source before you act on it.</p>
  <TaskStatus task={reading} label={isCheck(claim) ? "Running" : "Reading"} />
  <TaskStatus task={closing} />
  {#if moment.takesWrites && claim.state !== "closed" && may("claim.close")}
    <footer class="row end">
      <button onclick={async () => (await closing.run({ id: claim.id })) && onclose()}>
        Dismiss
      </button>
      {#if !isOwnWord(claim)}
        <button class="primary" onclick={() => reading.run({ id: claim.id })}>
          {isCheck(claim) ? "Run it again" : "Check again"}
        </button>
      {/if}
    </footer>
  {/if}
</Dialog>
