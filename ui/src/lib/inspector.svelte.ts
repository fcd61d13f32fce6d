/** The event that the inspector shows. Setting `seq` opens it over any screen. */
export const inspector = $state<{ seq?: number }>({});
