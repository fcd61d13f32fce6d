//! Names that a reader could take for one another.

use unicode_security::skeleton;

use crate::kernel::prelude::*;
use crate::team::peers;

const WARNINGS_LIMIT: usize = 5;
/// Shorter names differ by one letter all the time, and nobody confuses Max with Mae.
const TYPO_LENGTH: usize = 5;

/// A name's letters once confusable ones are unified. Case is dropped both after and before that,
/// because `I` looks like `l` and is also the capital of `i`.
struct Shape([String; 2]);

impl Shape {
    fn of(name: &str) -> Shape {
        let letters =
            |name: &str| text::normalised(&skeleton(name).collect::<String>()).replace(' ', "");
        Shape([letters(name), letters(&name.to_lowercase())])
    }

    fn resembles(&self, other: &Shape) -> bool {
        self.0.iter().zip(&other.0).any(|(own, others)| are_alike(own, others))
    }
}

/// Whether two unified names are the same, or one typo apart.
fn are_alike(a: &str, b: &str) -> bool {
    let shorter = a.chars().count().min(b.chars().count());
    match shorter {
        0 => false,
        1..TYPO_LENGTH => a == b,
        _ => a.len().abs_diff(b.len()) <= char::MAX_LEN_UTF8 && strsim::osa_distance(a, b) <= 1,
    }
}

/// A card's name and handle.
struct CardName {
    peer: PeerId,
    name: String,
    handle: String,
    shape: Shape,
}

fn card_names(reader: &Reader) -> Result<Vec<CardName>> {
    let mut names = Vec::new();
    for peer in peers::cards(reader)? {
        let who = peers::who(reader, &peer)?;
        let shape = Shape::of(&who.name);
        names.push(CardName {
            peer,
            name: who.name,
            handle: who.handle.unwrap_or_default(),
            shape,
        });
    }
    Ok(names)
}

/// One line for each other peer that `name` could be taken for.
pub(super) fn warnings(reader: &Reader, bearer: &PeerId, name: &str) -> Result<Vec<String>> {
    let team = reader.call_memo(|| card_names(reader))?;
    let shape = Shape::of(name);
    let mut warnings = Vec::new();
    for other in team.iter().filter(|other| other.peer != *bearer) {
        let handle = &other.handle;
        if other.name == name {
            warnings.push(format!("@{handle} is also called {name}. They stay two peers."));
        } else if shape.resembles(&other.shape) {
            warnings.push(format!("{name} looks like {}, the name of @{handle}.", other.name));
        } else if handle.eq_ignore_ascii_case(name) {
            warnings.push(format!("{name} is the handle of {}.", other.name));
        }
        if warnings.len() == WARNINGS_LIMIT {
            break;
        }
    }
    Ok(warnings)
}

#[cfg(test)]
mod tests {
    use super::Shape;

    fn alike(a: &str, b: &str) -> bool {
        Shape::of(a).resembles(&Shape::of(b))
    }

    #[test]
    fn other_scripts_cases_accents_and_slips_look_alike() {
        for disguise in
            ["H\u{435}ron", "HERON", "Hérón", "He\u{200b}ron", "Her0n", "Herron", "Ｈｅｒｏｎ"]
        {
            assert!(alike("Heron", disguise), "{disguise}");
        }
        assert!(alike("Iris", "lris") && alike("Iris", "iris") && alike("Tern", "Tem"));
    }

    #[test]
    fn distinct_names_do_not() {
        for (a, b) in [("Heron", "Egret"), ("Max", "Mae"), ("🦆", "🦉"), ("白鷺", "青鷺")] {
            assert!(!alike(a, b), "{a} and {b}");
        }
    }
}
