//! Mends homes that were filled under fewer marks: a tool that was taken for a peer leaves the team,
//! and the engines that were missed are added. All of it is done by new events.

use wakeline_git::{Repository, Signature};

use super::marks::{Evidence, MarkTable, Marks};
use super::{Credit, engine_shown, recognise_tool, stream};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, DeedCommitted, DeedSuperseded};
use crate::record::eras::{self, EngineObserved};
use crate::team::leases;
use crate::team::peers::{self, PeerBorn, SignatureAdded};

/// The version of the built-in marks. Raise it when they recognise more.
pub const RULES: u32 = 1;

/// What has been looked at under which rules: the team's signatures, or a repository's commits.
pub const MIGRATIONS: Migrations = Migrations {
    name: "marks",
    steps: &[
        "CREATE TABLE IF NOT EXISTS mended_marks (subject TEXT PRIMARY KEY, rules INTEGER NOT NULL);",
    ],
};

fn is_mended(db: &Db, subject: &Id) -> Result<bool> {
    db.exists("SELECT 1 FROM mended_marks WHERE subject = ?1 AND rules >= ?2", (subject, RULES))
}

fn set_mended(writer: &Writer, subject: &Id) -> Result<()> {
    let upsert = "INSERT OR REPLACE INTO mended_marks (subject, rules) VALUES (?1, ?2)";
    writer.execute(upsert, (subject, RULES))?;
    Ok(())
}

/// A peer whose signature is a tool's.
struct MistakenTool {
    peer: PeerId,
    evidence: Evidence,
    deeds: Vec<Seq>,
}

/// Takes the tools off the team. It needs no repository, and can be stopped and run again.
pub fn recognise_tools(call: &Call) -> Result<()> {
    if call.read(|reader| Ok(is_mended(reader, &Id::team())? || !peers::has_signatures(reader)?))? {
        return Ok(());
    }
    for tool in call.read(mistaken_tools)? {
        let count = tool.deeds.len() as u64;
        call.write_each(tool.deeds.iter().map(Ok), count, |writer, deed| {
            give_way(writer, *deed, &tool.evidence)
        })?;
        call.write(|writer| {
            if peers::card_of(writer, &tool.peer)?.is_some() {
                recognise_tool(writer, &tool.peer, writer.now())?;
            }
            Ok(())
        })?;
    }
    call.write_beside_read(|writer| set_mended(writer, &Id::team()))?;
    Ok(())
}

/// Only the built-in marks count, so that a loose glob in the config takes no peer off the team.
fn mistaken_tools(reader: &Reader) -> Result<Vec<MistakenTool>> {
    let marks = Marks::new(MarkTable::default())?;
    let mut tools = Vec::new();
    for stored in peers::all_signatures(reader)? {
        let (Some(name), Some(email)) = (stored.name, stored.email) else { continue };
        let Some(evidence) = marks.in_own_signature(&Signature { name, email }) else { continue };
        if is_known_from_git_alone(reader, &stored.peer)? {
            let deeds = Filter::of::<DeedCommitted>().about(std::slice::from_ref(&stored.peer));
            let deeds = reader.seqs(deeds)?;
            tools.push(MistakenTool { peer: stored.peer, evidence, deeds });
        }
    }
    Ok(tools)
}

/// One that has had a run, a link, a name or a record has been treated as a peer, and stays one.
fn is_known_from_git_alone(reader: &Reader, peer: &PeerId) -> Result<bool> {
    let group = peers::group(reader, peer)?;
    let imported = [PeerBorn::NAME, SignatureAdded::NAME, DeedCommitted::NAME];
    let from_imports = reader.seqs(Filter::all().about(&group).kinds(&imported))?;
    let by_wakeline = reader.seqs(Filter::all().about(&group).by(&[Id::wakeline()]))?;
    let is_from_git = |seq: &Seq| {
        from_imports.binary_search(seq).is_ok() || by_wakeline.binary_search(seq).is_ok()
    };
    Ok(group.len() == 1
        && peers::card_of(reader, peer)?.is_some()
        && leases::latest_wake_id(reader, peer)?.is_none()
        && reader.seqs(Filter::all().about(&group))?.iter().all(is_from_git))
}

/// A tool's deed gives way to that of the first peer whom the commit credits, and tells its engine.
fn give_way(writer: &Writer, tools_deed: Seq, evidence: &Evidence) -> Result<()> {
    let Entry { subject: tool, refs, .. } = writer.entry::<DeedCommitted>(tools_deed)?;
    let standing = deeds::of_commit(writer, &refs.commit)?;
    let Some(&by) = standing.iter().find(|deed| **deed != tools_deed) else { return Ok(()) };
    if standing.contains(&tools_deed) {
        let superseded = DeedSuperseded { deed: tools_deed, by };
        writer.append(Draft::new(&tool, superseded, Empty {}).by(Id::wakeline()))?;
        add_engine(writer, by, evidence)?;
    }
    Ok(())
}

/// Adds the engine that an imported deed was stored without.
fn add_engine(writer: &Writer, deed: Seq, evidence: &Evidence) -> Result<()> {
    let Entry { subject: peer, at, refs, body, .. } = writer.entry::<DeedCommitted>(deed)?;
    let is_imported = refs.wake.is_none() && !refs.in_run;
    let lacks_engine = body.is_some_and(|body| body.engine.is_none());
    if is_imported
        && lacks_engine
        && !eras::was_sighted_at(writer, &peer, at)?
        && let Some(text) = engine_shown(&writer.at(at), &peer, evidence)?
    {
        writer.append(
            Draft::new(&peer, EngineObserved {}, Text { text }).at(at).by(Id::wakeline()),
        )?;
    }
    Ok(())
}

/// Reads a repository's imported commits once more, for the marks that the trail has no trace of.
pub fn reread(
    call: &Call,
    id: &RepositoryId,
    repository: &Repository,
    commits: &[String],
) -> Result<()> {
    recognise_tools(call)?;
    if call.read(|reader| is_mended(reader, &id.to_id()))? {
        return Ok(());
    }
    if !commits.is_empty() {
        let credits = stream(repository, commits, Marks::new(MarkTable::default())?)?;
        call.write_each(credits, commits.len() as u64, |writer, credit| mend(writer, id, &credit))?;
    }
    call.write(|writer| set_mended(writer, &id.to_id()))
}

fn mend(writer: &Writer, repository: &RepositoryId, credit: &Credit) -> Result<()> {
    let Some(evidence) = &credit.evidence else { return Ok(()) };
    let key = deeds::commit_key(writer, &credit.body.commit);
    let Some(&first) = deeds::of_commit(writer, &key)?.first() else { return Ok(()) };
    if !peers::is_tool(writer, &writer.event(first)?.subject())? {
        return add_engine(writer, first, evidence);
    }
    // What was erased must not come back in the committer's deed.
    if !credit.is_tools_alone
        && !writer.is_body_erased(first)?
        && credit.write_for_author(writer, repository)?.is_some()
    {
        give_way(writer, first, evidence)?;
    }
    Ok(())
}
