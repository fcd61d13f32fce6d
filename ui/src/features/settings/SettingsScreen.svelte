<script lang="ts">
  import { Page, Slots } from "$kit";
  import { contributions } from "$lib/features";
</script>

<Page title="Settings">
  <div class="stack"><Slots slots={contributions("settings")} props={{}} /></div>
</Page>

<style>
  .stack {
    gap: var(--gap);
    max-width: 860px;
  }
</style>
