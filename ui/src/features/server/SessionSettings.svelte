<script lang="ts">
  import { Panel } from "$kit";
  import { session, signOut } from "$lib/transport/session.svelte";

  const SCOPES = { operator: "an operator's key", viewer: "a viewer's key, which only reads" };

  let permission = $state(globalThis.Notification?.permission);

  async function allowNotifications() {
    permission = await Notification.requestPermission();
  }
</script>

{#if session.holder}
  <Panel title="This browser">
    <div class="row">
      <p class="grow">
        Signed in as <strong>{session.holder.name}</strong>, with {SCOPES[session.holder.scope]}.
      </p>
      <button onclick={signOut}>Sign out</button>
    </div>
    {#if permission === "default"}
      <div class="row">
        <p class="grow">This browser shows no notification until you allow that.</p>
        <button onclick={allowNotifications}>Allow notifications</button>
      </div>
    {:else if permission === "denied"}
      <p>This browser blocks notifications. Allow them in its settings for this site.</p>
    {/if}
    <p class="muted">
      Imports, checks, the config, backups, erasure and keys are managed on the server's machine.
    </p>
  </Panel>
{/if}
