//! Two records of one peer can share a card. Links change views only: events keep their owner.

use super::{Card, card};
use crate::kernel::prelude::*;
use crate::team::leases;
use crate::team::peers::{self, PeerLinked, PeerUnlinked, resolve_member, root, who};

/// The most peers in one request, which holds the write lock for all of them.
const BATCH_LIMIT: usize = 200;

/// Show two or more peers as the one that they are
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Link {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// The peer whose name and card they share
    pub into: String,
    /// Another peer to link in the same step. `peer unlink --together` undoes them as one
    #[arg(long, value_name = "PEER")]
    #[serde(default)]
    pub also: Vec<String>,
}

impl Operation for Link {
    const NAME: &str = "peer.link";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "peer link furiosa-2 furiosa";
    type Data = Card;

    fn run(self, call: &Call) -> Result<Card> {
        let count = self.also.len() + 1;
        if count > BATCH_LIMIT {
            let cause = format!("{count} peers are over the limit of {BATCH_LIMIT} for one step");
            return Err(Code::TooLarge.because(cause));
        }
        call.write(|writer| {
            let first = self.link(writer, &self.peer, None)?;
            for typed in &self.also {
                self.link(writer, typed, Some(first))?;
            }
            card(writer, &resolve_member(writer, &self.into)?)
        })
    }
}

impl Link {
    fn link(&self, writer: &Writer, typed: &str, batch: Option<Seq>) -> Result<Seq> {
        let peer = resolve_member(writer, typed)?;
        let into = resolve_member(writer, &self.into)?;
        if root(writer, &peer)? == root(writer, &into)? {
            let cycle = format!(
                "{typed:?} and {:?} are already one peer, so this would make a cycle",
                self.into
            );
            return Err(Code::Conflict.because(cycle));
        }
        if peers::is_tool(writer, &peer)? || peers::is_tool(writer, &into)? {
            return Err(Code::Invalid.because("a coding tool is no peer, and cannot be linked"));
        }
        if let Some(parent) = parent(writer, &peer)? {
            let linked =
                format!("{typed:?} is already linked into {:?}", who(writer, &parent)?.name);
            return Err(Code::Conflict
                .because(linked)
                .hint("Run `wakeline peer unlink` on it first."));
        }
        if leases::primary(writer, &peer)?.is_some() && leases::primary(writer, &into)?.is_some() {
            let error =
                Code::Conflict.because("both peers are awake, and a linked peer has one primary");
            return Err(error.hint("End one of the two runs first."));
        }
        writer.append(Draft::new(&peer, PeerLinked { into, batch }, Empty {}))
    }
}

/// Undo a link
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Unlink {
    /// The peer that was linked into another
    pub peer: String,
    /// Also undo the links that were made in the same step
    #[arg(long)]
    #[serde(default)]
    pub together: bool,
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
            let undone = if self.together { batch_of(writer, &peer)? } else { vec![peer.clone()] };
            for linked in &undone {
                writer.append(Draft::new(linked, PeerUnlinked { from: from.clone() }, Empty {}))?;
            }
            card(writer, &peer)
        })
    }
}

/// The peers whose links were made in one step with this peer's, and still stand.
fn batch_of(reader: &Reader, peer: &PeerId) -> Result<Vec<PeerId>> {
    let batch = peers::member(reader, peer)?.and_then(|member| member.link_batch);
    let mut members = peers::members(reader, &peers::group(reader, peer)?)?;
    members.retain(|member| member.link_batch == batch);
    Ok(members.into_iter().map(|member| member.id).collect())
}

fn parent(reader: &Reader, peer: &PeerId) -> Result<Option<PeerId>> {
    Ok(peers::member(reader, peer)?.and_then(|member| member.parent))
}
