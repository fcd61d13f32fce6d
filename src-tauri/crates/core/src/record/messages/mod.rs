//! What reaches a peer from outside its own record: messages, handovers and Wakeline's notices.
//!
//! Sending is an event, and so is delivery. Whatever has no delivery yet is in the peer's `queue`.
//! `mail` takes it from there, and words it for the agent.

mod events;
mod follow_ups;
mod handovers;
mod list;
mod mail;
mod queue;
mod repeat;

pub use events::{ExchangeKind, MessageDelivered, MessageSent, WorkHanded, words};
pub use handovers::was_handed_since;
pub use list::{Exchange, ListMessages, Message, MessageList, exchanges};
pub use mail::{Occasion, envelope, take_mail};
pub use queue::{Queued, expect_room, has_queued, urgent};
pub use repeat::repeat_mail;

use crate::contract::{Contributor, Section};
use crate::kernel::prelude::*;

pub struct Messages;

impl Concept for Messages {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ListMessages]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![MessageSent, WorkHanded, MessageDelivered]
    }

    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<queue::MessageSettings>()]
    }

    fn views(&self) -> &'static str {
        queue::TABLES
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        queue::fold(fold, event)
    }

    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        queue::forget(fold, event)
    }
}

impl Contributor for Messages {
    fn self_view_sections(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
        Ok(vec![handovers::section(reader, peer)?, follow_ups::section(reader, peer)?])
    }
}
