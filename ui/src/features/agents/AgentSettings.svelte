<script lang="ts">
  import { Loaded, Panel } from "$kit";
  import { query } from "$lib/query.svelte";
  import { connecting, folders } from "./connect.svelte";
  import Project from "./Project.svelte";

  const known = query("repository.list", () => ({}));
</script>

<Panel title="Agents" note="each work tree has a peer of its own">
  <Loaded query={known}>
    {#snippet children(list)}
      <ul class="rows">
        {#each folders(list) as { name, path } (path)}
          <li class="stack"><Project {name} dir={path} /></li>
        {:else}
          <li class="muted">No project is connected yet.</li>
        {/each}
      </ul>
    {/snippet}
  </Loaded>
  <div class="row">
    <button onclick={() => (connecting.target = { dir: "" })}>Connect a project</button>
  </div>
</Panel>
