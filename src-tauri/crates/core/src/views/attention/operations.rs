//! `attention` and `acknowledge`.

use super::dismissals::is_dismissed;
use super::{Acknowledged, Restored};
use crate::contract::AttentionItem;
use crate::kernel::prelude::*;
use crate::team::{peers, repositories};

/// The items that are not over.
#[derive(Default)]
struct Items {
    listed: Vec<AttentionItem>,
    dismissed: Vec<AttentionItem>,
}

impl Items {
    fn read(reader: &Reader, repository: Option<&str>) -> Result<Items> {
        let mut all = super::items(reader)?;
        if let Some(typed) = repository {
            let cards = peers::cards_in(reader, &repositories::resolve(reader, typed)?)?;
            all.retain(|item| cards.contains(&item.peer.id));
        }
        let mut items = Items::default();
        for item in all {
            if is_dismissed(reader, item.seq)? {
                items.dismissed.push(item);
            } else {
                items.listed.push(item);
            }
        }
        Ok(items)
    }
}

/// List who needs you and why, the most urgent first
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListAttention {
    /// Only for peers that have worked in this repository, by id or name
    #[arg(long)]
    pub repository: Option<String>,
    /// List what you dismissed instead, as far as it is not over
    #[arg(long)]
    #[serde(default)]
    pub dismissed: bool,
    /// How many to list [default: 50]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// Show the list as it was at this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
pub struct AttentionList {
    pub items: Vec<AttentionItem>,
    pub total: usize,
    /// How many items were dismissed, and are not over.
    pub dismissed: usize,
}

impl Operation for ListAttention {
    const NAME: &str = "attention";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "attention";
    type Data = AttentionList;

    fn refresh(&self, _: &Call) -> Result<Option<Refresh>> {
        Ok(Some(Refresh::team(self.as_of)))
    }

    fn run(self, call: &Call) -> Result<AttentionList> {
        let limit = page_size(self.limit, 50)?;
        call.read_as_of(self.as_of, |reader| {
            let all = Items::read(reader, self.repository.as_deref())?;
            let dismissed = all.dismissed.len();
            let mut items = if self.dismissed { all.dismissed } else { all.listed };
            let total = items.len();
            items.truncate(limit);
            Ok(AttentionList { items, total, dismissed })
        })
    }
}

/// Dismiss items from the list of what needs you. They stay on the record
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Acknowledge {
    /// The items, by their events
    #[arg(value_name = "SEQ", required_unless_present = "all")]
    pub seqs: Vec<Seq>,
    /// Every item
    #[arg(long, conflicts_with = "seqs")]
    pub all: bool,
    /// With --all, only the items of this repository
    #[arg(long, requires = "all")]
    pub repository: Option<String>,
    /// Put dismissed items back on the list instead
    #[arg(long)]
    pub undo: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Acknowledgement {
    pub acknowledged: Vec<Seq>,
    /// The items that `undo` put back.
    pub restored: Vec<Seq>,
}

impl Operation for Acknowledge {
    const NAME: &str = "acknowledge";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "acknowledge --all";
    type Data = Acknowledgement;

    fn run(self, call: &Call) -> Result<Acknowledgement> {
        call.write(|writer| {
            let items = Items::read(writer, self.repository.as_deref())?;
            let mut done = Acknowledgement { acknowledged: Vec::new(), restored: Vec::new() };
            if self.undo {
                done.restored = self.chosen(&items.dismissed, "among the dismissed items")?;
            } else {
                done.acknowledged = self.chosen(&items.listed, "on the list of what needs you")?;
            }
            if !done.restored.is_empty() {
                let restored = Restored { seqs: done.restored.clone() };
                writer.append(Draft::new(&writer.actor()?, restored, Empty {}))?;
            }
            if !done.acknowledged.is_empty() {
                let acknowledged = Acknowledged { seqs: done.acknowledged.clone() };
                writer.append(Draft::new(&writer.actor()?, acknowledged, Empty {}))?;
            }
            Ok(done)
        })
    }
}

impl Acknowledge {
    /// The events of those of `items` that are asked for. `place` says where they were looked for.
    fn chosen(&self, items: &[AttentionItem], place: &str) -> Result<Vec<Seq>> {
        let mut seqs: Vec<Seq> = items.iter().map(|item| item.seq).collect();
        if let Some(seq) = self.seqs.iter().find(|seq| !seqs.contains(seq)) {
            return Err(Code::NotFound.because(format!("event {seq} is not {place}")));
        }
        seqs.retain(|seq| self.all || self.seqs.contains(seq));
        Ok(seqs)
    }
}
