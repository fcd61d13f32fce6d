//! What each of the sample's ten agents was asked last night, what it did, and where that left it.

pub struct Shift {
    pub peer: &'static str,
    pub model: &'static str,
    pub branch: &'static str,
    pub task: &'static str,
    /// It works through these in order, one in each turn.
    pub plan: &'static [&'static str],
    /// Turns that are over, each with one commit.
    pub turns: &'static [Turn],
    /// How many minutes ago its last turn began, and what became of that.
    pub last_turn: (i64, Outcome),
}

/// Minutes ago, how many minutes it took, the file that it changed, and its commit's subject.
pub struct Turn(pub i64, pub i64, pub &'static str, pub &'static str);

/// A number is how many minutes ago it happened.
pub enum Outcome {
    Permission(i64, &'static str),
    /// Its last words, which may be a question.
    Answer(i64, &'static str),
    Error(i64, &'static str),
    /// It leaves this file uncommitted.
    Crash(&'static str),
    /// Nothing was heard of it after it took this step.
    Silent(i64, &'static str),
    /// It is at this step now.
    Working(&'static str),
}

pub const SHIFTS: &[Shift] = &[
    Shift {
        peer: "heron",
        model: "claude-opus-4-6",
        branch: "retries",
        task: "Move retries to their own table",
        plan: &[
            "Add the retry table",
            "Back off and give up",
            "Remove old migrations",
            "Update the runbook",
        ],
        turns: &[
            Turn(215, 28, "db/retries.sql", "Add the retry table"),
            Turn(170, 26, "core/retry/backoff.rs", "Back off when the queue is full"),
            Turn(85, 27, "core/retry/limits.rs", "Give up after five retries"),
        ],
        last_turn: (26, Outcome::Permission(4, "rm -rf db/migrations/old")),
    },
    Shift {
        peer: "quill",
        model: "gemini-3.1-pro-preview",
        branch: "legend",
        task: "Make the charts readable on a phone",
        plan: &["Keep the legend inside", "Place it on a phone", "Thin out the axis labels"],
        turns: &[Turn(150, 25, "ui/charts/legend.ts", "Keep the legend inside narrow charts")],
        last_turn: (
            62,
            Outcome::Answer(38, "Should the legend go under the chart, or behind a tap?"),
        ),
    },
    Shift {
        peer: "juniper",
        model: "gpt-5.2",
        branch: "search",
        task: "Rank search results by recency",
        plan: &[],
        turns: &[
            Turn(290, 22, "core/index/dates.rs", "Index the date of each order"),
            Turn(115, 28, "core/orders.rs", "Sort orders by their last change"),
        ],
        last_turn: (12, Outcome::Working("Editing core/rank.rs")),
    },
    Shift {
        peer: "tern",
        model: "gpt-5.2-codex",
        branch: "orders",
        task: "Migrate orders to the new schema",
        plan: &[
            "Add the new columns",
            "Copy in batches",
            "Switch the reads",
            "Drop the old columns",
        ],
        turns: &[
            Turn(228, 22, "core/storage/columns.rs", "Add the new columns"),
            Turn(200, 20, "core/storage/copy.rs", "Copy orders in batches of a thousand"),
        ],
        last_turn: (172, Outcome::Crash("core/storage/reads.rs")),
    },
    Shift {
        peer: "wren",
        model: "claude-haiku-4-5",
        branch: "invoices",
        task: "Export invoices as CSV",
        plan: &[],
        turns: &[
            Turn(330, 27, "core/export/csv.rs", "Write invoices as CSV"),
            Turn(295, 25, "core/export/quote.rs", "Quote cells that start a formula"),
            Turn(255, 28, "tests/export.rs", "Cover refunds in the export"),
        ],
        last_turn: (200, Outcome::Answer(185, "Invoices export as CSV, refunds included.")),
    },
    Shift {
        peer: "kite",
        model: "claude-opus-4-6",
        branch: "checkout",
        task: "Fix the flaky checkout test",
        plan: &[],
        turns: &[Turn(75, 29, "tests/totals.txt", "Total 59.98, with each line rounded")],
        last_turn: (22, Outcome::Working("Running cargo test")),
    },
    Shift {
        peer: "dunlin",
        model: "gpt-5.5",
        branch: "labels",
        task: "Add labels to the order list",
        plan: &[],
        turns: &[
            Turn(135, 20, "core/orders.rs", "Give an order its labels"),
            Turn(55, 24, "ui/orders/labels.ts", "Show labels in the list"),
        ],
        last_turn: (8, Outcome::Working("Thinking")),
    },
    Shift {
        peer: "egret",
        model: "claude-sonnet-4-6",
        branch: "guide",
        task: "Rewrite the install guide",
        plan: &[],
        turns: &[Turn(100, 18, "docs/install.md", "Start the guide with the quickest way")],
        last_turn: (44, Outcome::Error(20, "Rate limit reached")),
    },
    Shift {
        peer: "swift",
        model: "claude-opus-4-6",
        branch: "speed",
        task: "Speed up the product list",
        plan: &[],
        turns: &[],
        last_turn: (48, Outcome::Silent(46, "Running npm run bench")),
    },
    Shift {
        peer: "rook",
        model: "claude-sonnet-4-6",
        branch: "payments",
        task: "Upgrade the payment client",
        plan: &[],
        turns: &[Turn(240, 26, "core/payments.rs", "Call the new payment API")],
        last_turn: (6, Outcome::Working("Reading docs/pay.md")),
    },
];
