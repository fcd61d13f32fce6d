<!-- @component A time, relative to the moment shown by default. The exact one is its tooltip. -->
<script lang="ts">
  import { day, dayAndTime, exactTime, relative } from "$lib/format";
  import { moment } from "$lib/moment.svelte";

  const FORMS = { relative: (at: string) => relative(at, moment.now), day, dayAndTime };

  let { at, form = "relative" }: { at: string; form?: keyof typeof FORMS } = $props();

  const exact = $derived(exactTime(at));
</script>

<time datetime={at} title={exact}>{FORMS[form](at)}</time>

<style>
  time {
    white-space: nowrap;
  }
</style>
