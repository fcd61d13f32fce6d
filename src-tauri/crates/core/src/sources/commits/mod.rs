//! From a Git commit to its deeds: who it credits, and which model it shows.

mod mailmap;
mod marks;
mod mending;
mod message;
mod signers;

use std::collections::HashMap;

use wakeline_git::{Commit, Mailmap, Repository, Signature};

pub use self::mailmap::follow_mailmap;
use self::marks::Evidence;
pub use self::marks::Marks;
pub use self::mending::reread;
use self::message::Message;
use self::signers::Signers;
pub use self::signers::sign_as;
use crate::kernel::prelude::*;
use crate::kernel::{ERASED, mask_place, mask_secrets};
use crate::record::deeds::{self, Committed, DeedCommitted, PatchFingerprint};
use crate::record::{engines, eras};
use crate::team::peers::{self, ToolRecognised};

/// The most paths that are kept of one commit.
const PATHS_LIMIT: usize = 20_000;
/// The committer of whatever is merged or edited on GitHub's site.
const GITHUB: &str = "noreply@github.com";

pub struct Commits;

impl Concept for Commits {
    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<marks::MarkTable>()]
    }

    fn migrations(&self) -> Option<Migrations> {
        Some(mending::MIGRATIONS)
    }

    fn catch_up(&self, call: &Call) -> Result<()> {
        mending::recognise_tools(call)
    }

    fn tend(&self, call: &Call) -> Result<Option<Time>> {
        mending::recognise_tools(call)?;
        Ok(None)
    }
}

/// A commit, ready to be written.
#[derive(Serialize, Deserialize)]
pub struct Credit {
    pub at: Time,
    /// In seconds since 1970.
    pub committed_at: i64,
    /// The author comes first.
    signatures: Vec<Signature>,
    /// A tool is the author, and the commit names nobody else.
    #[serde(default)]
    is_tools_alone: bool,
    evidence: Option<Evidence>,
    pub body: Committed,
    /// Whether masking has changed the body. None until it is masked here.
    #[serde(skip)]
    held_secret: Option<bool>,
}

/// A few commits, read as an import reads them.
pub fn read_commits(call: &Call, repository: &Repository, ids: &[String]) -> Result<Vec<Credit>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    stream(repository, ids, Marks::new(call.setting()?)?)?.collect()
}

pub fn stream(
    repository: &Repository,
    ids: &[String],
    marks: Marks,
) -> Result<impl Iterator<Item = Result<Credit>> + Send> {
    let mut parser = Parser { marks, mailmap: repository.mailmap()?, mapped: HashMap::new() };
    Ok(repository.commits(ids)?.map(move |commit| parser.parse(commit?)))
}

struct Parser {
    marks: Marks,
    mailmap: Mailmap,
    mapped: HashMap<Signature, Signature>,
}

impl Parser {
    fn parse(&mut self, commit: Commit) -> Result<Credit> {
        let Commit {
            id,
            authored_at,
            committed_at,
            author,
            written_author,
            committer,
            message,
            mut paths,
        } = commit;
        let mut message = Message::parse(&message, &self.marks);
        if let Some((_, tool)) = self.marks.in_author(&written_author.name) {
            message.weigh(tool);
        }
        if let Some(evidence) = self.marks.in_own_signature(&written_author) {
            message.weigh(evidence);
        }
        // Git has mapped the author already, unless a tool's suffix hid the name from it.
        let author = match self.marks.in_author(&author.name) {
            Some((bare, _)) => self.apply_mailmap(Signature { name: bare.to_owned(), ..author })?,
            None => author,
        };
        let mut signatures = vec![author];
        for signature in message.credited {
            signatures.push(self.apply_mailmap(signature)?);
        }
        // The work of a tool counts for whoever it names as a co-author, or else for the committer.
        let mut is_tools_alone = false;
        if self.marks.in_own_signature(&signatures[0]).is_some() {
            if signatures.len() > 1 {
                signatures.remove(0);
            } else if committer.email != GITHUB && self.marks.in_own_signature(&committer).is_none()
            {
                signatures = vec![committer];
            } else {
                is_tools_alone = true;
            }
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
        Ok(Credit {
            at,
            committed_at,
            signatures,
            is_tools_alone,
            evidence: message.evidence,
            body,
            held_secret: None,
        })
    }

    fn apply_mailmap(&mut self, signature: Signature) -> Result<Signature> {
        if signature.email.is_empty() {
            return Ok(signature);
        }
        if !self.mapped.contains_key(&signature) {
            self.mapped.insert(signature.clone(), self.mailmap.apply(&signature)?);
        }
        Ok(self.mapped[&signature].clone())
    }
}

impl Credit {
    /// Appends one deed for each peer that it credits, and counts them.
    pub fn write(&self, writer: &Writer, repository: &RepositoryId, key: &str) -> Result<u64> {
        self.write_signers(writer, repository, key, Vec::new())
    }

    /// Appends the deed of the peer that made it in a run, in place of the author's.
    pub fn write_for(
        &self,
        writer: &Writer,
        repository: &RepositoryId,
        peer: &PeerId,
        wake: Option<WakeId>,
        print: PatchFingerprint,
    ) -> Result<Seq> {
        let imported = deeds::repository_of(writer, &self.body.commit)?.is_some();
        let key = deeds::commit_key(writer, &self.body.commit);
        let refs = DeedCommitted {
            commit: key.clone(),
            repository: repository.clone(),
            wake,
            in_run: wake.is_none(),
        };
        let body = Committed { print: Some(print), ..self.body.clone() };
        let deed = writer.append(Draft::new(peer, refs, body).at(self.at).by(Id::wakeline()))?;
        if !imported {
            self.write_signers(writer, repository, &key, vec![peer.clone()])?;
        }
        Ok(deed)
    }

    /// The standing deed that an import gave its author.
    pub fn authors_deed(&self, writer: &Writer) -> Result<Option<Seq>> {
        let deeds = deeds::of_commit(writer, &deeds::commit_key(writer, &self.body.commit))?;
        if deeds.is_empty() {
            return Ok(None);
        }
        let author = self.author(writer)?;
        for deed in deeds {
            if Some(writer.event(deed)?.subject()) == author {
                return Ok(Some(deed));
            }
        }
        Ok(None)
    }

    /// Gives it back to its author, unless they were erased. Returns their deed.
    pub fn write_for_author(
        &self,
        writer: &Writer,
        repository: &RepositoryId,
    ) -> Result<Option<Seq>> {
        if let Some(deed) = self.authors_deed(writer)? {
            return Ok(Some(deed));
        }
        let Some(author) = self.author(writer)? else { return Ok(None) };
        let commit = deeds::commit_key(writer, &self.body.commit);
        let refs =
            DeedCommitted { commit, repository: repository.clone(), wake: None, in_run: false };
        let body = Committed { engine: self.engine(writer, &author)?, ..self.body.clone() };
        Ok(Some(writer.append(Draft::new(&author, refs, body).at(self.at).by(Id::wakeline()))?))
    }

    /// Whether one from another machine can be written. Its id may later be passed to Git.
    pub fn is_sound(&self) -> bool {
        let id = &self.body.commit;
        !self.signatures.is_empty()
            && [40, 64].contains(&id.len())
            && id.bytes().all(|digit| digit.is_ascii_hexdigit())
            && self.body.message.len() <= text::TEXT_LIMIT
    }

    /// For a copy that is kept outside the trail, which masks what it stores by itself.
    pub fn mask(&mut self) {
        self.mask_body();
        for signature in &mut self.signatures {
            signature.name = mask_secrets(&signature.name);
        }
    }

    /// For an import, which does this on another thread while it writes.
    pub fn mask_body(&mut self) {
        let message = mask_secrets(&self.body.message);
        let paths: Vec<String> = self.body.paths.iter().map(|path| mask_place(path)).collect();
        self.held_secret = Some(message != self.body.message || paths != self.body.paths);
        self.body.message = message;
        self.body.paths = paths;
    }

    fn author(&self, writer: &Writer) -> Result<Option<PeerId>> {
        self.signer(writer, &self.signatures[0])
    }

    fn signer(&self, writer: &Writer, signature: &Signature) -> Result<Option<PeerId>> {
        let seq_before = writer.last_seq();
        let signer = writer.scratch::<Signers>().peer_of(writer, signature, self.at)?;
        if self.is_tools_alone
            && let Some(tool) = &signer
            && peers::member(writer, tool)?.is_some_and(|member| member.born_seq > seq_before)
        {
            recognise_tool(writer, tool, self.at)?;
        }
        Ok(signer)
    }

    pub fn is_tools_alone(&self) -> bool {
        self.is_tools_alone
    }

    /// Those in `credited` have their deeds already, and stand for as many of the first signatures.
    fn write_signers(
        &self,
        writer: &Writer,
        repository: &RepositoryId,
        key: &str,
        mut credited: Vec<PeerId>,
    ) -> Result<u64> {
        let mut is_author_erased = false;
        for (index, signature) in self.signatures.iter().enumerate().skip(credited.len()) {
            let Some(peer) = self.signer(writer, signature)? else {
                is_author_erased |= index == 0;
                continue;
            };
            if credited.contains(&peer) {
                continue;
            }
            let engine = if index == 0 { self.engine(writer, &peer)? } else { None };
            let deed = DeedCommitted {
                commit: key.into(),
                repository: repository.clone(),
                wake: None,
                in_run: false,
            };
            let mut body = Committed { engine, ..self.body.clone() };
            // The message is its author's words, and must not come back in a co-author's deed.
            if is_author_erased {
                body.message = ERASED.into();
                body.paths.clear();
            }
            let mut draft = Draft::new(&peer, deed, body).at(self.at);
            if let Some(held_secret) = self.held_secret {
                draft = draft.masked_already();
                if held_secret {
                    writer.mark_masked();
                }
            }
            writer.append(draft)?;
            credited.push(peer);
        }
        Ok(credited.len() as u64)
    }

    fn engine(&self, reader: &Reader, author: &PeerId) -> Result<Option<String>> {
        match &self.evidence {
            Some(evidence) => engine_shown(&reader.at(self.at), author, evidence),
            None => Ok(None),
        }
    }
}

/// The author's engine at the reader's moment. A tool's bare name does not end the era of a model
/// that it may well have run.
fn engine_shown(reader: &Reader, author: &PeerId, evidence: &Evidence) -> Result<Option<String>> {
    let tool = match evidence {
        Evidence::Model(model) => return Ok(engines::engine_name(model).unwrap_or_default()),
        Evidence::Tool(tool) => tool,
    };
    if let Some(present) = eras::current_engine(reader, author)?
        && present != *tool
        && engines::family(&present) == engines::family(tool)
    {
        return Ok(None);
    }
    Ok(Some(tool.clone()))
}

fn recognise_tool(writer: &Writer, tool: &PeerId, at: Time) -> Result<()> {
    let recognised = ToolRecognised { rules: mending::RULES };
    writer.append(Draft::new(tool, recognised, Empty {}).at(at).by(Id::wakeline()))?;
    Ok(())
}
