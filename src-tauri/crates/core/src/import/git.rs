use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::{SyncSender, sync_channel};

use wakeline_git::{Commit, Git, Repository, Signature};

use super::marks::{Evidence, Marks};
use super::message::Message;
use super::{READ_AHEAD, signers};
use crate::credit::{self, Print};
use crate::deeds::{self, Committed, DeedCommitted};
use crate::kernel::prelude::*;
use crate::survey::Pace;
use crate::{eras, erasure, repositories};

/// The most paths that are kept of one commit.
const PATHS_LIMIT: usize = 20_000;

/// Read the history of a repository's HEAD. Only new commits are added, so it is safe to stop and to repeat
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ImportGit {
    /// Any folder of the repository
    #[arg(value_name = "REPO")]
    pub path: PathBuf,
}

#[derive(Serialize, JsonSchema)]
pub struct GitImported {
    /// Non-merge commits that were newly read.
    pub commits: u64,
    pub deeds: u64,
    /// The repository's id.
    pub repository: Id,
    pub name: String,
}

impl Operation for ImportGit {
    const NAME: &str = "import.git";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "import git ~/code/shop";
    type Data = GitImported;

    fn run(self, call: &Call) -> Result<GitImported> {
        let marks = Marks::new(call.setting()?)?;
        let repository = Repository::find(Git::at(self.path))?;
        let history = repository
            .git
            .head()?
            .map(|tip| repository.history(&tip))
            .transpose()?
            .unwrap_or_default();
        let id =
            call.write(|writer| repositories::register(writer, &repository, &history, false))?;
        let unread = call.read(|reader| unread(reader, &history))?;
        let mut imported =
            GitImported { commits: 0, deeds: 0, repository: id, name: repository.name() };
        let also = std::slice::from_ref(&repository);
        if credit::trace(call, &imported.repository, also, Pace::patient())? {
            call.read(|reader| {
                unread.iter().try_for_each(|commit| imported.count_if_traced(reader, commit))
            })?;
        }
        if !unread.is_empty() {
            stream(call, &repository, &unread, &marks, &mut imported)?;
        }
        // Only now, or an open window would take up an import that is running or was cancelled.
        call.write(|writer| repositories::register(writer, &repository, &history, true))?;
        Ok(imported)
    }
}

impl GitImported {
    /// A commit that was made in a wake, or holds such work, is read before the rest.
    fn count_if_traced(&mut self, reader: &Reader, commit: &str) -> Result<()> {
        if credit::accounts_for(reader, commit)? {
            self.commits += 1;
            self.deeds +=
                deeds::of_commit(reader, &deeds::commit_key(reader, commit))?.len() as u64;
        }
        Ok(())
    }
}

fn stream(
    call: &Call,
    repository: &Repository,
    unread: &[String],
    marks: &Marks,
    imported: &mut GitImported,
) -> Result<()> {
    std::thread::scope(|scope| {
        let (sender, commits) = sync_channel(READ_AHEAD);
        scope.spawn(move || {
            if let Err(error) = read(repository, unread, marks, &sender) {
                let _writer_stopped_first = sender.send(Err(error));
            }
        });
        call.write_each(&commits, unread.len() as u64, |writer, commit| {
            let deeds = commit.write(writer, &imported.repository)?;
            imported.commits += deeds.min(1);
            imported.deeds += deeds;
            Ok(())
        })
    })
}

fn unread(reader: &Reader, history: &[String]) -> Result<Vec<String>> {
    let if_unread = |id: &String| Ok((!is_counted(reader, id)?).then(|| id.clone()));
    history.iter().map(if_unread).filter_map(Result::transpose).collect()
}

/// Whether the commit gave deeds, erased ones too, or holds the work of earlier ones.
fn is_counted(reader: &Reader, commit: &str) -> Result<bool> {
    Ok(deeds::repository_of(reader, commit)?.is_some()
        || credit::accounts_for(reader, commit)?
        || erasure::remembers(reader, &deeds::commit_key(reader, commit))?)
}

/// A few commits, read as an import reads them.
pub fn read_commits(call: &Call, repository: &Repository, ids: &[String]) -> Result<Vec<Credit>> {
    let (sender, commits) = sync_channel(ids.len());
    if !ids.is_empty() {
        read(repository, ids, &Marks::new(call.setting()?)?, &sender)?;
    }
    commits.try_iter().collect()
}

/// A commit, ready to be written.
pub struct Credit {
    pub at: Time,
    /// In seconds since 1970.
    pub committed_at: i64,
    /// The author comes first.
    signatures: Vec<Signature>,
    evidence: Option<Evidence>,
    pub body: Committed,
}

/// Runs beside the writer, until the history ends or the writer stops listening.
fn read(
    repository: &Repository,
    ids: &[String],
    marks: &Marks,
    sender: &SyncSender<Result<Credit>>,
) -> Result<()> {
    let (mut mailmap, mut mapped) = (repository.mailmap()?, HashMap::<Signature, Signature>::new());
    for commit in repository.commits(ids)? {
        let Commit { id, authored_at, committed_at, author, written_name, message, mut paths } =
            commit?;
        let mut message = Message::parse(&message, marks);
        marks.in_author(&written_name).into_iter().for_each(|(_, tool)| message.weigh(tool));
        let mut signatures = vec![author];
        // Git has mapped the author already, unless a tool's suffix hid the name from it.
        let mut first_unmapped = 1;
        if let Some((bare, _)) = marks.in_author(&signatures[0].name) {
            (signatures[0].name, first_unmapped) = (bare.to_owned(), 0);
        }
        signatures.append(&mut message.credited);
        for signature in
            signatures[first_unmapped..].iter_mut().filter(|signature| !signature.email.is_empty())
        {
            if !mapped.contains_key(signature) {
                mapped.insert(signature.clone(), mailmap.apply(signature)?);
            }
            *signature = mapped[signature].clone();
        }
        paths.truncate(PATHS_LIMIT);
        let body = Committed {
            commit: id,
            message: text::clip(&message.text, text::TEXT_LIMIT),
            paths,
            engine: None,
            print: None,
        };
        let at = Time::from_millis(authored_at.saturating_mul(1000));
        if sender
            .send(Ok(Credit { at, committed_at, signatures, evidence: message.evidence, body }))
            .is_err()
        {
            break;
        }
    }
    Ok(())
}

impl Credit {
    /// Appends one deed for each peer that it credits, and counts them.
    fn write(self, writer: &Writer, repository: &Id) -> Result<u64> {
        // Another process may be importing the same history.
        if is_counted(writer, &self.body.commit)? {
            return Ok(0);
        }
        self.write_signers(writer, repository, Vec::new())
    }

    /// Appends the deed of the peer that made it in a wake, in place of the author's.
    pub fn write_for(
        &self,
        writer: &Writer,
        repository: &Id,
        peer: &Id,
        wake: Seq,
        print: Print,
    ) -> Result<Seq> {
        let imported = deeds::repository_of(writer, &self.body.commit)?.is_some();
        let commit = deeds::commit_key(writer, &self.body.commit);
        let refs = DeedCommitted { commit, repository: repository.clone(), wake: Some(wake) };
        let body = Committed { print: Some(print), ..self.body.clone() };
        let deed = writer.append(Draft::new(peer, refs, body).at(self.at).by(Id::wakeline()))?;
        if !imported {
            self.write_signers(writer, repository, vec![peer.clone()])?;
        }
        Ok(deed)
    }

    /// Those in `credited` have their deeds already, and stand for as many of the first signatures.
    fn write_signers(
        &self,
        writer: &Writer,
        repository: &Id,
        mut credited: Vec<Id>,
    ) -> Result<u64> {
        let commit = deeds::commit_key(writer, &self.body.commit);
        for (index, signature) in self.signatures.iter().enumerate().skip(credited.len()) {
            let peer = signers::peer_of(writer, signature, self.at)?;
            let Some(peer) = peer.filter(|peer| !credited.contains(peer)) else { continue };
            let engine = if index == 0 { self.engine(writer, &peer)? } else { None };
            let deed = DeedCommitted {
                commit: commit.clone(),
                repository: repository.clone(),
                wake: None,
            };
            writer.append(
                Draft::new(&peer, deed, Committed { engine, ..self.body.clone() }).at(self.at),
            )?;
            credited.push(peer);
        }
        Ok(credited.len() as u64)
    }

    /// A tool's bare name does not end the era of a model that it may well have run.
    fn engine(&self, reader: &Reader, author: &Id) -> Result<Option<String>> {
        Ok(match &self.evidence {
            Some(Evidence::Model(model)) => eras::engine_name(model).unwrap_or_default(),
            Some(Evidence::Tool(tool)) => {
                let present = eras::current_engine(&reader.at(self.at), author)?;
                let is_kin =
                    |engine: String| engine != *tool && eras::family(&engine) == eras::family(tool);
                (!present.is_some_and(is_kin)).then(|| tool.clone())
            }
            None => None,
        })
    }
}
