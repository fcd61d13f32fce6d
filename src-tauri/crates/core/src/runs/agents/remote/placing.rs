//! Finds a report's run, and gives a new one a peer of its key's. That is the first of these:
//!
//! 1. the peer that it names;
//! 2. the peer that its conversation was before, if that is free;
//! 3. a free peer of its work tree, or with no folder any free peer of the key;
//! 4. a peer of the same clone whose own tree is gone, and that stopped in good order;
//! 5. a new peer.

use wakeline_host::FileLock;

use super::super::conversations;
use super::super::holding::{self, Hold, Reach};
use super::super::placement::{self, is_free};
use super::super::recognition::likeliest_caller;
use super::super::run::{Run, RunState};
use super::machine;
use super::report::{Folder, RemoteRun};
use crate::kernel::prelude::*;
use crate::kernel::{AccessKey, Fault};
use crate::record::messages;
use crate::record::packs::{self, FoundPack, PackChoice};
use crate::sources::worktrees::TreeElsewhere;
use crate::team::leases::{self, PeerState, Place, ProcessId, Terms};
use crate::team::{access, peers};

/// Nobody here can see a remote process, so its lease lasts this long after its last sign of life.
const TTL: Span = Span::minutes(5);
/// How long a run is kept that has lost its lease, and whose machine has said nothing since.
const FORGOTTEN_AFTER: Span = Span::days(7);

/// A reported run, as this server knows it.
pub(super) struct Visiting<'a> {
    pub told: &'a RemoteRun,
    pub machine: AccessKey,
    /// Its process, among those of all machines.
    pub process: ProcessId,
    /// There if the run held no lease when it was first looked for.
    plan: Option<(Result<FoundPack>, FileLock)>,
}

impl<'a> Visiting<'a> {
    pub fn new(call: &Call, told: &'a RemoteRun) -> Result<Visiting<'a>> {
        text::label("the process's start", &told.process.started)?;
        if let Some(session) = &told.session {
            text::label("the session", session)?;
        }
        let machine = machine(call)?.clone();
        let process = told.process.under_key(&machine.id);
        Ok(Visiting { told, machine, process, plan: None })
    }

    /// Reads what a new wake takes, if one may begin. It comes before the transaction.
    pub fn prepare(mut self, call: &Call) -> Result<Visiting<'a>> {
        let lease = call.read(|reader| match self.find(reader, false)? {
            Some(run) => run.lease(reader),
            None => Ok(None),
        })?;
        if lease.is_none() {
            let admitted = leases::admit_wake(call)?;
            self.plan = Some((PackChoice::default().admit(call), admitted));
        }
        Ok(self)
    }

    pub fn ttl(&self) -> Span {
        self.told.ttl.unwrap_or(TTL)
    }

    /// Oldest first, with those that have ended.
    pub fn runs(&self, db: &Db) -> Result<Vec<Run>> {
        Run::of_process(db, &self.process)
    }

    /// Its run, unless that has ended. A start in another process is a second copy.
    pub fn find(&self, db: &Db, is_start: bool) -> Result<Option<Run>> {
        let mut hosted = self.runs(db)?;
        hosted.retain(|run| !run.state.over);
        let Some(conversation) = self.told.conversation() else {
            let runs = Vec::from_iter(&hosted);
            return Ok(likeliest_caller(&runs)?.cloned());
        };
        let same = hosted.iter().find(|run| run.is(&conversation));
        let cleared = |run: &&Run| run.is_alone_in_process() && run.harness == self.told.harness;
        let begun_by_mcp = |run: &&Run| run.session.is_none();
        let found = same.or(hosted.iter().find(cleared)).or(hosted.iter().find(begun_by_mcp));
        if found.is_some() || is_start {
            return Ok(found.cloned());
        }
        let mut elsewhere = Run::of_conversation(db, &conversation)?;
        elsewhere.retain(|run| !run.state.over && run.process.is_under_key(&self.machine.id));
        Ok(elsewhere.pop())
    }

    /// The run of its very conversation and process, unless that has ended.
    pub fn find_exactly(&self, db: &Db) -> Result<Option<Run>> {
        let runs = self.runs(db)?;
        Ok(runs.into_iter().rfind(|run| !run.state.over && run.session == self.told.session))
    }

    /// Its run, or else the last one of its conversation that has ended.
    pub fn find_even_if_over(&self, db: &Db) -> Result<Option<Run>> {
        let own = self.runs(db)?.into_iter().rfind(|run| run.session == self.told.session);
        match own {
            Some(run) => Ok(Some(run)),
            None => self.find(db, false),
        }
    }

    pub fn begin(&self, writer: &Writer) -> Result<Run> {
        forget_silent_runs(writer)?;
        let peer = self.choose_peer(writer)?;
        let mut run = Run::add(writer, &self.process, peer, RunState::default())?;
        run.harness = self.told.harness;
        Ok(run)
    }

    /// A run that starts again keeps its peer, unless another has that now.
    pub fn restart(&self, writer: &Writer, run: &mut Run) -> Result<()> {
        if run.lease(writer)?.is_none() && !is_free(writer, &run.peer)? {
            run.peer = self.choose_peer(writer)?;
            run.state.fence = None;
        }
        Ok(())
    }

    fn choose_peer(&self, writer: &Writer) -> Result<PeerId> {
        if let Some(typed) = &self.told.peer {
            return match peers::resolve_member(writer, typed) {
                Ok(peer) => access::expect_own_peer(writer, &peer).map(|()| peer),
                Err(error) if error.code == Code::NotFound => bear(writer, typed),
                Err(error) => Err(error),
            };
        }
        let mut candidates = Vec::new();
        if let Some(conversation) = self.told.conversation() {
            candidates.extend(conversations::former_peer(writer, &conversation, false)?);
        }
        match &self.told.folder {
            Some(folder) => candidates.extend(self.peers_near(writer, folder)?),
            None => candidates.extend(access::peers_of(writer, &self.machine.id)?),
        }
        for peer in candidates {
            if access::may_act_as(writer, &peer)? && is_free(writer, &peer)? {
                return Ok(peer);
            }
        }
        let name = match &self.told.folder {
            Some(folder) => folder.root.rsplit(['/', '\\']).next().unwrap_or_default(),
            None => &self.machine.name,
        };
        bear(writer, &placement::unerased_handle(writer, name)?)
    }

    fn peers_near(&self, reader: &Reader, folder: &Folder) -> Result<Vec<PeerId>> {
        let mut own = TreeElsewhere::at(reader, &tree_key(reader, &folder.root))?;
        // Containers have the same path, whichever repository is there.
        if let Some(clone) = &folder.clone {
            let repository = clone.known(reader, &self.machine.name)?;
            own.retain(|known| known.repository.is_none() || known.repository == repository);
        }
        let mut near: Vec<PeerId> = own.into_iter().map(|known| known.peer).collect();
        let (Some(clone), Some(siblings)) = (&folder.clone, &folder.siblings) else {
            return Ok(near);
        };
        let present: Vec<String> = siblings.iter().map(|root| tree_key(reader, root)).collect();
        for known in TreeElsewhere::in_clone(reader, &clone.key(reader, &self.machine.name))? {
            if !present.contains(&known.tree)
                && leases::wake(reader, known.wake)?.state == PeerState::Dormant
                && !messages::has_queued(reader, &known.peer)?
            {
                near.push(known.peer);
            }
        }
        Ok(near)
    }

    /// Takes the lease as far as `reach` goes. A run that is refused shows on its peer's card.
    pub fn hold(&self, writer: &Writer, run: &mut Run, reach: Reach, at: Time) -> Result<Hold> {
        if peers::is_erased(writer, &run.peer)? {
            return Err(placement::peer_was_erased());
        }
        if run.lease(writer)?.is_some() {
            return Ok(Ok(holding::hold_on(writer, run)?));
        }
        let hold = match holding::refusal(writer, run, reach)? {
            Some(refusal) => Err(refusal),
            None => self.grant(writer, run, at)?,
        };
        match hold {
            Ok(_) => leases::remove_onlooker(writer, run.id)?,
            Err(_) => leases::add_onlooker(writer, run.id, &run.peer, &run.process)?,
        }
        Ok(hold)
    }

    fn grant(&self, writer: &Writer, run: &mut Run, at: Time) -> Result<Hold> {
        let found_pack = match &self.plan {
            Some((Ok(found), _)) => found,
            Some((Err(refusal), _)) => return Ok(Err(refusal.clone())),
            None => return Err(Fault::Busy.because("the run's lease ended while it was heard")),
        };
        let machine = &self.machine.name;
        let folder = self.told.folder.as_ref();
        let clone = folder.and_then(|folder| folder.clone.as_ref());
        let repository = clone.map(|clone| clone.register(writer, machine)).transpose()?;
        let root = folder.map_or("", |folder| &folder.root);
        let terms = Terms {
            ttl: Some(self.ttl()),
            process: Some(run.process.clone()),
            repository: repository.clone(),
            place: Place {
                harness: run.harness.map(|harness| harness.id().to_owned()),
                worktree: None,
                branch: self.told.branch(),
                folder_elsewhere: Some(text::headline(
                    format!("{machine}:{root}").trim_end_matches(':'),
                )),
            },
            pack: packs::bind(writer, found_pack)?,
        };
        let began_at = after_last_wake(writer, &run.peer, at)?;
        let lease = writer.backdated(began_at, || leases::grant(writer, &run.peer, terms))?;
        let tree = TreeElsewhere {
            peer: run.peer.clone(),
            tree: tree_key(writer, root),
            clone: clone.map(|clone| clone.key(writer, machine)),
            repository,
            wake: lease.wake,
        };
        tree.save(writer)?;
        run.state.fence = Some(lease.fence);
        run.state.remote.wake = Some(lease.wake);
        run.state.remote.was_reported_fenced = false;
        Ok(Ok(lease))
    }
}

/// A wake cannot begin or end before the peer's last one did, however long its news took to arrive.
pub(super) fn after_last_wake(reader: &Reader, peer: &PeerId, at: Time) -> Result<Time> {
    match leases::latest_wake(reader, peer)? {
        Some(wake) => Ok(at.max(reader.event(wake.state_seq)?.at).min(reader.now())),
        None => Ok(at),
    }
}

/// By the path alone, so that peers which are given to a machine's new key find their trees again.
fn tree_key(db: &Db, root: &str) -> String {
    db.keyed("remote work tree", &[root])
}

fn bear(writer: &Writer, handle: &str) -> Result<PeerId> {
    let peer = placement::bear(writer, handle)?;
    access::give_to_calling_key(writer, &peer)?;
    Ok(peer)
}

/// A machine that is gone for good never says that its runs have ended.
fn forget_silent_runs(writer: &Writer) -> Result<()> {
    let long_ago = writer.now() - FORGOTTEN_AFTER.duration();
    for mut run in Run::all(writer)? {
        let is_silent = run.state.heard_at.is_none_or(|at| at < long_ago);
        if run.process.is_elsewhere()
            && is_silent
            && !run.state.over
            && run.lease(writer)?.is_none()
        {
            run.end(writer)?;
            run.save(writer)?;
        }
    }
    Ok(())
}
