//! Lines of JSON Lines input that give a peer a past name or handle.

use std::collections::HashMap;

use crate::kernel::mask_secrets;
use crate::kernel::prelude::*;
use crate::record::names::{self, Naming};
use crate::team::peers;

#[derive(Serialize, Deserialize)]
pub enum Label {
    Name(String),
    Handle(String),
}

/// A label as it waits in the spool, with its secrets masked.
#[derive(Serialize, Deserialize)]
pub struct CheckedLabel {
    pub key: String,
    pub label: Label,
    is_masked: bool,
}

impl CheckedLabel {
    /// A label is known again by its line's peer, under any of its `aliases` too, its time and its text.
    pub fn new(
        reader: &Reader,
        peer: &str,
        aliases: &[String],
        at: Time,
        mut label: Label,
    ) -> Result<CheckedLabel> {
        peers::expect_past(reader, at)?;
        let (purpose, text) = match &label {
            Label::Name(name) => ("imported name", name),
            Label::Handle(handle) => ("imported handle", handle),
        };
        let key_under = |peer: &str| reader.keyed(purpose, &[peer, &at.to_string(), text.as_str()]);
        let mut key = key_under(&peer.to_ascii_lowercase());
        for earlier in aliases.iter().map(|alias| key_under(alias)) {
            if names::is_entered(reader, &earlier)? {
                key = earlier;
            }
        }
        let mut is_masked = false;
        if let Label::Name(name) = &mut label {
            let masked = mask_secrets(name);
            is_masked = masked != *name;
            *name = masked;
        }
        Ok(CheckedLabel { key, label, is_masked })
    }

    pub fn write(self, writer: &Writer, peer: &PeerId, at: Time) -> Result<()> {
        if self.is_masked {
            writer.mark_masked();
        }
        let key = Some(self.key);
        match self.label {
            Label::Name(name) => names::enter(writer, peer, Naming { name, reason: None }, at, key),
            Label::Handle(handle) => peers::enter_handle(writer, peer, &handle, at, key),
        }
    }
}

/// Who will hold each handle once the lines so far are written, so that a clash is found before any is.
/// A holder is known by its id, or else by the handle that it will be added under.
#[derive(Default)]
pub struct Holders(HashMap<String, String>);

impl Holders {
    /// The holder of a line's `peer`, which the line adds if there is none.
    pub fn of_line(&mut self, db: &Db, peer: &str) -> Result<String> {
        let handle = peer.to_ascii_lowercase();
        let holder = self.find(db, &handle)?.unwrap_or_else(|| handle.clone());
        self.0.insert(handle, holder.clone());
        Ok(holder)
    }

    pub fn give(&mut self, db: &Db, handle: &str, holder: &str) -> Result<()> {
        let lowercase = handle.to_ascii_lowercase();
        if self.find(db, &lowercase)?.is_some_and(|other| other != holder) {
            let error =
                Code::Conflict.because(format!("the handle {handle:?} belongs to another peer"));
            return Err(error.hint(
                "Put the line that gives a handle before those that use it. If both peers exist, leave \
                 `handle` out and link them: each keeps its own handles.",
            ));
        }
        self.0.insert(lowercase, holder.to_owned());
        Ok(())
    }

    fn find(&self, db: &Db, handle: &str) -> Result<Option<String>> {
        if let Some(holder) = self.0.get(handle) {
            return Ok(Some(holder.clone()));
        }
        Ok(peers::by_id_or_handle(db, handle)?.map(|member| member.id.to_string()))
    }
}

/// What else an earlier import may have called each peer: its id and its other handles, in lower case.
#[derive(Default)]
pub struct Aliases(HashMap<String, Vec<String>>);

impl Aliases {
    pub fn of(&mut self, db: &Db, peer: &str) -> Result<&[String]> {
        let typed = peer.to_ascii_lowercase();
        if !self.0.contains_key(&typed) {
            let mut aliases = Vec::new();
            if let Some(member) = peers::by_id_or_handle(db, &typed)? {
                aliases = peers::own_handles(db, &member.id)?;
                aliases.push(member.id.to_string());
            }
            aliases.iter_mut().for_each(|alias| alias.make_ascii_lowercase());
            aliases.retain(|alias| *alias != typed);
            self.0.insert(typed.clone(), aliases);
        }
        Ok(&self.0[&typed])
    }
}
