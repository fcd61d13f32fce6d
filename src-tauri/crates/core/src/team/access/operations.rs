//! `access add`, `list`, `give` and `revoke`.

use super::keys::{self, StoredKey};
use super::scope;
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::kernel::{ERASED, KeyScope, mask_secrets};
use crate::team::peers;

const NAME_LIMIT: usize = 64;
const PEERS_SHOWN: usize = 20;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct KeyView {
    /// What the events that it appends carry, as `refs.accessKey`.
    pub id: String,
    pub name: String,
    pub scope: KeyScope,
    pub added_at: Time,
    pub revoked_at: Option<Time>,
    /// The peers that an agent's key may act as.
    pub peers: Vec<Who>,
    pub peers_omitted: usize,
}

impl KeyView {
    fn of(reader: &Reader, key: StoredKey) -> Result<KeyView> {
        let StoredKey { id, name, scope, added_at, revoked_at } = key;
        let all = scope::peers_of(reader, &id)?;
        let mut peers = Vec::new();
        for peer in all.iter().take(PEERS_SHOWN) {
            peers.push(peers::who(reader, peer)?);
        }
        let peers_omitted = all.len() - peers.len();
        let name = name.unwrap_or_else(|| ERASED.to_owned());
        Ok(KeyView { id, name, scope, added_at, revoked_at, peers, peers_omitted })
    }
}

fn named(db: &Db, typed: &str) -> Result<StoredKey> {
    keys::in_use(db, typed.trim())?.ok_or_else(|| {
        let shown = mask_secrets(&text::clip(typed, NAME_LIMIT));
        let error = Code::NotFound.because(format!("no key in use is named {shown:?}"));
        error.hint("See `wakeline access list`.")
    })
}

fn give(writer: &Writer, key: &StoredKey, peer: &str) -> Result<()> {
    if key.scope != KeyScope::Agent {
        return Err(Code::Invalid.because("only a key with the scope agent is given peers"));
    }
    scope::give(writer, &key.id, &peers::resolve_member(writer, peer)?)
}

fn valid_name(typed: &str) -> Result<String> {
    let name = text::label("the key's name", typed)?;
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_.@".contains(c));
    if !is_plain || name.starts_with('-') || name.len() > NAME_LIMIT {
        return Err(Code::Invalid.because(format!(
            "a key's name is one word of at most {NAME_LIMIT} bytes, such as build-1 or ada@laptop"
        )));
    }
    if mask_secrets(&name) != name {
        return Err(Code::Invalid.because("the key's name looks like a secret"));
    }
    Ok(name)
}

/// Make a key for a person or a machine to reach `wakeline serve` with. It is shown once
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddKey {
    /// Whose it is, such as ada or build-1. Each event that it appends shows this
    pub name: String,
    /// What it may do
    #[arg(long)]
    pub scope: KeyScope,
    /// Let an agent's key act as this peer too. It may be repeated
    #[arg(long)]
    #[serde(default)]
    pub peer: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct NewKey {
    /// Shown only this once.
    pub key: String,
    #[serde(flatten)]
    pub view: KeyView,
}

impl Operation for AddKey {
    const NAME: &str = "access.add";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "access add build-1 --scope agent";
    type Data = NewKey;

    fn run(self, call: &Call) -> Result<NewKey> {
        let name = valid_name(&self.name)?;
        call.write(|writer| {
            if keys::in_use(writer, &name)?.is_some() {
                let error = Code::Conflict.because(format!("a key is already named {name:?}"));
                return Err(error.hint("Choose another name, or revoke that key first."));
            }
            let (id, secret) = keys::add(writer, name, self.scope)?;
            let key = named(writer, &id)?;
            for peer in &self.peer {
                give(writer, &key, peer)?;
            }
            Ok(NewKey { key: secret, view: KeyView::of(writer, key)? })
        })
    }
}

/// List the keys, with their scopes and peers
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListKeys {
    /// How many to list [default: 100]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct KeyList {
    /// Those in use come first.
    pub keys: Vec<KeyView>,
    pub omitted: usize,
}

impl Operation for ListKeys {
    const NAME: &str = "access.list";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "access list";
    type Data = KeyList;

    fn run(self, call: &Call) -> Result<KeyList> {
        let limit = page_size(self.limit, 100)?;
        call.read(|reader| {
            let all = keys::all(reader)?;
            let omitted = all.len().saturating_sub(limit);
            let mut keys = Vec::new();
            for key in all.into_iter().take(limit) {
                keys.push(KeyView::of(reader, key)?);
            }
            Ok(KeyList { keys, omitted })
        })
    }
}

/// Let an agent's key act as a peer that it did not create
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GivePeer {
    /// The key's name
    pub name: String,
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
}

impl Operation for GivePeer {
    const NAME: &str = "access.give";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "access give build-1 heron";
    type Data = KeyView;

    fn run(self, call: &Call) -> Result<KeyView> {
        call.write(|writer| {
            let key = named(writer, &self.name)?;
            give(writer, &key, &self.peer)?;
            KeyView::of(writer, key)
        })
    }
}

/// End a key at once, with its open streams and browser sessions
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RevokeKey {
    /// The key's name
    pub name: String,
}

impl Operation for RevokeKey {
    const NAME: &str = "access.revoke";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "access revoke build-1";
    type Data = KeyView;

    fn run(self, call: &Call) -> Result<KeyView> {
        call.write(|writer| {
            let key = named(writer, &self.name)?;
            keys::revoke(writer, &key.id)?;
            KeyView::of(writer, StoredKey { revoked_at: Some(writer.now()), ..key })
        })
    }
}
