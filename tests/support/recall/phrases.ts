// What is said in the histories of the recall benchmark. Each `@` stands for a part of the shop,
// which no two tasks of one history share, so that a text belongs to one task alone.

export const PARTS = [
  ...["invoice export", "password reset", "gift card", "order search", "webhook retry"],
  ...["stock count", "refund flow", "coupon code", "shipping label", "wish list", "audit log"],
  ...["price import", "login throttle", "review queue", "currency picker", "sitemap job"],
];

export const TASKS = [
  "Add paging to the @ page",
  "Fix the flaky @ test",
  "The @ crashes when the list is empty. Find out why and fix it.",
  "Can you move the @ over to the new settings format?",
  "I need the @ to work for more than one warehouse",
  "Thanks. Now rewrite the @ so that it streams its rows",
  "Customers report that the @ is slow since Tuesday, please look into it",
  "Let's split the @ into a library and a small command",
  "Next up: translations for the @",
  "ok, new task. The @ should log who changed what",
  "We have to get rid of the old date library in the @ before the release",
  "Use the new queue client in the @, and delete the hand-written one",
  "Why does the @ send two mails? Track it down and stop it.",
  "Bitte das Modul @ auf die neue Datenbank umstellen",
];

/** These come before a task that replaces one which is not finished. */
export const CHANGES_OF_MIND = ["Forget that. ", "Stop, change of plan: ", "Never mind. ", ""];

/** The end of a long prompt, after a pasted log. */
export const LAST_SENTENCES = [
  "Whatever you do, the @ must keep its public interface.",
  "Please leave the database schema of the @ alone.",
];

export const CONSTRAINTS = [
  "Also keep the old @ endpoint working until March",
  "Don't add a dependency for the @",
  "Make sure that the @ still runs on Node 20",
  "One more thing: the @ has to work offline",
  "The @ tests should not touch the network",
  "Actually, put the @ behind a feature flag",
  "and mention the @ in the changelog",
];

export const NUDGES = ["continue", "go on", "ok", "yes", "keep going please", "try again"];

export const QUESTIONS = [
  { asked: "Should the @ include tax?", answer: "Yes, gross prices for the @" },
  { asked: "Do you want Redis or SQLite behind the @?", answer: "SQLite is enough for the @" },
  { asked: "How long should the @ keep its data?", answer: "Ninety days of @ data" },
  { asked: "May I drop the legacy @ table?", answer: "No, rename the @ table" },
  {
    asked: "Which limit should the @ have?",
    answer: "Set the @ limit to 500 rows, like the rest of the API",
  },
];

export const STEPS = [
  ...["Read the present @ code", "Write a failing @ test", "Change the @ model"],
  ...["Migrate the stored @ data", "Wire the @ into the API", "Document the @ for users"],
];

export const REMARKS = [
  "The @ model is changed, and the handlers are next.",
  "I found the cause in the @ cache, and am rewriting it.",
  "Half of the @ callers are converted.",
];

export const ERRORS = ["API Error: 429 rate limit reached", "API Error: 529 overloaded"];

export const PADDING = [
  "I went through the call sites one by one and kept the existing behaviour.",
  "The helper now returns early for empty input, which the old code handled by accident.",
  "Naming follows the neighbouring modules, and nothing public was renamed.",
  "I ran the formatter and the linter on the files that I touched.",
];

export const NOTE_END = "The @ fixtures are rebuilt with make seed, never by hand.";
export const PROMISE = "Benchmark the @ before it ships";
