//! Reads logs one by one, and stores what is new in slices that leave the lock to others.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::io::ErrorKind;

use wakeline_logs::{Agent, Cursor, Found, Log, Session};

use super::committing::{self, CallsByRepository, RunsCall, RunsCommit};
use super::cursors;
use super::storing::{Batch, Words};
use crate::kernel::prelude::*;
use crate::record::usage::{self, Owner};
use crate::sources::credit;

const RESPONSES_PER_BATCH: usize = 250;
/// How many steps wait for a write. Responses are known by their digests, so each commit rewrites
/// most pages of their index, however few it adds.
const STEPS_PER_WRITE: usize = 1024;
const FAULTS_LISTED: usize = 20;

/// The caller's answer to whose a session is.
#[derive(Clone)]
pub enum Placed {
    With(Owner),
    /// Its peer was erased, so it is left out for good.
    Erased,
    /// It is left for another import.
    NotWanted,
    /// Its folder could not be read, for this reason.
    Failed(String),
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SessionsImported {
    /// Sessions that had anything new. A subagent's work counts with its session.
    pub sessions: usize,
    /// Commits that were newly credited to those sessions' peers.
    pub commits: usize,
    /// Whether excerpts of prompts and last answers were kept, for the operator and that peer alone.
    pub keeps_text: bool,
    /// The logs that were found.
    pub logs: usize,
    /// Torn, huge and unknown lines that were newly passed over.
    pub skipped_lines: u64,
    /// Sessions that were left out because their peers are erased.
    pub erased: usize,
    /// Logs and folders that could not be read. The next import tries them again.
    pub unreadable: usize,
    /// Why, for the first of them.
    pub faults: Vec<String>,
}

enum Step {
    Store(Batch),
    KeepWords(Words),
    Credit(Box<RunsCommit>),
    NoteSkipped { log: String, subject: Id, lines: u64 },
    SaveCursor { log: String, cursor: Cursor },
}

/// One pass over some logs.
pub struct Intake<'a> {
    call: &'a Call<'a>,
    /// Hooks report a live run's model, words and commits, so only an import takes them from the log.
    is_import: bool,
    steps: VecDeque<Step>,
    commit_calls: CallsByRepository,
    with_new_commits: BTreeSet<RepositoryId>,
    with_news: HashSet<String>,
    of_erased_peers: HashSet<String>,
    outcome: SessionsImported,
}

impl<'a> Intake<'a> {
    pub fn of_past_runs(call: &'a Call<'a>, keeps_text: bool) -> Intake<'a> {
        let outcome = SessionsImported { keeps_text, ..SessionsImported::default() };
        Intake { is_import: true, outcome, ..Intake::of_live_run(call) }
    }

    pub fn of_live_run(call: &'a Call<'a>) -> Intake<'a> {
        Intake {
            call,
            is_import: false,
            steps: VecDeque::new(),
            commit_calls: CallsByRepository::new(),
            with_new_commits: BTreeSet::new(),
            with_news: HashSet::new(),
            of_erased_peers: HashSet::new(),
            outcome: SessionsImported::default(),
        }
    }

    /// `place` is asked outside any transaction.
    pub fn run(
        mut self,
        found: Found,
        mut place: impl FnMut(Agent, &Session) -> Result<Placed>,
    ) -> Result<SessionsImported> {
        for error in &found.unreadable {
            self.note_fault(error.to_string());
        }
        for (index, log) in found.logs.iter().enumerate() {
            self.read(log, &mut place)?;
            let progress =
                self.call.progress.report(index as u64 + 1, Some(found.logs.len() as u64));
            if progress.is_err() || self.steps.len() >= STEPS_PER_WRITE {
                self.write()?;
            }
            progress?;
        }
        self.write()?;
        for repository in &self.with_new_commits {
            credit::follow_logged(self.call, repository)?;
        }
        Ok(SessionsImported {
            sessions: self.with_news.len(),
            logs: found.logs.len(),
            erased: self.of_erased_peers.len(),
            ..self.outcome
        })
    }

    fn read(
        &mut self,
        log: &Log,
        place: &mut impl FnMut(Agent, &Session) -> Result<Placed>,
    ) -> Result<()> {
        let key = self.call.read(|reader| Ok(cursors::key_of(reader, log)))?;
        let saved = self.call.read(|reader| cursors::load(reader, &key))?;
        let reading = match log.read(&saved) {
            Ok(reading) => reading,
            Err(error) if error.cause.kind() == ErrorKind::NotFound => return Ok(()),
            Err(error) => {
                self.note_fault(error.to_string());
                let lines = saved.skipped.max(1);
                self.steps.push_back(Step::NoteSkipped {
                    log: key.clone(),
                    subject: Id::team(),
                    lines,
                });
                // From the start next time, so that a whole reading takes this note back.
                self.steps.push_back(Step::SaveCursor { log: key, cursor: Cursor::default() });
                return Ok(());
            }
        };
        let mut is_whole = true;
        let mut peers = HashSet::new();
        for session in reading.sessions {
            if !session.has_news() {
                continue;
            }
            match place(log.agent, &session)? {
                Placed::With(owner) => {
                    peers.insert(owner.peer.clone());
                    self.queue(log.agent, session, &owner);
                }
                Placed::Erased => {
                    self.of_erased_peers.insert(session.id);
                }
                Placed::NotWanted => is_whole = false,
                Placed::Failed(cause) => {
                    is_whole = false;
                    self.note_fault(format!("{}: {cause}", log.path.display()));
                }
            }
        }
        if reading.cursor == saved || (!is_whole && peers.is_empty()) {
            return Ok(());
        }
        let lines = reading.cursor.skipped;
        self.outcome.skipped_lines += lines.saturating_sub(saved.skipped);
        let subject = match Vec::from_iter(peers).as_slice() {
            [only] => only.to_id(),
            _ => Id::team(),
        };
        self.steps.push_back(Step::NoteSkipped { log: key.clone(), subject, lines });
        if is_whole {
            self.steps.push_back(Step::SaveCursor { log: key, cursor: reading.cursor });
        }
        Ok(())
    }

    fn queue(&mut self, agent: Agent, session: Session, owner: &Owner) {
        for responses in session.responses.chunks(RESPONSES_PER_BATCH) {
            self.steps.push_back(Step::Store(Batch {
                agent,
                session: session.id.clone(),
                owner: owner.clone(),
                responses: responses.to_vec(),
            }));
        }
        if !self.is_import {
            return;
        }
        let Session { id, mut story, .. } = session;
        let peer = &owner.peer;
        for call in std::mem::take(&mut story.commit_calls) {
            let Some(repository) = &owner.repository else { break };
            let call = RunsCall { agent, session: id.clone(), peer: peer.clone(), call };
            self.commit_calls.entry(repository.clone()).or_default().push(call);
        }
        if self.outcome.keeps_text {
            let words = Words { agent, session: id, peer: peer.clone(), story };
            self.steps.push_back(Step::KeepWords(words));
        }
    }

    /// Commits go first, since the cursors that wait have passed their calls.
    fn queue_commits(&mut self) {
        for (repository, calls) in std::mem::take(&mut self.commit_calls) {
            match committing::look_up(self.call, &repository, &calls) {
                Ok(commits) => {
                    for commit in commits.into_iter().rev() {
                        self.steps.push_front(Step::Credit(Box::new(commit)));
                    }
                }
                Err(error) => {
                    self.note_fault(format!("the commits of a repository: {error}"));
                    self.steps.retain(|step| !matches!(step, Step::SaveCursor { .. }));
                }
            }
        }
    }

    fn note_fault(&mut self, fault: String) {
        self.outcome.unreadable += 1;
        if self.outcome.faults.len() < FAULTS_LISTED {
            self.outcome.faults.push(fault);
        }
    }

    /// Takes the steps in order, so no cursor is stored before the responses that it has passed.
    fn write(&mut self) -> Result<()> {
        let call = self.call;
        self.queue_commits();
        while !self.steps.is_empty() {
            call.write(|writer| {
                let slice = writer.slice();
                while let Some(step) = self.steps.pop_front() {
                    self.take(writer, step)?;
                    if slice.is_over() {
                        break;
                    }
                }
                Ok(())
            })?;
            call.pause()?;
        }
        Ok(())
    }

    fn take(&mut self, writer: &Writer, step: Step) -> Result<()> {
        match step {
            Step::Store(batch) => {
                if batch.store(writer)? {
                    if self.is_import {
                        batch.note_engine(writer)?;
                    }
                    self.with_news.insert(batch.session);
                }
                Ok(())
            }
            Step::KeepWords(words) => {
                if words.store(writer)? {
                    self.with_news.insert(words.session);
                }
                Ok(())
            }
            Step::Credit(commit) => {
                if commit.store(writer)? {
                    self.outcome.commits += 1;
                    self.with_new_commits.insert(commit.repository);
                }
                Ok(())
            }
            Step::NoteSkipped { log, subject, lines } => {
                usage::note_skipped(writer, &subject, &log, lines.cast_signed())
            }
            Step::SaveCursor { log, cursor } => cursors::save(writer, &log, &cursor),
        }
    }
}
