<!-- @component All that a browser is shown before it has given a key. -->
<script lang="ts">
  import { ErrorNote, Field } from "$kit";
  import { asFailure, type Failure } from "$lib/api";
  import { signIn } from "$lib/transport/session.svelte";
  import logo from "../../../icons/icon.svg";

  let key = $state("");
  let error = $state.raw<Failure>();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    signIn(key).catch((thrown) => (error = asFailure(thrown)));
  }
</script>

<main>
  <form class="stack" onsubmit={submit}>
    <img src={logo} alt="" width="48" height="48" />
    <h1>Sign in to Wakeline</h1>
    <Field label="Access key">
      <input type="password" autocomplete="current-password" required bind:value={key} />
    </Field>
    {#if error}<ErrorNote {error} />{/if}
    <button class="primary">Sign in</button>
    <p class="muted">
      To get a key, run <code>wakeline access add NAME --scope operator</code> on the server.
    </p>
  </form>
</main>

<style>
  main {
    max-width: 400px;
    margin: 0 auto;
    padding: 20vh 20px 20px;
  }
</style>
