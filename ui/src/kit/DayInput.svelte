<!-- @component A field for a day. An empty native one shows today's date in WebKit, and so looks filled in. -->
<script lang="ts" module>
  /** The start of that day in UTC, as a request takes it. */
  export const startOfDay = (day: string) => `${day}T00:00:00Z`;

  const PATTERN = "\\d{4}-\\d{2}-\\d{2}";
</script>

<script lang="ts">
  let { value = $bindable(), required = false }: { value: string; required?: boolean } = $props();
</script>

<input placeholder="YYYY-MM-DD" pattern={PATTERN} {required} bind:value />
