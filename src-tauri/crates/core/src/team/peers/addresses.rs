//! Whose address a peer commits under. Agents often sign with their own name and their human's address.

use std::collections::HashMap;

use super::{Group, is_placeholder, letters};
use crate::kernel::prelude::*;

const GITHUB_NO_REPLY: &str = "@users.noreply.github.com";
/// A shorter word is in too many addresses by chance.
const TELLING_WORD: usize = 3;

/// The account in a no-reply address of GitHub, with or without the number in front. In lower case.
pub fn github_login(email: &str) -> Option<String> {
    let email = email.to_lowercase();
    let account = email.strip_suffix(GITHUB_NO_REPLY)?;
    Some(account.rsplit('+').next().unwrap_or(account).to_owned())
}

/// One spelling for all the spellings of an address. None if it is empty.
pub fn mailbox(email: &str) -> Option<String> {
    if email.is_empty() {
        return None;
    }
    match github_login(email) {
        Some(login) => Some(format!("{login}{GITHUB_NO_REPLY}")),
        None => Some(email.to_lowercase()),
    }
}

/// The address that a card commits under: the first of its own peer, or else of those linked into it.
pub fn mailbox_of(db: &Db, group: &Group, root: &PeerId) -> Result<Option<String>> {
    let first =
        "SELECT mailbox FROM view.signatures WHERE peer IN (SELECT value FROM json_each(?1))
                 AND mailbox NOT NULL ORDER BY peer != ?2, seq LIMIT 1";
    db.value(first, (group, root))
}

/// Like [`mailbox_of`], for every card that has one.
pub fn mailboxes(db: &Db) -> Result<HashMap<PeerId, String>> {
    let last_wins = "SELECT root, mailbox FROM view.signatures JOIN view.peers ON id = peer
                     WHERE mailbox NOT NULL ORDER BY peer = root, seq DESC";
    Ok(HashMap::from_iter(db.rows::<(PeerId, String)>(last_wins, [])?))
}

/// The name of the person whose address it is, as far as the signatures that use it show.
pub fn owner_of(db: &Db, mailbox: &str) -> Result<Option<String>> {
    let names = "SELECT name FROM view.signatures WHERE mailbox = ?1 ORDER BY seq";
    Ok(likeliest_owner(mailbox, db.values(names, [mailbox])?))
}

/// Why a name may be that of an address's owner. A full name counts for more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Signs {
    is_full_name: bool,
    is_in_address: bool,
}

fn likeliest_owner(mailbox: &str, names: Vec<String>) -> Option<String> {
    let local_part = letters(mailbox.split('@').next().unwrap_or_default());
    let mut owner = None;
    let mut best = Signs::default();
    for name in names {
        if name.contains('/') || is_placeholder(&name) {
            continue;
        }
        let words = text::normalised(&name);
        let is_in_address =
            words.split(' ').any(|word| word.len() >= TELLING_WORD && local_part.contains(word));
        let signs = Signs { is_full_name: name.contains(' '), is_in_address };
        if signs > best {
            best = signs;
            owner = Some(name);
        }
    }
    owner
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owner(mailbox: &str, names: &[&str]) -> Option<String> {
        likeliest_owner(mailbox, names.iter().map(|name| name.to_string()).collect())
    }

    #[test]
    fn both_no_reply_addresses_of_an_account_are_one_mailbox() {
        let plain = mailbox("ada@users.noreply.github.com");
        assert_eq!(mailbox("1815+Ada@users.noreply.github.com"), plain);
        assert_eq!(mailbox("Ada+ci@Example.com").as_deref(), Some("ada+ci@example.com"));
        assert_eq!(mailbox(""), None);
    }

    #[test]
    fn the_owner_has_a_full_name_or_is_named_in_the_address() {
        let names = ["mayor", "Build Robot", "ada", "Ada Byron", "crew/ada"];
        assert_eq!(owner("ada@example.com", &names).as_deref(), Some("Ada Byron"));
        assert_eq!(owner("ada@example.com", &["mayor", "ada"]).as_deref(), Some("ada"));
        assert_eq!(owner("git@example.com", &["mayor", "Your Name"]), None);
    }
}
