import type { Feature } from "$lib/features";
import FirstRun from "./FirstRun.svelte";
import ImportStatus from "./ImportStatus.svelte";
import RepositorySettings from "./RepositorySettings.svelte";
import SampleNotice from "./SampleNotice.svelte";

export default {
  firstRun: [{ id: "welcome", order: 10, component: FirstRun, needs: "import.git" }],
  banners: [
    { id: "sample", order: 10, component: SampleNotice },
    { id: "import", order: 20, component: ImportStatus },
  ],
  settings: [{ id: "repositories", order: 10, component: RepositorySettings, needs: "import.git" }],
} satisfies Feature;
