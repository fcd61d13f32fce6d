//! What concepts offer to a self-view.

use crate::kernel::prelude::*;
use crate::kernel::{ERASED, REDACTED};

/// The most bytes of one quoted text, so that one huge entry cannot crowd out the rest.
const QUOTE_LIMIT: usize = 240;
/// The most items of one section that are worth drawing, whatever the budget.
const ITEMS_LIMIT: usize = 400;

/// In the order in which they are shown.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Identity,
    Commitments,
    Owed,
    Sketches,
    Stop,
    Claims,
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
}

impl Topic {
    pub fn heading(self) -> &'static str {
        match self {
            Topic::Identity => "Name and engine",
            Topic::Commitments => "Left open",
            Topic::Owed => "Promised to it by others",
            Topic::Sketches => "Names offered",
            Topic::Stop => "Where the last wake stopped",
            Topic::Claims => "Claims",
            Topic::Deeds => "Recent deeds",
            Topic::Stalls => "Past blockers",
            Topic::Notes => "Notes",
            Topic::Habits => "Habits so far",
            Topic::Rituals => "Rituals",
            Topic::SelfDescriptions => "In its own words",
            Topic::Colleagues => "Worked with",
            Topic::Growth | Topic::Trajectory | Topic::Lanes => "Change",
        }
    }

    /// What one item is called, where some are left out.
    pub fn noun(self) -> &'static str {
        match self {
            Topic::Commitments => "open commitment",
            Topic::Owed => "promise",
            Topic::Sketches => "sketched name",
            Topic::Claims => "claim",
            Topic::Deeds => "deed",
            Topic::Stalls => "blocker",
            Topic::Notes => "note",
            Topic::Habits => "habit",
            Topic::Rituals => "ritual",
            Topic::Growth => "change",
            Topic::SelfDescriptions => "self-description",
            Topic::Colleagues => "colleague",
            Topic::Identity | Topic::Stop | Topic::Trajectory | Topic::Lanes => "line",
        }
    }

    /// How many items it takes in each round of sharing out the budget.
    pub fn weight(self) -> usize {
        match self {
            Topic::Commitments | Topic::Stop | Topic::Deeds => 3,
            Topic::Claims | Topic::Habits | Topic::Lanes | Topic::Notes => 2,
            _ => 1,
        }
    }
}

/// One line. Anything in it that a peer wrote has been through [`quote`].
pub struct Item {
    pub text: String,
    /// The event that it rests on.
    pub seq: Seq,
    /// Another peer whose name it holds. A boot that showed it is erased with that peer.
    pub names: Option<PeerId>,
    /// Other events whose text it repeats. A boot that showed it is erased with any of them.
    pub quotes: Vec<Seq>,
}

impl Item {
    pub fn new(text: impl Into<String>, seq: Seq) -> Item {
        Item { text: text.into(), seq, names: None, quotes: Vec::new() }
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
    if text == REDACTED || text == ERASED {
        return text.to_owned();
    }
    // Escapes make a text longer, so it is cut again after them.
    let escaped = text::printable(&text::clip(text, QUOTE_LIMIT));
    let line = text::clip(&escaped, QUOTE_LIMIT);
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
