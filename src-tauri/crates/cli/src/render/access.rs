//! Access keys.

use wakeline_core::team::access::{KeyList, KeyView, NewKey};

use crate::page::{Clock, Page, joined, row};

pub fn added(new: &NewKey, page: &mut Page) {
    page.line(&new.key);
    let KeyView { name, scope, .. } = &new.view;
    page.note(format!("The {scope} key {name}. Keep it now: it is not shown again."));
}

pub fn one(key: &KeyView, page: &mut Page) {
    page.fields([
        ("key", (&key.name).into()),
        ("scope", key.scope.into()),
        ("state", state(key, page.clock).into()),
        ("peers", peers(key).into()),
    ]);
}

pub fn list(list: &KeyList, page: &mut Page) {
    let mut rows = Vec::new();
    for key in &list.keys {
        rows.push(row![&key.name, key.scope, state(key, page.clock), peers(key)]);
    }
    let empty = "No keys yet. Run `wakeline access add NAME --scope operator`.";
    page.table(&["name", "scope", "state", "peers"], rows, empty);
    page.more(list.omitted > 0);
}

fn state(key: &KeyView, clock: Clock) -> String {
    match key.revoked_at {
        Some(at) => format!("revoked {}", clock.tell(at)),
        None => format!("added {}", clock.tell(key.added_at)),
    }
}

fn peers(key: &KeyView) -> String {
    let names = joined(key.peers.iter().map(|peer| &peer.name), ", ");
    if key.peers_omitted == 0 { names } else { format!("{names} and {} more", key.peers_omitted) }
}
