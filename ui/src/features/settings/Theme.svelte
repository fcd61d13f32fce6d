<script lang="ts">
  import { theme } from "./choices";

  $effect(() => {
    document.documentElement.dataset.theme = theme.value;
  });
</script>
