//! `claim list` and `claim close`, which read no source themselves.

use super::claim::parse_id;
use super::lists::all;
use super::{Claim, ClaimClosed, ClaimMade, ClaimState, claim, open};
use crate::kernel::prelude::*;
use crate::team::peers;

#[derive(Serialize, JsonSchema)]
pub struct ClaimList {
    /// Newest first.
    pub claims: Vec<Claim>,
    pub omitted: usize,
}

/// List claims, after a look at their sources
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct ListClaims {
    /// Only this peer's
    #[arg(long)]
    pub peer: Option<String>,
    /// Closed claims too, and those that have been stale for over a week
    #[arg(long)]
    pub all: bool,
    /// How many to list [default: 100]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// Show them as they were at this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

impl ListClaims {
    fn peer(&self, reader: &Reader) -> Result<Option<PeerId>> {
        let Some(typed) = &self.peer else { return Ok(None) };
        let peer = peers::resolve(reader, typed)?;
        Ok(Some(peer))
    }
}

impl Operation for ListClaims {
    const NAME: &str = "claim.list";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "claim list --peer heron";
    type Data = ClaimList;

    fn refresh(&self, call: &Call) -> Result<Option<Refresh>> {
        let peer = call.read(|reader| self.peer(reader))?;
        Ok(Some(Refresh { peer, as_of: self.as_of }))
    }

    fn run(self, call: &Call) -> Result<ClaimList> {
        let limit = page_size(self.limit, 100)?;
        call.read_as_of(self.as_of, |reader| {
            let peer = self.peer(reader)?;
            let (claims, omitted) = if self.all {
                all(reader, peer.as_ref(), limit)?
            } else {
                open(reader, peer.as_ref(), limit)?
            };
            Ok(ClaimList { claims, omitted })
        })
    }
}

/// A claim that the caller may act on, with its body even if that is private.
pub fn own_claim(writer: &Writer, id: &str) -> Result<(Claim, Entry<ClaimMade>)> {
    let id = parse_id(id)?;
    let shown = claim(writer, id)?;
    if writer.caller().is_some() && !peers::is_calling(writer, &shown.peer.id)? {
        return Err(Code::Denied.because(format!("claim {} is another peer's", shown.id)));
    }
    Ok((shown, writer.unfiltered().entry(id.seq())?))
}

/// Close a claim that no longer matters. It stays on the record
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CloseClaim {
    /// The claim, as `claim list` shows it
    pub id: String,
}

impl Operation for CloseClaim {
    const NAME: &str = "claim.close";
    const ACCESS: Access = Access::Member;
    const EXAMPLE: &str = "claim close c42";
    type Data = ClaimList;

    fn run(self, call: &Call) -> Result<ClaimList> {
        call.write(|writer| {
            let (shown, made) = own_claim(writer, &self.id)?;
            let id = ClaimId::of_event(made.seq);
            if shown.state != ClaimState::Closed {
                writer.append(Draft::new(&made.subject, ClaimClosed { claim: id }, Empty {}))?;
            }
            Ok(ClaimList { claims: vec![claim(writer, id)?], omitted: 0 })
        })
    }
}
