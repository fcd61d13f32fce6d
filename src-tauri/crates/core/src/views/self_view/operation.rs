//! `self`: shows a self-view, and journals it when the peer itself is reading.

use super::{SelfView, compose};
use crate::contract::{Topic, contributors};
use crate::kernel::prelude::*;
use crate::record::boots::{SelfDelivered, Shown};
use crate::record::messages::{self, Occasion};
use crate::team::peers;

const DEFAULT_BUDGET: u32 = 1500;
const BUDGETS: std::ops::RangeInclusive<u32> = 100..=50_000;

/// Show the record that a peer reads at boot
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ShowSelf {
    /// The default is the calling peer
    pub peer: Option<String>,
    /// The most that it may take [default: 1500]
    #[arg(long, value_name = "TOKENS")]
    pub budget: Option<u32>,
    /// Show it as it would have been at this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
    /// A hook asks, and puts the answer into its agent's context.
    #[arg(skip)]
    #[serde(skip)]
    pub for_hook: bool,
}

impl ShowSelf {
    fn peer(&self, reader: &Reader) -> Result<PeerId> {
        match (&self.peer, reader.caller()) {
            (Some(typed), _) => peers::resolve(reader, typed),
            (None, Some(caller)) => peers::root(reader, caller),
            (None, None) => Err(Code::Invalid.because("name the peer, or pass its token")),
        }
    }
}

impl Operation for ShowSelf {
    const NAME: &str = "self";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "self heron --budget 800";
    type Data = SelfView;

    fn refresh(&self, call: &Call) -> Result<Option<Refresh>> {
        Ok(Some(Refresh::card(call.read(|reader| self.peer(reader))?, self.as_of)))
    }

    fn run(self, call: &Call) -> Result<SelfView> {
        let budget = self.budget.unwrap_or(DEFAULT_BUDGET);
        if !BUDGETS.contains(&budget) {
            return Err(Code::Invalid.because(format!(
                "a budget is between {} and {} tokens",
                BUDGETS.start(),
                BUDGETS.end()
            )));
        }
        let (mut view, entry) = call.read_as_of(self.as_of, |reader| {
            let view = compose(reader, &self.peer(reader)?, budget)?;
            let entry = journal_entry(reader, &view)?;
            Ok((view, entry))
        })?;
        if let Some(entry) = entry {
            deliver(call, &mut view, entry, self.for_hook)?;
        }
        Ok(view)
    }
}

/// Journals the view, and adds the peer's queued messages, which are outside its budget and its journal.
fn deliver(call: &Call, view: &mut SelfView, entry: Draft, for_hook: bool) -> Result<()> {
    let (peer, fence) = call.holder()?;
    let shown: Vec<Seq> = view.items.iter().map(|item| item.seq).collect();
    // The view matters more than its journal, so a locked trail does not hold it up.
    let written = call.write_beside_read(|writer| {
        let delivery = writer.append(entry)?;
        // A subagent or a shell's pipe may be what asks. Only a hook is sure to reach the agent itself.
        if !for_hook && gets_mail_unasked(writer, peer, fence)? {
            return Ok((delivery, None));
        }
        Ok((delivery, messages::take_mail(writer, peer, Occasion::SelfView { shown: &shown })?))
    })?;
    let Some((delivery, mail)) = written else { return Ok(()) };
    view.delivery = Some(delivery);
    if let Some(mail) = mail {
        view.text += &format!("\n{mail}\n");
    }
    Ok(())
}

fn gets_mail_unasked(reader: &Reader, peer: &PeerId, fence: i64) -> Result<bool> {
    for contributor in contributors(reader) {
        if contributor.delivers_mail(reader, peer, fence)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The journal entry, if the reader is the peer itself. Anyone else only previews.
fn journal_entry(reader: &Reader, view: &SelfView) -> Result<Option<Draft>> {
    let Some(viewer) = reader.viewer() else { return Ok(None) };
    if !reader.is_present() || peers::root(reader, viewer)? != view.peer.id {
        return Ok(None);
    }
    let mut cites: Vec<Seq> = view.items.iter().map(|item| item.seq).collect();
    cites.extend(&view.quoted);
    for peer in &view.named {
        if let Some(name) = peers::name(reader, &peers::root(reader, peer)?)? {
            cites.push(name.seq);
        }
    }
    let tier = reader.strictest_tier(&cites)?;
    let manifest = &view.input_manifest;
    let has = |topic: Topic| view.items.iter().any(|item| item.topic == topic);
    let shown = Shown {
        lanes: has(Topic::Lanes),
        words: has(Topic::Habits) || has(Topic::SelfDescriptions),
    };
    let delivered = SelfDelivered {
        watermark: manifest.watermark,
        fold_version: manifest.fold_version,
        tokens: view.tokens,
        cites,
        shown: Some(shown),
    };
    Ok(Some(Draft::new(viewer, delivered, Text { text: view.text.clone() }).tier(tier)))
}
