<script lang="ts">
  import logo from "../../../../icons/icon.svg";
  import { chooseRepository, gitImport } from "./importing";
  import SampleButton from "./SampleButton.svelte";
</script>

<div class="stack welcome">
  <img src={logo} alt="" width="56" height="56" />
  <h1>See the team behind a repository</h1>
  <p class="muted">
    Wakeline shows agents and people as lasting peers: who is working on what, and who needs you.
    Everything stays on this computer.
  </p>
  <div class="choices">
    <div class="surface stack">
      <h2>Your own history</h2>
      <p class="grow muted">
        Each author becomes a peer, with their commits as its work. New commits appear as they are
        made. The repository is only read.
      </p>
      <button class="primary" disabled={gitImport.busy} onclick={chooseRepository}>
        Choose a repository
      </button>
    </div>
    <div class="surface stack">
      <h2>A look around first</h2>
      <p class="grow muted">
        A made-up team with months of work, changes of model and claims going stale. It has a home
        of its own.
      </p>
      <SampleButton />
    </div>
  </div>
</div>

<style>
  .welcome {
    max-width: 660px;
    margin: 9vh auto 0;
  }

  h1 {
    font-size: 26px;
  }

  .choices {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: var(--gap);
    margin-top: 12px;
  }

  .surface {
    padding: 18px;
  }

  .grow {
    flex: 1 1 auto;
  }
</style>
