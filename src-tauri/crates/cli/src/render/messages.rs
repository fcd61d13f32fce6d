//! Messages and handovers: what was sent, and when it arrives.

use wakeline_core::kernel::text::counted;
use wakeline_core::record::messages::MessageList;
use wakeline_core::runs::agents::Arrives;
use wakeline_core::runs::messaging::{Handed, Sent};

use crate::page::{Page, WARNING, row, styled};

pub fn sent(sent: &Sent, page: &mut Page) {
    page.line(format!("Queued for {} as #{}. {}", sent.to.name, sent.seq, when(sent.arrives)));
}

pub fn handed(handed: &Handed, page: &mut Page) {
    let mut carried = Vec::new();
    if handed.carries_task {
        carried.push("its task".to_owned());
    }
    if handed.commitments > 0 {
        carried.push(counted(handed.commitments, "commitment"));
    }
    let with = if carried.is_empty() {
        String::new()
    } else {
        format!(", with {}", carried.join(" and "))
    };
    let (from, to) = (&handed.from.name, &handed.to.name);
    page.line(format!("Handed the work of {from} to {to} as #{}{with}.", handed.seq));
    page.line(when(handed.arrives));
}

fn when(arrives: Arrives) -> &'static str {
    match arrives {
        Arrives::Now => "Its agent is being woken.",
        Arrives::ThisTurn => "It arrives after the agent's next tool call.",
        Arrives::AfterAnswer => "It arrives once the agent's request or question is answered.",
        Arrives::NextPrompt => "It arrives with the agent's next prompt.",
        Arrives::NextRun => "It arrives with the peer's next self-view.",
    }
}

pub fn list(list: &MessageList, page: &mut Page) {
    let mut rows = Vec::new();
    for message in &list.messages {
        let state = match message.delivered_at {
            Some(at) => format!("delivered {}", page.clock.tell(at)).into(),
            None if message.queued => styled("queued", WARNING),
            None => "not delivered".into(),
        };
        let from = if message.from_operator {
            format!("{} (operator)", message.from.name)
        } else {
            message.from.name.clone()
        };
        let text = match &message.work_of {
            Some(giver) => format!("[the work of {}] {}", giver.name, message.text),
            None => message.text.clone(),
        };
        let sent = page.clock.tell(message.at);
        rows.push(row![message.seq, sent, from, &message.to.name, state, text]);
    }
    page.table(&["seq", "sent", "from", "to", "state", "text"], rows, "No message has been sent.");
    page.more(list.omitted > 0);
}
