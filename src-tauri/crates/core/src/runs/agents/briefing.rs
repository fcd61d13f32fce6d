//! What a run is told, and when. Notices stand beside the self-view, never in it.

use wakeline_harness::Moment;

use super::holding::Hold;
use crate::kernel::prelude::*;
use crate::kernel::{Caller, Progress, Wakeline};
use crate::views::self_view::ShowSelf;

/// What an agent's context holds, as far as its hooks show.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Memory {
    view: Option<Standing>,
    /// The summary that its last request to the model began with, if its hooks show requests.
    summary: Option<u64>,
    /// A compaction was announced that may not have happened.
    in_doubt: bool,
}

/// The run's standing when it was given the self-view.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Standing {
    Holder { fence: i64 },
    ReadOnly,
}

impl Memory {
    pub fn lose_view(&mut self) {
        self.view = None;
    }

    pub fn follow(&mut self, moment: Moment, summary: Option<u64>) {
        match moment {
            Moment::Started | Moment::Compacting | Moment::Compacted => self.lose_view(),
            // Where requests are shown, the next one settles it.
            Moment::MaybeCompacting if self.summary.is_none() => self.in_doubt = true,
            _ => {}
        }
        let Some(summary) = summary else { return };
        self.in_doubt = false;
        match self.summary {
            None => self.summary = Some(summary),
            // A request without a summary may be a subagent's or a helper's.
            Some(earlier) if summary != 0 && summary != earlier => {
                self.summary = Some(summary);
                self.lose_view();
            }
            Some(_) => {}
        }
    }

    /// Notes that the agent is given the self-view now, unless it has the one for this standing.
    pub fn take_view(&mut self, hold: &Hold) -> bool {
        let standing = match hold {
            Ok(lease) => Standing::Holder { fence: lease.fence },
            Err(_) => Standing::ReadOnly,
        };
        let is_owed = self.in_doubt || self.view != Some(standing);
        self.view = Some(standing);
        self.in_doubt = false;
        is_owed
    }
}

/// A self-view that is owed to an agent.
pub(super) enum Delivery {
    /// With its private items, and journaled.
    Own {
        token: String,
    },
    /// As anyone may see it.
    Preview(PeerId),
    /// The same, for a run that was refused the lease.
    ReadOnly(PeerId, Error),
    Nothing(Error),
}

impl Delivery {
    pub fn text(self, app: &Wakeline) -> Result<String> {
        let show = |token, peer: Option<PeerId>| {
            let caller = Caller::Guest.or_token(token);
            let peer = peer.map(|peer| peer.to_string());
            let request = ShowSelf { peer, for_hook: true, ..ShowSelf::default() };
            app.run(&caller, request, &Progress::default()).map(|receipt| receipt.data.text)
        };
        match self {
            Delivery::Own { token } => show(Some(token), None),
            Delivery::Preview(peer) => show(None, Some(peer)),
            Delivery::ReadOnly(peer, refusal) => {
                Ok(format!("{}\n\n{}", read_only(&refusal), show(None, Some(peer))?))
            }
            Delivery::Nothing(error) => Err(error),
        }
    }
}

pub(super) fn read_only(refusal: &Error) -> String {
    let way_out = match refusal.code {
        Code::LeaseHeld => {
            " A run that is started with WAKELINE_PEER=HANDLE works as another peer."
        }
        _ => "",
    };
    format!(
        "Wakeline: this run is read-only, because {}. It can read the record, but not add to it.{way_out}",
        text::printable(&refusal.message)
    )
}

pub(super) fn unavailable(error: &Error) -> String {
    format!("Wakeline: recall is unavailable: {}.", text::printable(&error.message))
}
