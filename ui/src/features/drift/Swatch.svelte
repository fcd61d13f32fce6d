<script lang="ts">
  let { colour }: { colour: string } = $props();
</script>

<span style:background={colour}></span>

<style>
  span {
    flex: none;
    width: 10px;
    height: 10px;
    border-radius: 2px;
  }
</style>
