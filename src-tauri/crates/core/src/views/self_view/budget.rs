//! Chooses what fits, and writes it out.

use super::Omitted;
use crate::contract::{Item, Section, Topic};
use crate::kernel::text;

/// What open work may take before anything old gets a turn, in percent of the budget.
const OPEN_SHARE: usize = 85;
/// Git has the commits, so they do not use up what is left: ten of them in 1,500 tokens.
const ALLOWANCE_FOR_EACH_DEED: usize = 560;
const FEWEST_DEEDS: usize = 5;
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

fn line(text: &str, item: &Item) -> String {
    format!("- {text} #{}\n", item.seq)
}

fn heading(topic: Topic) -> String {
    format!("\n## {}\n", topic.heading())
}

/// An item, with the one of its texts that fitted.
pub struct Shown<'a> {
    pub topic: Topic,
    pub item: &'a Item,
    pub text: &'a str,
}

/// The sections, and what is shown of each.
pub struct Selection<'a> {
    sections: &'a [Section],
    /// For each section, the texts of its first few items.
    shown: Vec<Vec<&'a str>>,
    /// The section of each item, in the order in which they were taken.
    taken: Vec<usize>,
    spent: usize,
}

impl<'a> Selection<'a> {
    /// Identity first, then what is open in brief, then that at length, and then what is old.
    /// `sections` are in order of topic.
    pub fn within(sections: &'a [Section], allowance: usize) -> Selection<'a> {
        let shown = vec![Vec::new(); sections.len()];
        let mut selection = Selection { sections, shown, taken: Vec::new(), spent: 0 };
        let room = allowance.saturating_sub(CLOSING_RESERVE);
        selection.take_rounds(room, |topic| if topic == Topic::Identity { usize::MAX } else { 0 });

        let rest = room.saturating_sub(selection.spent);
        let open_room = selection.spent + rest * OPEN_SHARE / 100;
        selection.take_rounds(open_room, Topic::leading_items);
        selection.lengthen(open_room);

        let deeds = FEWEST_DEEDS.max(allowance / ALLOWANCE_FOR_EACH_DEED);
        selection.take_rounds(room, |topic| if topic == Topic::Deeds { deeds } else { usize::MAX });
        while !selection.has_room_for_closing(allowance) {
            if !selection.give_back() {
                break;
            }
        }
        selection.lengthen(room.min(allowance.saturating_sub(cost(&selection.closing()))));
        selection
    }

    /// Gives the topics turns, of as many items as their weight, until each has `most` or none fits.
    fn take_rounds(&mut self, limit: usize, most: impl Fn(Topic) -> usize) {
        loop {
            let before = self.taken.len();
            for (index, section) in self.sections.iter().enumerate() {
                for _ in 0..section.topic.weight() {
                    if self.shown[index].len() >= most(section.topic) || !self.take(index, limit) {
                        break;
                    }
                }
            }
            if self.taken.len() == before {
                return;
            }
        }
    }

    /// What `text` costs as a section's next line. The first pays for the heading.
    fn next_cost(&self, index: usize, text: &str) -> usize {
        let section = &self.sections[index];
        let count = self.shown[index].len();
        let of_heading = if count == 0 { cost(&heading(section.topic)) } else { 0 };
        cost(&line(text, &section.items[count])) + of_heading
    }

    /// Shows a section's next item, if it has one that fits within `limit`.
    fn take(&mut self, index: usize, limit: usize) -> bool {
        let sections = self.sections;
        let Some(item) = sections[index].items.get(self.shown[index].len()) else { return false };
        let cost = self.next_cost(index, &item.text);
        if self.spent + cost > limit {
            return false;
        }
        self.spent += cost;
        self.shown[index].push(&item.text);
        self.taken.push(index);
        true
    }

    /// Shows each item at length, if that fits within `limit`.
    fn lengthen(&mut self, limit: usize) {
        let sections = self.sections;
        for (section, texts) in sections.iter().zip(&mut self.shown) {
            for (item, text) in section.items.iter().zip(texts) {
                let Some(longer) = &item.longer else { continue };
                let spent = self.spent + cost(longer) - cost(text);
                if spent <= limit {
                    self.spent = spent;
                    *text = longer;
                }
            }
        }
    }

    /// Makes room for the closing line, but not at the price of what had priority.
    fn give_back(&mut self) -> bool {
        let Some(&index) = self.taken.last() else { return false };
        let topic = self.sections[index].topic;
        if topic == Topic::Identity || topic.is_open() {
            return false;
        }
        let Some(text) = self.shown[index].pop() else { return false };
        self.taken.pop();
        self.spent -= self.next_cost(index, text);
        true
    }

    pub fn items(&self) -> impl Iterator<Item = Shown<'a>> {
        self.sections.iter().zip(&self.shown).flat_map(|(section, texts)| {
            let items = section.items.iter().zip(texts);
            items.map(|(item, &text)| Shown { topic: section.topic, item, text })
        })
    }

    pub fn omitted(&self) -> Vec<Omitted> {
        let mut omitted = Vec::new();
        for (section, shown) in self.sections.iter().zip(&self.shown) {
            let count = section.total - shown.len();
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
        for Shown { topic, item, text } in self.items() {
            if topic.heading() != last_heading {
                last_heading = topic.heading();
                rendered += &heading(topic);
            }
            rendered += &line(text, item);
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
        // The share of 795 pays for both headings, the newest note and 37 commitments.
        assert_eq!(selection.taken[..38].iter().filter(|section| **section == 0).count(), 37);
        assert!(selection.shown[1].len() > 1);
    }

    #[test]
    fn a_note_is_shown_whole_before_old_commits_and_in_brief_where_it_would_not_fit() {
        let note = Item::with_long_quote("Noted:", &"word ".repeat(200), 1);
        let sections = [section(Topic::Deeds, 60), Section::whole(Topic::Notes, vec![note])];
        let shown = |allowance| Selection::within(&sections, allowance).shown;
        assert_eq!((shown(6000)[0].len(), shown(6000)[1][0].contains('…')), (10, false));
        assert!(shown(600)[1][0].contains('…'));
    }

    #[test]
    fn topics_take_turns_by_weight() {
        let sections = [section(Topic::Deeds, 4), section(Topic::Habits, 3)];
        assert_eq!(Selection::within(&sections, 1000).taken, [0, 0, 0, 1, 1, 0, 1]);
    }
}
