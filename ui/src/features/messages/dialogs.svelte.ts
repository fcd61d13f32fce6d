export interface Named {
  id: string;
  name: string;
}

/** The peer that each dialog is open for. A dialog outlasts the row or the button that opened it. */
class Dialogs {
  messagesOf = $state.raw<Named>();
  workOf = $state.raw<Named>();
}

export const dialogs = new Dialogs();
