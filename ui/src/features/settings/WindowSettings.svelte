<script lang="ts">
  import { Panel } from "$kit";
  import { theme } from "./choices";
</script>

<Panel title="This window" note="kept on this computer, not on the trail">
  <label class="row">
    <span class="grow">Theme</span>
    <select bind:value={theme.value}>
      <option value="system">Follow the system</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    </select>
  </label>
</Panel>
