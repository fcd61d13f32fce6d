//! Who is calling: what a door knows of that, and what it turns out to mean.

use std::path::PathBuf;

use super::{OperatorId, PeerId, Reader, Result, Writer};

/// What a door knows of who is calling. There is no default: each door has to say.
#[derive(Clone, Debug)]
pub enum Caller {
    /// The door vouches for the operator, as the window does.
    Operator,
    /// The peer that was given this token.
    Token(String),
    /// A process in a folder. Inside an agent's run it is that run's peer, and else the operator.
    Process { pid: u32, dir: Option<PathBuf> },
    /// The door has found the caller to be the run that was granted this fence, as a server does.
    Holder { peer: PeerId, fence: i64 },
    /// No operator and no peer: a run that holds no lease, or Wakeline's own background work.
    Guest,
}

impl Caller {
    /// The holder of `token` if there is one, and else this caller.
    pub fn or_token(self, token: Option<String>) -> Caller {
        match token {
            Some(token) => Caller::Token(token),
            None => self,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Identity {
    Operator,
    /// It was granted this fence, which each write checks.
    Peer {
        peer: PeerId,
        fence: i64,
    },
    Guest,
}

/// Who a caller is, and on what terms.
pub struct Admission {
    pub identity: Identity,
    /// Whether it is a peer whose lease is live, which reading its private text takes.
    pub is_live: bool,
    /// Whether its wake began with an identity pack that is not ratified.
    pub is_unratified: bool,
}

/// The kernel's questions about callers, which only the concepts can answer.
pub trait Gatekeeper: Sync {
    fn admit(&self, reader: &Reader, caller: &Caller) -> Result<Admission>;

    /// Refuses a write under a fence that is over.
    fn check_fence(&self, writer: &Writer, peer: &PeerId, fence: i64) -> Result<()>;

    /// The present operator, who is added at their first act.
    fn operator(&self, writer: &Writer) -> Result<OperatorId>;
}
