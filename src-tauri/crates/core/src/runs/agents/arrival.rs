//! What a hook or an MCP server knows of the run that started it.

use std::path::PathBuf;

use wakeline_harness::Harness;

use super::conversations::Conversation;
use crate::kernel::prelude::*;
use crate::record::packs::PackChoice;
use crate::team::leases::ProcessId;

#[derive(Clone, Serialize, Deserialize)]
pub struct Arrival {
    pub harness: Option<Harness>,
    /// The conversation's id.
    pub session: Option<String>,
    /// The harness's process.
    pub process: ProcessId,
    /// Where `--pid` names that: the processes above the hook or server that are not above the harness too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bypassed: Vec<ProcessId>,
    pub dir: PathBuf,
    /// The peer that the connection names, in place of the work tree's. A new handle makes a peer.
    pub peer: Option<String>,
    /// The peer that `WAKELINE_PEER` names, which comes before that.
    pub peer_variable: Option<String>,
    pub ttl: Option<Span>,
    pub pack: PackChoice,
    /// Lends the run a wake that is already under way.
    #[serde(skip)]
    pub token: Option<String>,
}

impl Arrival {
    pub fn new(process: ProcessId, dir: PathBuf) -> Arrival {
        Arrival {
            harness: None,
            session: None,
            process,
            bypassed: Vec::new(),
            dir,
            peer: None,
            peer_variable: None,
            ttl: None,
            pack: PackChoice::default(),
            token: None,
        }
    }

    pub(super) fn conversation(&self) -> Option<Conversation> {
        Conversation::of(self.harness, self.session.as_deref())
    }
}
