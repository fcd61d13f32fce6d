//! What a run is told. Notices stand beside the self-view, never in it.

use crate::kernel::prelude::*;
use crate::kernel::{Caller, Progress, Wakeline};
use crate::views::self_view::ShowSelf;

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
            let request =
                ShowSelf { peer: peer.map(|peer| peer.to_string()), ..ShowSelf::default() };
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
