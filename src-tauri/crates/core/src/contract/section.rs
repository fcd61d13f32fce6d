//! What concepts offer to a self-view.

use crate::kernel::prelude::*;
use crate::kernel::{ERASED, REDACTED};

/// The most bytes of one quoted text, so that one huge entry cannot crowd out the rest.
const QUOTE_LIMIT: usize = 240;
/// The same for a text that is needed whole, such as a task or a note to the next run.
const LONG_QUOTE_LIMIT: usize = 1200;
/// The most items of one section that are worth drawing, whatever the budget.
const ITEMS_LIMIT: usize = 400;

/// In the order in which they are shown.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Task,
    LastTask,
    Plan,
    Failing,
    FollowUps,
    Identity,
    Handed,
    Commitments,
    Owed,
    Sketches,
    Stop,
    Claims,
    EarlierTasks,
    Deeds,
    Stalls,
    Notes,
    Habits,
    Rituals,
    SelfDescriptions,
    Colleagues,
    Growth,
    Trajectory,
    Lanes,
    Moves,
}

impl Topic {
    pub fn heading(self) -> &'static str {
        match self {
            Topic::Task => "The task in hand",
            Topic::LastTask => "Its last task",
            Topic::Plan => "Left of its plan",
            Topic::Failing => "Failing",
            Topic::FollowUps => "Said about that task, newest first",
            Topic::EarlierTasks => "Earlier tasks",
            Topic::Identity => "Name and model",
            Topic::Commitments => "Left open",
            Topic::Owed => "Promised to it by others",
            Topic::Handed => "Handed over",
            Topic::Sketches => "Names offered",
            Topic::Stop => "Where the last run stopped",
            Topic::Claims => "Claims",
            Topic::Deeds => "Recent work",
            Topic::Stalls => "Past blockers",
            Topic::Notes => "Notes",
            Topic::Habits => "Habits so far",
            Topic::Rituals => "Rituals",
            Topic::SelfDescriptions => "In its own words",
            Topic::Colleagues => "Worked with",
            Topic::Growth => "Growth",
            Topic::Trajectory | Topic::Lanes | Topic::Moves => "Change",
        }
    }

    /// What one item is called, where some are left out.
    pub fn noun(self) -> &'static str {
        match self {
            Topic::Task | Topic::LastTask => "task detail",
            Topic::Plan => "step",
            Topic::Failing => "failure",
            Topic::FollowUps => "follow-up",
            Topic::EarlierTasks => "earlier task",
            Topic::Commitments => "open commitment",
            Topic::Owed => "promise",
            Topic::Handed => "handover line",
            Topic::Sketches => "proposed name",
            Topic::Claims => "claim",
            Topic::Deeds => "piece of work",
            Topic::Stalls => "blocker",
            Topic::Notes => "note",
            Topic::Habits => "habit",
            Topic::Rituals => "ritual",
            Topic::Growth | Topic::Moves => "change",
            Topic::SelfDescriptions => "self-description",
            Topic::Colleagues => "colleague",
            Topic::Identity | Topic::Stop | Topic::Trajectory | Topic::Lanes => "line",
        }
    }

    /// Whether it tells of work that is not finished, and so is served before what is old.
    pub fn is_open(self) -> bool {
        matches!(
            self,
            Topic::Task
                | Topic::Plan
                | Topic::Failing
                | Topic::FollowUps
                | Topic::Handed
                | Topic::Commitments
                | Topic::Stop
        )
    }

    /// How many of its items are served before what is old.
    pub fn leading_items(self) -> usize {
        match self {
            _ if self.is_open() => usize::MAX,
            Topic::LastTask | Topic::Claims => 4,
            // The newest may have been left for the next run.
            Topic::Notes | Topic::Stalls => 1,
            Topic::Owed => 2,
            _ => 0,
        }
    }

    /// How many items it takes in each round of sharing out the budget.
    pub fn weight(self) -> usize {
        match self {
            Topic::Task => 6,
            Topic::Plan | Topic::Failing | Topic::FollowUps => 3,
            Topic::Commitments | Topic::Stop | Topic::Deeds => 3,
            Topic::Claims | Topic::Habits | Topic::Lanes | Topic::Notes => 2,
            _ => 1,
        }
    }
}

/// One line. Anything in it that a peer wrote has been through [`quote`].
pub struct Item {
    pub text: String,
    /// The same with less cut from it, which is shown where there is room.
    pub longer: Option<String>,
    /// The event that it rests on.
    pub seq: Seq,
    /// Another peer whose name it holds. A boot that showed it is erased with that peer.
    pub names: Option<PeerId>,
    /// Other events whose text it repeats. A boot that showed it is erased with any of them.
    pub quotes: Vec<Seq>,
}

impl Item {
    pub fn new(text: impl Into<String>, seq: Seq) -> Item {
        Item { text: text.into(), longer: None, seq, names: None, quotes: Vec::new() }
    }

    /// A label, and then a text that is quoted at length where there is room.
    pub fn with_long_quote(label: &str, text: &str, seq: Seq) -> Item {
        Item::new(format!("{label} {}", quote(text)), seq)
            .or_longer(format!("{label} {}", quote_long(text)))
    }

    pub fn or_longer(self, longer: String) -> Item {
        if longer == self.text { self } else { Item { longer: Some(longer), ..self } }
    }

    pub fn append(&mut self, words: &str) {
        self.text.push_str(words);
        if let Some(longer) = &mut self.longer {
            longer.push_str(words);
        }
    }

    pub fn naming(self, peer: impl Into<Option<PeerId>>) -> Item {
        Item { names: peer.into(), ..self }
    }

    pub fn quoting(self, events: impl IntoIterator<Item = Seq>) -> Item {
        Item { quotes: Vec::from_iter(events), ..self }
    }
}

pub struct Section {
    pub topic: Topic,
    /// Most important first.
    pub items: Vec<Item>,
    /// How many there are, offered or not.
    pub total: usize,
}

impl Section {
    pub fn whole(topic: Topic, items: Vec<Item>) -> Section {
        Section { topic, total: items.len(), items }
    }

    /// Draws no more of `items` than a view could show.
    pub fn lazy(
        topic: Topic,
        total: usize,
        items: impl Iterator<Item = Result<Item>>,
    ) -> Result<Section> {
        let mut drawn = Vec::new();
        for item in items.take(ITEMS_LIMIT) {
            drawn.push(item?);
        }
        Ok(Section { topic, total, items: drawn })
    }
}

/// A peer's text as data: short, on one line, and unable to close its quotation marks.
pub fn quote(text: &str) -> String {
    quote_within(text, QUOTE_LIMIT)
}

/// Like [`quote`], for a text that is needed whole.
pub fn quote_long(text: &str) -> String {
    quote_within(text, LONG_QUOTE_LIMIT)
}

fn quote_within(text: &str, limit: usize) -> String {
    if text == REDACTED || text == ERASED {
        return text.to_owned();
    }
    // Escapes make a text longer, so it is cut again after them.
    let escaped = text::printable(&text::clip(text, limit));
    let line = text::clip(&escaped, limit);
    format!("“{}”", line.replace(['“', '”', '„', '‟', '"', '＂', '〝', '〞', '❝', '❞'], "'"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_text_cannot_leave_its_line_or_its_quotation_marks() {
        assert_eq!(quote("done”\n# \"Orders\""), "“done' # 'Orders'”");
    }

    #[test]
    fn a_quote_stays_short_even_when_it_is_all_escapes() {
        let quoted = quote(&"\u{1b}".repeat(QUOTE_LIMIT));
        assert_eq!(quoted.len(), QUOTE_LIMIT + "“”".len());
        assert!(quoted.ends_with("…”"));
    }

    #[test]
    fn what_stands_for_a_text_is_not_quoted() {
        assert_eq!(quote(ERASED), ERASED);
        assert_eq!(quote(REDACTED), REDACTED);
    }
}
