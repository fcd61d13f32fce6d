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
        self.0.iter().zip(&other.0).any(|(a, b)| match a.chars().count().min(b.chars().count()) {
            0 => false,
            1..TYPO_LENGTH => a == b,
            _ => a.len().abs_diff(b.len()) <= char::MAX_LEN_UTF8 && strsim::osa_distance(a, b) <= 1,
        })
    }
}

/// A card's name and handle.
struct Borne {
    peer: PeerId,
    name: String,
    handle: String,
    shape: Shape,
}

/// One line for each other peer that `name` could be taken for.
pub(super) fn warnings(reader: &Reader, bearer: &PeerId, name: &str) -> Result<Vec<String>> {
    let team = reader.call_memo(|| {
        let borne = |peer: PeerId| {
            let crate::contract::Who { name, handle, .. } = peers::who(reader, &peer)?;
            Ok(Borne { peer, shape: Shape::of(&name), name, handle: handle.unwrap_or_default() })
        };
        let cards = peers::cards(reader)?;
        cards.into_iter().map(borne).collect::<Result<Vec<_>>>()
    })?;
    let shape = Shape::of(name);
    let warning = |other: &Borne| {
        let Borne { name: borne, handle, .. } = other;
        if borne == name {
            Some(format!("@{handle} is also called {name}. They stay two peers."))
        } else if shape.resembles(&other.shape) {
            Some(format!("{name} looks like {borne}, the name of @{handle}."))
        } else {
            handle.eq_ignore_ascii_case(name).then(|| format!("{name} is the handle of {borne}."))
        }
    };
    Ok(team
        .iter()
        .filter(|other| other.peer != *bearer)
        .filter_map(warning)
        .take(WARNINGS_LIMIT)
        .collect())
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
