//! Two records of one peer can share a card. Links change views only: events keep their owner.

use super::{Card, card};
use crate::kernel::prelude::*;
use crate::team::leases;
use crate::team::peers::{self, PeerLinked, PeerUnlinked, resolve_member, root, who};

/// Show two peers as the one that they are
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Link {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// The peer whose name and card they share
    pub into: String,
}

impl Operation for Link {
    const NAME: &str = "peer.link";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "peer link furiosa-2 furiosa";
    type Data = Card;

    fn run(self, call: &Call) -> Result<Card> {
        call.write(|writer| {
            let peer = resolve_member(writer, &self.peer)?;
            let into = resolve_member(writer, &self.into)?;
            if root(writer, &peer)? == root(writer, &into)? {
                let cycle = format!(
                    "{:?} and {:?} are already one peer, so this would make a cycle",
                    self.peer, self.into
                );
                return Err(Code::Conflict.because(cycle));
            }
            if let Some(parent) = parent(writer, &peer)? {
                let linked = format!(
                    "{:?} is already linked into {:?}",
                    self.peer,
                    who(writer, &parent)?.name
                );
                return Err(Code::Conflict
                    .because(linked)
                    .hint("Run `wakeline peer unlink` on it first."));
            }
            if leases::primary(writer, &peer)?.is_some()
                && leases::primary(writer, &into)?.is_some()
            {
                let error = Code::Conflict
                    .because("both peers are awake, and a linked peer has one primary");
                return Err(error.hint("End one of the two wakes first."));
            }
            writer.append(Draft::new(&peer, PeerLinked { into }, Empty {}))?;
            card(writer, &peer)
        })
    }
}

/// Undo a link
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Unlink {
    /// The peer that was linked into another
    pub peer: String,
}

impl Operation for Unlink {
    const NAME: &str = "peer.unlink";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "peer unlink furiosa-2";
    type Data = Card;

    fn run(self, call: &Call) -> Result<Card> {
        call.write(|writer| {
            let peer = resolve_member(writer, &self.peer)?;
            let from = parent(writer, &peer)?.ok_or_else(|| {
                let error = Code::Conflict
                    .because(format!("{:?} is not linked into another peer", self.peer));
                error.hint("Name the peer that was linked, by its own handle or id.")
            })?;
            writer.append(Draft::new(&peer, PeerUnlinked { from }, Empty {}))?;
            card(writer, &peer)
        })
    }
}

fn parent(reader: &Reader, peer: &PeerId) -> Result<Option<PeerId>> {
    Ok(peers::member(reader, peer)?.and_then(|member| member.parent))
}
