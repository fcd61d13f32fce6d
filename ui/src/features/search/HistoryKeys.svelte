<!-- @component Alt+Left and Alt+Right go back and forward, as they do in a browser. -->
<script lang="ts">
  const STEPS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

  function go(event: KeyboardEvent) {
    const step = STEPS[event.key];
    if (!step || !event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    // In text these keys move by a word on a Mac, and leaving would lose what was typed.
    const isTyping = document.activeElement?.matches(":read-write");
    if (isTyping || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    history.go(step);
  }
</script>

<svelte:window onkeydown={go} />
