//! Chooses what fits, and writes it out.

use crate::contract::{Item, Section, Topic};
use crate::kernel::text;

/// What open commitments may take before any other topic gets a turn, in percent of the budget.
const COMMITMENTS_SHARE: usize = 60;
/// Room for saying what was left out, however little else fits.
const CLOSING_RESERVE: usize = 64;

/// An estimate in quarters of a token that errs high, and is never less than the size in bytes.
pub fn cost(text: &str) -> usize {
    let of = |character: char| match character {
        ' ' | 'a'..='z' | 'A'..='Z' => 1,
        _ if character.is_ascii() => 2,
        _ => 2 * character.len_utf8(),
    };
    text.chars().map(of).sum()
}

fn line(item: &Item) -> String {
    format!("- {} #{}\n", item.text, item.seq)
}

fn heading(topic: Topic) -> String {
    format!("\n## {}\n", topic.heading())
}

/// The sections, and how many items of each are shown.
pub struct Selection<'a> {
    sections: &'a [Section],
    shown: Vec<usize>,
    /// The section of each item, in the order in which they were taken.
    taken: Vec<usize>,
    spent: usize,
}

impl<'a> Selection<'a> {
    /// Identity first, then open commitments, then every topic in turn. `sections` are in order of topic.
    pub fn within(sections: &'a [Section], allowance: usize) -> Selection<'a> {
        let mut selection =
            Selection { sections, shown: vec![0; sections.len()], taken: Vec::new(), spent: 0 };
        let room = allowance.saturating_sub(CLOSING_RESERVE);
        for (index, section) in sections.iter().enumerate() {
            let limit = match section.topic {
                Topic::Identity => room,
                Topic::Commitments => {
                    selection.spent + room.saturating_sub(selection.spent) * COMMITMENTS_SHARE / 100
                }
                _ => continue,
            };
            while selection.take(index, limit) {}
        }
        loop {
            let before = selection.taken.len();
            for (index, section) in sections.iter().enumerate() {
                (0..section.topic.weight()).all(|_| selection.take(index, room));
            }
            if selection.taken.len() == before {
                break;
            }
        }
        while selection.spent + cost(&selection.closing(true)) > allowance && selection.give_back()
        {
        }
        selection
    }

    fn next_cost(&self, index: usize) -> Option<usize> {
        let (section, shown) = (&self.sections[index], self.shown[index]);
        Some(
            cost(&line(section.items.get(shown)?))
                + if shown == 0 { cost(&heading(section.topic)) } else { 0 },
        )
    }

    fn take(&mut self, index: usize, limit: usize) -> bool {
        let Some(cost) = self.next_cost(index).filter(|cost| self.spent + cost <= limit) else {
            return false;
        };
        self.spent += cost;
        self.shown[index] += 1;
        self.taken.push(index);
        true
    }

    /// Makes room for the closing line, but not at the price of what had priority.
    fn give_back(&mut self) -> bool {
        let Some(index) =
            self.taken.pop_if(|index| self.sections[*index].topic > Topic::Commitments)
        else {
            return false;
        };
        self.shown[index] -= 1;
        self.spent -= self.next_cost(index).unwrap_or_default();
        true
    }

    pub fn items(&self) -> impl Iterator<Item = (Topic, &'a Item)> {
        let shown = self.sections.iter().zip(&self.shown);
        shown.flat_map(|(section, shown)| {
            section.items[..*shown].iter().map(|item| (section.topic, item))
        })
    }

    pub fn omitted(&self) -> impl Iterator<Item = (Topic, usize)> {
        let left_out = self
            .sections
            .iter()
            .zip(&self.shown)
            .map(|(section, shown)| (section.topic, section.total - shown));
        left_out.filter(|(_, count)| *count > 0)
    }

    fn closing(&self, by_topic: bool) -> String {
        let counts: Vec<_> =
            self.omitted().map(|(topic, count)| text::counted(count, topic.noun())).collect();
        match (counts.is_empty(), by_topic) {
            (true, _) => String::new(),
            (false, true) => {
                format!("\nLeft out, and still on the trail: {}.\n", counts.join(", "))
            }
            (false, false) => format!(
                "\nLeft out: {}.\n",
                text::counted(self.omitted().map(|(_, count)| count).sum::<usize>(), "item")
            ),
        }
    }

    pub fn render(&self, allowance: usize) -> String {
        let (mut text, mut last_heading) = (String::new(), "");
        for (topic, item) in self.items() {
            if topic.heading() != last_heading {
                last_heading = topic.heading();
                text += &heading(topic);
            }
            text += &line(item);
        }
        text + &self.closing(self.spent + cost(&self.closing(true)) <= allowance)
    }
}
