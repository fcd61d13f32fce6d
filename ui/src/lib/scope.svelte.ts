/** The id of the repository that the Overview is narrowed to. */
export const scope = $state<{ repository?: string }>({});
