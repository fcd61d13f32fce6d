<script lang="ts">
  import { Panel } from "$kit";
  import { notifications, theme } from "./choices";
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
  <label class="row">
    <span class="grow">Desktop notifications</span>
    <select bind:value={notifications.value}>
      <option value="blocking">When an agent is held up</option>
      <option value="on">For all that needs you</option>
      <option value="off">Never</option>
    </select>
  </label>
</Panel>
