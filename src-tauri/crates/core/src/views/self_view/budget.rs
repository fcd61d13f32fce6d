//! Chooses what fits, and writes it out.

use super::Omitted;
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
        while selection.take_round(room) {}
        while !selection.has_room_for_closing(allowance) {
            if !selection.give_back() {
                break;
            }
        }
        selection
    }

    /// Gives each topic a turn, of as many items as its weight. False if nothing more fitted.
    fn take_round(&mut self, limit: usize) -> bool {
        let before = self.taken.len();
        for index in 0..self.sections.len() {
            for _ in 0..self.sections[index].topic.weight() {
                if !self.take(index, limit) {
                    break;
                }
            }
        }
        self.taken.len() > before
    }

    /// What a section's next item costs, if it has one. The first pays for the heading.
    fn next_cost(&self, index: usize) -> Option<usize> {
        let section = &self.sections[index];
        let shown = self.shown[index];
        let mut total = cost(&line(section.items.get(shown)?));
        if shown == 0 {
            total += cost(&heading(section.topic));
        }
        Some(total)
    }

    /// Shows a section's next item, if it has one that fits within `limit`.
    fn take(&mut self, index: usize, limit: usize) -> bool {
        let Some(cost) = self.next_cost(index) else { return false };
        if self.spent + cost > limit {
            return false;
        }
        self.spent += cost;
        self.shown[index] += 1;
        self.taken.push(index);
        true
    }

    /// Makes room for the closing line, but not at the price of what had priority.
    fn give_back(&mut self) -> bool {
        let Some(&index) = self.taken.last() else { return false };
        if self.sections[index].topic <= Topic::Commitments {
            return false;
        }
        self.taken.pop();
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

    pub fn omitted(&self) -> Vec<Omitted> {
        let mut omitted = Vec::new();
        for (section, shown) in self.sections.iter().zip(&self.shown) {
            let count = section.total - shown;
            if count > 0 {
                omitted.push(Omitted { topic: section.topic, count });
            }
        }
        omitted
    }

    pub fn omitted_count(&self) -> usize {
        self.omitted().iter().map(|omitted| omitted.count).sum()
    }

    /// Says what was left out, topic by topic.
    fn closing(&self) -> String {
        let mut counts = Vec::new();
        for Omitted { topic, count } in self.omitted() {
            counts.push(text::counted(count, topic.noun()));
        }
        if counts.is_empty() {
            return String::new();
        }
        format!("\nLeft out, and still on the trail: {}.\n", counts.join(", "))
    }

    fn has_room_for_closing(&self, allowance: usize) -> bool {
        self.spent + cost(&self.closing()) <= allowance
    }

    pub fn render(&self, allowance: usize) -> String {
        let mut rendered = String::new();
        let mut last_heading = "";
        for (topic, item) in self.items() {
            if topic.heading() != last_heading {
                last_heading = topic.heading();
                rendered += &heading(topic);
            }
            rendered += &line(item);
        }
        if self.has_room_for_closing(allowance) {
            rendered += &self.closing();
        } else {
            rendered += &format!("\nLeft out: {}.\n", text::counted(self.omitted_count(), "item"));
        }
        rendered
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line costs 20.
    fn section(topic: Topic, count: usize) -> Section {
        Section::whole(topic, (0..count).map(|_| Item::new("some words", 1)).collect())
    }

    #[test]
    fn punctuation_and_other_scripts_cost_more_than_letters() {
        assert_eq!(cost("a b"), 3);
        assert_eq!(cost("#12"), 6);
        assert_eq!(cost("語"), 6);
    }

    #[test]
    fn a_view_that_fits_has_no_closing_line() {
        let sections = [section(Topic::Notes, 1)];
        assert_eq!(
            Selection::within(&sections, 1000).render(1000),
            "\n## Notes\n- some words #1\n"
        );
    }

    #[test]
    fn no_allowance_is_exceeded_and_every_item_is_shown_or_counted() {
        let sections = [Topic::Identity, Topic::Commitments, Topic::Deeds, Topic::Notes]
            .map(|topic| section(topic, 10));
        for allowance in CLOSING_RESERVE..1200 {
            let selection = Selection::within(&sections, allowance);
            assert!(cost(&selection.render(allowance)) <= allowance, "{allowance}");
            assert_eq!(selection.items().count() + selection.omitted_count(), 40);
        }
    }

    #[test]
    fn commitments_come_first_and_leave_room_for_other_topics() {
        let sections = [section(Topic::Commitments, 100), section(Topic::Notes, 100)];
        let selection = Selection::within(&sections, 1000);
        // Their share is 561: the heading's 18, and 27 lines.
        assert_eq!(selection.taken[..27], [0; 27]);
        assert!(selection.shown[1] > 0);
    }

    #[test]
    fn topics_take_turns_by_weight() {
        let sections = [section(Topic::Deeds, 4), section(Topic::Notes, 3)];
        assert_eq!(Selection::within(&sections, 1000).taken, [0, 0, 0, 1, 1, 0, 1]);
    }
}
