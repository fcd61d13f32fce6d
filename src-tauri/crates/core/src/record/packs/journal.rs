//! Versions of packs on the trail. A version is known by its digest, whatever its `version` field says.

use std::path::PathBuf;

use wakeline_packs::Pack;

use crate::kernel::prelude::*;

const HISTORY_LIMIT: i64 = 50;

/// The first use of a version. Its text is kept, so a wake is scored by the pack that it began
/// with, whatever has become of the file by its end.
#[derive(Serialize, Deserialize)]
pub struct PackKept {
    pub digest: String,
}

#[derive(Serialize, Deserialize)]
pub struct PackText {
    pub id: String,
    text: String,
}

impl Kind for PackKept {
    const NAME: &str = "pack.kept";
    type Subject = Id;
    type Body = PackText;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("first used the pack", entry.text(|body| &body.id))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PackAct {
    Ratified,
    Rejected,
    Promoted,
}
named_variants!(PackAct);

#[derive(Serialize, Deserialize)]
pub(super) struct PackDecided {
    version: Seq,
    act: PackAct,
}

impl Kind for PackDecided {
    const NAME: &str = "pack.decided";
    type Subject = Id;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        let verb = match entry.refs.act {
            PackAct::Ratified => "ratified the pack",
            PackAct::Rejected => "failed to ratify the pack",
            PackAct::Promoted => "promoted the pack",
        };
        Told::new(verb, reader.entry::<PackKept>(entry.refs.version)?.text(|body| &body.id))
    }
}

#[derive(Serialize, JsonSchema)]
pub struct PackHistoryEntry {
    pub seq: Seq,
    pub at: Time,
    pub act: PackAct,
    pub digest: String,
}

pub(super) fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(kept) = event.decode::<PackKept>()? {
        let row = (kept.seq, kept.refs.digest, kept.body.map(|body| body.id));
        fold.execute("INSERT INTO view.pack_versions (seq, digest, id) VALUES (?1, ?2, ?3)", row)?;
    } else if let Some(Entry { seq, refs, .. }) = event.decode::<PackDecided>()? {
        fold.execute(
            "INSERT INTO view.pack_acts (seq, version, act) VALUES (?1, ?2, ?3)",
            (seq, refs.version, refs.act),
        )?;
    }
    Ok(())
}

pub(super) fn forget(fold: &Fold, event: &Event) -> Result<()> {
    if event.is::<PackKept>() {
        fold.execute("UPDATE view.pack_versions SET id = NULL WHERE seq = ?1", [event.seq])?;
    }
    Ok(())
}

/// The event that holds this version, which is appended if there is none.
pub(super) fn keep(writer: &Writer, pack: &Pack) -> Result<Seq> {
    let known = "SELECT seq FROM view.pack_versions WHERE id = ?1 AND digest = ?2";
    if let Some(version) = writer.value(known, (&pack.id, pack.digest()))? {
        return Ok(version);
    }
    let body = PackText { id: pack.id.clone(), text: pack.text().to_owned() };
    writer.append(
        Draft::new(&Id::team(), PackKept { digest: pack.digest().to_owned() }, body)
            .by(Id::wakeline()),
    )
}

/// `None` once its text has been erased.
pub(super) fn kept(reader: &Reader, version: Seq) -> Result<Option<Pack>> {
    let Some(body) = reader.entry::<PackKept>(version)?.body else { return Ok(None) };
    Ok(Pack::parse(&PathBuf::from(body.id + ".json"), &body.text).ok())
}

/// Records an act, unless it would only repeat the record.
pub(super) fn record(writer: &Writer, pack: &Pack, act: PackAct) -> Result<()> {
    let version = keep(writer, pack)?;
    if last(writer, &pack.id, act)?.is_none_or(|last| last.version != version) {
        writer.append(Draft::new(&Id::team(), PackDecided { version, act }, Empty {}))?;
    }
    Ok(())
}

pub(super) fn is_promoted(reader: &Reader, pack: &Pack) -> Result<bool> {
    let promoted = last(reader, &pack.id, PackAct::Promoted)?;
    Ok(promoted.is_some_and(|promoted| promoted.digest == pack.digest()))
}

pub(super) fn last_promoted(reader: &Reader, id: &str) -> Result<Option<Pack>> {
    match last(reader, id, PackAct::Promoted)? {
        Some(promoted) => kept(reader, promoted.version),
        None => Ok(None),
    }
}

/// An act, and the version that it was done to.
struct ActRow {
    seq: Seq,
    act: PackAct,
    version: Seq,
    digest: String,
}
from_row!(ActRow { seq, act, version, digest });

const SELECT_ACTS: &str = "SELECT act.seq AS seq, act, act.version AS version, digest
    FROM view.pack_acts act JOIN view.pack_versions version ON version.seq = act.version";

/// The last time that this act was done to a pack of this id.
fn last(reader: &Reader, id: &str, act: PackAct) -> Result<Option<ActRow>> {
    let sql = format!("{SELECT_ACTS} WHERE id = ?1 AND act = ?2 ORDER BY act.seq DESC");
    reader.row(&sql, (id, act))
}

/// The latest acts, newest first.
pub(super) fn history(reader: &Reader, id: &str) -> Result<Vec<PackHistoryEntry>> {
    let sql = format!("{SELECT_ACTS} WHERE id = ?1 ORDER BY act.seq DESC LIMIT ?2");
    let rows: Vec<ActRow> = reader.rows(&sql, (id, HISTORY_LIMIT))?;
    let mut history = Vec::new();
    for ActRow { seq, act, digest, .. } in rows {
        history.push(PackHistoryEntry { seq, at: reader.event(seq)?.at, act, digest });
    }
    Ok(history)
}
