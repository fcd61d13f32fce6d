//! Commitments that pass to another peer. Each keeps its event, and so its text and its number.

use super::{RecordKind, open_records};
use crate::kernel::prelude::*;

/// From here on its subject holds these commitments.
#[derive(Serialize, Deserialize)]
pub struct CommitmentsHanded {
    pub records: Vec<Seq>,
}

impl Kind for CommitmentsHanded {
    const NAME: &str = "commitment.handed";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("took over", text::counted(entry.refs.records.len(), "commitment"))
    }
}

/// Passes a peer's open commitments to another, and returns them. A private one stays where it is.
pub fn hand_commitments(writer: &Writer, from: &PeerId, to: &PeerId) -> Result<Vec<Seq>> {
    let mut records = Vec::new();
    for open in open_records(writer, from, RecordKind::Commitment)? {
        if Tier::of(&writer.event(open.seq)?) == Tier::Shared {
            records.push(open.seq);
        }
    }
    if !records.is_empty() {
        writer.append(Draft::new(to, CommitmentsHanded { records: records.clone() }, Empty {}))?;
    }
    Ok(records)
}

pub(super) fn fold(fold: &Fold, event: &Event) -> Result<()> {
    let Some(handed) = event.decode::<CommitmentsHanded>()? else { return Ok(()) };
    for record in handed.refs.records {
        fold.execute(
            "INSERT INTO view.former_holders (record, seq, until, holder)
             SELECT seq, ?2, ?3, peer FROM view.pledges WHERE seq = ?1",
            (record, handed.seq, handed.at),
        )?;
        let pass = "UPDATE view.pledges SET peer = ?2 WHERE seq = ?1";
        fold.execute(pass, (record, &handed.subject))?;
    }
    Ok(())
}
