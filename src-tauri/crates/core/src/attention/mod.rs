//! What needs the operator's look. Each concept offers its items, and acknowledging one takes it off the list.

use crate::kernel::CONCEPTS;
use crate::kernel::prelude::*;
use crate::peers::Who;
use crate::{claims, repositories};

/// In the order in which they are listed.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum AttentionKind {
    /// A wake lapsed with work open. The target is the wake.
    Lapsed,
    /// Two work trees change one file. The target is one of the two claims.
    Overlap,
    /// A source spoke against a claim, as a conflict or a failed check does. The target is the claim.
    Refuted,
    /// A claim went stale. The target is the claim.
    Stale,
    /// A peer no longer holds something that the trail supports.
    Loss,
}
named_variants!(AttentionKind);

#[derive(Serialize, JsonSchema)]
pub struct AttentionItem {
    pub kind: AttentionKind,
    /// The event behind it, by which it is acknowledged.
    pub seq: Seq,
    pub at: Time,
    pub peer: Who,
    /// To be read after the peer's name.
    pub text: String,
    /// The id of what it is about.
    pub target: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Acknowledged {
    pub seqs: Vec<Seq>,
}

impl Kind for Acknowledged {
    const NAME: &str = "attention.acknowledged";
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("acknowledged", text::counted(entry.refs.seqs.len(), "item"))
    }
}

pub struct Attention;

impl Concept for Attention {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ListAttention, Acknowledge]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![Acknowledged]
    }

    fn tables(&self) -> &'static str {
        "CREATE TABLE view.acknowledged (seq INTEGER PRIMARY KEY, at INTEGER NOT NULL);"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        for seq in event.decode::<Acknowledged>()?.into_iter().flat_map(|entry| entry.refs.seqs) {
            fold.execute(
                "INSERT OR IGNORE INTO view.acknowledged VALUES (?1, ?2)",
                (seq, event.at),
            )?;
        }
        Ok(())
    }
}

fn open_items(reader: &Reader, repository: Option<&str>) -> Result<Vec<AttentionItem>> {
    let repository = repository.map(|typed| repositories::resolve(reader, typed)).transpose()?;
    let mut items = Vec::new();
    for concept in CONCEPTS {
        for item in concept.attention(reader)? {
            let seen = reader.exists(
                "SELECT 1 FROM view.acknowledged WHERE seq = ?1 AND at <= ?2",
                (item.seq, reader.moment),
            )?;
            if !seen
                && repository
                    .as_ref()
                    .map_or(Ok(true), |id| repositories::has_worked_in(reader, id, &item.peer.id))?
            {
                items.push(item);
            }
        }
    }
    items.sort_by_key(|item| (item.kind, std::cmp::Reverse(item.seq)));
    Ok(items)
}

/// List what needs a look
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListAttention {
    /// Only for peers that have worked in this repository, by id or name
    #[arg(long)]
    pub repository: Option<String>,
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
}

impl Operation for ListAttention {
    const NAME: &str = "attention";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "attention";
    type Data = AttentionList;

    fn run(self, call: &Call) -> Result<AttentionList> {
        let limit = page_size(self.limit, 50)?;
        claims::read_probed(call, None, self.as_of, |reader| {
            let items = open_items(reader, self.repository.as_deref())?;
            Ok(AttentionList { total: items.len(), items: items.into_iter().take(limit).collect() })
        })
    }
}

/// Take items off the list of what needs a look. They stay on the record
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
}

#[derive(Serialize, JsonSchema)]
pub struct Acknowledgement {
    pub acknowledged: Vec<Seq>,
}

impl Operation for Acknowledge {
    const NAME: &str = "acknowledge";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "acknowledge --all";
    type Data = Acknowledgement;

    fn run(self, call: &Call) -> Result<Acknowledgement> {
        call.write(|writer| {
            let mut seqs: Vec<Seq> = open_items(writer, self.repository.as_deref())?
                .iter()
                .map(|item| item.seq)
                .collect();
            if let Some(seq) = self.seqs.iter().find(|seq| !seqs.contains(seq)) {
                return Err(Code::NotFound
                    .because(format!("event {seq} is not on the list of what needs a look")));
            }
            seqs.retain(|seq| self.all || self.seqs.contains(seq));
            if !seqs.is_empty() {
                writer.append(Draft::new(
                    &writer.actor()?,
                    Acknowledged { seqs: seqs.clone() },
                    Empty {},
                ))?;
            }
            Ok(Acknowledgement { acknowledged: seqs })
        })
    }
}
