//! Mail that was delivered in an answer which then did not cross the network.

use super::MessageDelivered;
use super::mail::{envelope, message_line};
use crate::kernel::prelude::*;

/// The messages that the peer was given after the event `since`, worded as they were then.
pub fn repeat_mail(writer: &Writer, peer: &PeerId, since: Seq) -> Result<Option<String>> {
    let recipient = std::slice::from_ref(peer);
    let deliveries = Filter::of::<MessageDelivered>().about(recipient).after(since);
    let mut lines = Vec::new();
    for delivery in writer.refs::<MessageDelivered>(deliveries)? {
        for message in delivery.refs.messages {
            lines.push(message_line(writer, &writer.unfiltered().event(message)?)?);
        }
    }
    Ok(if lines.is_empty() { None } else { Some(envelope(&lines.join("\n"))) })
}
