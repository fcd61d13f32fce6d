//! What needs the operator's look. Each concept offers its items, and acknowledging one takes it off the list.

use crate::contract::{AttentionItem, contributors};
use crate::kernel::prelude::*;
use crate::team::{peers, repositories};

#[derive(Serialize, Deserialize)]
pub struct Acknowledged {
    pub seqs: Vec<Seq>,
}

impl Kind for Acknowledged {
    const NAME: &str = "attention.acknowledged";
    type Subject = Id;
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

    fn views(&self) -> &'static str {
        "CREATE TABLE view.acknowledged (seq INTEGER PRIMARY KEY, at INTEGER NOT NULL);"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        let Some(acknowledged) = event.decode::<Acknowledged>()? else { return Ok(()) };
        for seq in acknowledged.refs.seqs {
            fold.execute(
                "INSERT OR IGNORE INTO view.acknowledged (seq, at) VALUES (?1, ?2)",
                (seq, event.at),
            )?;
        }
        Ok(())
    }
}

fn open_items(reader: &Reader, repository: Option<&str>) -> Result<Vec<AttentionItem>> {
    let cards = match repository {
        Some(typed) => Some(peers::cards_in(reader, &repositories::resolve(reader, typed)?)?),
        None => None,
    };
    let mut items = Vec::new();
    for contributor in contributors(reader) {
        for item in contributor.attention(reader)? {
            let seen = reader.exists(
                "SELECT 1 FROM view.acknowledged WHERE seq = ?1 AND at <= ?2",
                (item.seq, reader.moment),
            )?;
            if !seen && cards.as_ref().is_none_or(|cards| cards.contains(&item.peer.id)) {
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

    fn refresh(&self, _: &Call) -> Result<Option<Refresh>> {
        Ok(Some(Refresh::team(self.as_of)))
    }

    fn run(self, call: &Call) -> Result<AttentionList> {
        let limit = page_size(self.limit, 50)?;
        call.read_as_of(self.as_of, |reader| {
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
