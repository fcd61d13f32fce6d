//! The peers that someone may have meant, when what they typed is no one's name.

use super::who;
use crate::contract::Who;
use crate::kernel::prelude::*;

const SUGGESTED: usize = 3;
/// One slip is forgiven for each so many letters.
const LETTERS_PER_SLIP: usize = 4;
const MOST_SLIPS: usize = 3;

/// The cards with a name or handle that is close to `typed`, the closest first.
pub fn resembling(reader: &Reader, typed: &str) -> Result<Vec<Who>> {
    let labels = "SELECT root, label FROM view.peers JOIN (
                      SELECT peer, name AS label FROM view.names
                      UNION SELECT peer, handle FROM view.handles
                  ) ON peer = id WHERE NOT erased AND NOT is_tool";
    let typed = text::normalised(typed);
    let mut close = Vec::new();
    for (card, label) in reader.rows::<(PeerId, String)>(labels, [])? {
        if let Some(slips) = slips_between(&typed, &text::normalised(&label)) {
            close.push((slips, label, card));
        }
    }
    close.sort();

    let mut suggestions: Vec<Who> = Vec::new();
    for (_, _, card) in close {
        if suggestions.len() < SUGGESTED && suggestions.iter().all(|other| other.id != card) {
            suggestions.push(who(reader, &card)?);
        }
    }
    Ok(suggestions)
}

/// None if they are too far apart. A label that was cut short counts as the worst of slips.
fn slips_between(typed: &str, label: &str) -> Option<usize> {
    let letters = typed.chars().count();
    let forgiven = ((letters + 1) / LETTERS_PER_SLIP).min(MOST_SLIPS);
    if forgiven == 0 {
        return None;
    }
    let slips = strsim::osa_distance(typed, label);
    if slips <= forgiven {
        Some(slips)
    } else if label.starts_with(typed) {
        Some(MOST_SLIPS + 1)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_name_is_forgiven_more_slips() {
        assert_eq!(slips_between("hreon", "heron"), Some(1));
        assert_eq!(slips_between("hiran", "heron"), None);
        assert_eq!(slips_between("sandpyppr", "sandpiper"), Some(2));
        assert_eq!(slips_between("al", "ad"), None);
    }
}
