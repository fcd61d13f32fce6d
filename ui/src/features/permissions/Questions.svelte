<!-- @component An agent's questions, each with its choices and room for other words. -->
<script lang="ts">
  import { RunSection, Text } from "$kit";
  import type { PermissionRequest } from "$lib/transport";
  import { answer } from "./answering";
  import { questionsIn } from "./questions";

  let { request }: { request: PermissionRequest } = $props();

  const questions = $derived(questionsIn(request));
  /** By the question's place. */
  let chosen = $state<Record<number, string[]>>({});
  let typed = $state<Record<number, string>>({});
  let isAnswered = $state(false);

  const replies = $derived(
    questions.map((_, index) =>
      [...(chosen[index] ?? []), typed[index]?.trim()].filter(Boolean).join(", "),
    ),
  );

  function choose(index: number, label: string) {
    const before = chosen[index] ?? [];
    if (before.includes(label)) chosen[index] = before.filter((other) => other !== label);
    else chosen[index] = questions[index]?.multiSelect ? [...before, label] : [label];
  }

  function send(event: SubmitEvent) {
    event.preventDefault();
    isAnswered = true;
    const entries = questions.map(({ question }, index) => [question, replies[index] ?? ""]);
    void answer(request, { reply: Object.fromEntries(entries) }, "Answered");
  }
</script>

<form data-live-request onsubmit={send}>
  <RunSection title="Asks you">
    {#each questions as { question, options }, index (index)}
      <fieldset class="stack">
        <legend><Text value={question} /></legend>
        {#each options as { label, description }, place (place)}
          <button
            type="button"
            class="choice"
            aria-pressed={chosen[index]?.includes(label) ?? false}
            onclick={() => choose(index, label)}
          >
            <Text value={label} />
            {#if description}<span class="muted small">
                <Text value={String(description)} />
              </span>{/if}
          </button>
        {/each}
        <input
          aria-label="In your own words"
          placeholder="In your own words"
          bind:value={typed[index]}
        />
      </fieldset>
    {/each}
    <div class="row">
      <button class="primary" disabled={isAnswered || replies.includes("")}>Send answer</button>
    </div>
  </RunSection>
</form>

<style>
  fieldset {
    gap: 4px;
    margin: 0;
    padding: 0;
    border: 0;
  }

  legend {
    margin-bottom: 4px;
    padding: 0;
    overflow-wrap: anywhere;
  }

  .choice {
    flex-direction: column;
    align-items: start;
    gap: 0;
    overflow-wrap: anywhere;
    text-align: start;
    white-space: normal;
  }

  .choice[aria-pressed="true"] {
    border-color: var(--accent);
    box-shadow: inset 3px 0 var(--accent);
  }
</style>
