use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use super::memo::Memo;
use super::rebuild::expect_current;
use super::{
    Access, CONCEPTS, Code, Config, Db, Error, Head, Id, Operation, Progress, Reader, Result,
    Setting, Time, Wakeline, Writer, app,
};
use crate::{leases, packs};

/// How long a read waits for the lock to append a lapse, before it renders the lapse unwritten.
const PROMPTLY: Duration = Duration::from_millis(200);

/// What a door knows of who is calling. The default is the operator.
#[derive(Clone, Debug, Default)]
pub struct Caller {
    /// Acts as the peer that was given this token.
    pub token: Option<String>,
    /// Without a token, a process inside a connected harness acts as that harness's peer.
    pub pid: Option<u32>,
    /// That process's folder.
    pub dir: Option<PathBuf>,
    /// Without a token, this caller is an agent's run that holds no lease, and not the operator.
    pub guest: bool,
}

impl Caller {
    pub fn with_token(token: &str) -> Caller {
        Caller { token: Some(token.to_owned()), ..Caller::default() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Identity {
    Operator,
    /// It was granted this fence, which each write checks.
    Peer {
        peer: Id,
        fence: i64,
    },
    Guest,
}

/// One run of an operation: who asked, and the way to the trail.
pub struct Call<'a> {
    pub app: &'a Wakeline,
    pub progress: &'a Progress,
    identity: Identity,
    /// Whether the peer's lease is live, which reading its private bodies takes.
    pub(super) live: Cell<bool>,
    /// Whether a pack that is not ratified is in effect, which the receipt then says.
    pub(crate) unratified: Cell<bool>,
    head: RefCell<Head>,
    as_of: Cell<Option<Time>>,
    memo: Memo,
}

impl<'a> Call<'a> {
    pub(super) fn as_guest(app: &'a Wakeline, progress: &'a Progress) -> Call<'a> {
        Call {
            app,
            progress,
            identity: Identity::Guest,
            live: Cell::new(false),
            unratified: Cell::new(false),
            head: RefCell::default(),
            as_of: Cell::default(),
            memo: Memo::default(),
        }
    }

    /// Identifies the caller, and appends the lapses that are due.
    pub(super) fn begin(
        app: &'a Wakeline,
        caller: &Caller,
        progress: &'a Progress,
    ) -> Result<Call<'a>> {
        Call::begin_with(app, caller, progress, |reader| reader.next_due())
    }

    /// Damaged views must not stop the operations that are their cure.
    pub(super) fn begin_repair(
        app: &'a Wakeline,
        caller: &Caller,
        progress: &'a Progress,
    ) -> Result<Call<'a>> {
        Call::begin_with(app, caller, progress, |reader| {
            let warn = |error: &Error| tracing::warn!("lapses cannot be looked for: {error}");
            Ok(reader.next_due().inspect_err(warn).unwrap_or_default())
        })
    }

    fn begin_with(
        app: &'a Wakeline,
        caller: &Caller,
        progress: &'a Progress,
        next_due: fn(&Reader) -> Result<Option<Time>>,
    ) -> Result<Call<'a>> {
        let mut call = Call::as_guest(app, progress);
        let db = call.snapshot_with_current_views()?;
        let reader = Reader::new(&db, &call);
        let due = next_due(&reader)?.is_some_and(|due| due <= app.now());
        let (identity, live) = leases::identify(&reader, caller)?;
        if let Identity::Peer { peer, fence } = &identity {
            call.unratified.set(packs::is_unratified(&reader, peer, *fence)?);
        }
        call.head.replace(db.head());
        drop(db);
        if due {
            call.write_promptly(|_| Ok(()))?;
        }
        (call.identity, call.live) = (identity, Cell::new(live));
        Ok(call)
    }

    pub(super) fn admit<O: Operation>(&self) -> Result<()> {
        let denied = |who: &str| {
            Code::Denied.because(format!("`{}` is for {who}", O::NAME.replace('.', " ")))
        };
        match (O::ACCESS, &self.identity) {
            (Access::Peer, Identity::Operator) => Err(denied("a peer that is awake").hint(
                "Pass the token of `wakeline wake` or `persona wake`, as --token or WAKELINE_TOKEN.",
            )),
            (Access::Operator, Identity::Peer { .. } | Identity::Guest) => {
                Err(denied("the operator").hint("Run it without a token, outside any agent's run."))
            }
            (Access::Peer | Access::Member, Identity::Guest) => {
                Err(denied("a run that holds its peer's lease").hint("This run can only read."))
            }
            (_, Identity::Operator) if O::FOLLOWS_CONFIG => {
                CONCEPTS.iter().try_for_each(|concept| concept.follow_config(self))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn finish(self) -> (Time, Head) {
        (self.as_of.get().unwrap_or_else(|| self.app.now()), self.head.take())
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// The calling peer, if a peer is calling.
    pub fn peer(&self) -> Option<&Id> {
        match &self.identity {
            Identity::Peer { peer, .. } => Some(peer),
            _ => None,
        }
    }

    /// The calling peer and its fence, in an operation for peers.
    pub fn holder(&self) -> Result<(&Id, i64)> {
        match &self.identity {
            Identity::Peer { peer, fence } => Ok((peer, *fence)),
            _ => Err(Code::Denied.because("this needs the token of a peer that is awake")),
        }
    }

    /// A value that holds for the whole call.
    pub fn memo<T: 'static>(&self, make: impl FnOnce() -> Result<T>) -> Result<Rc<T>> {
        self.memo.get_or_make(make)
    }

    /// A value that starts empty, and lasts for the whole call.
    pub fn scratch<T: Default + 'static>(&self) -> Rc<T> {
        self.memo.get_or_default()
    }

    pub fn config(&self) -> Result<Rc<Config>> {
        self.memo(|| Config::load(&self.app.home))
    }

    pub fn setting<S: Setting>(&self) -> Result<S> {
        self.config()?.get()
    }

    /// The longest that this call may wait for the lock or a source.
    pub fn patience(&self) -> Duration {
        self.app.patience
    }

    pub fn random_hex<const BYTES: usize>(&self) -> String {
        hex::encode(app::random::<BYTES>(&*self.app.host))
    }

    /// A new opaque id. `prefix` says what it names.
    pub fn new_id(&self, prefix: char) -> Id {
        Id(format!("{prefix}_{}", self.random_hex::<8>()))
    }

    /// Reads one consistent snapshot of the present.
    pub fn read<T>(&self, work: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        let db = self.app.trail.read()?;
        self.follow(&db)?;
        work(&Reader::new(&db, self))
    }

    /// Reads the team as it was at `as_of`, with today's knowledge, or else the present.
    pub fn read_as_of<T>(
        &self,
        as_of: Option<Time>,
        work: impl FnOnce(&Reader) -> Result<T>,
    ) -> Result<T> {
        self.as_of.set(as_of);
        self.read(|reader| work(&reader.at(as_of.unwrap_or(Time::MAX))))
    }

    /// One durable transaction: appends due lapses, checks a peer's fence, then does `work`.
    pub fn write<T>(&self, work: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        self.transact(self.app.trail.write(self.patience())?, |writer| {
            if let Identity::Peer { peer, fence } = &self.identity {
                leases::hold(writer, peer, *fence)?;
                self.live.set(true);
            }
            work(writer)
        })
    }

    /// Records what has already happened outside the trail, even if the caller has lost its lease since.
    pub fn write_unfenced<T>(&self, work: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        self.transact(self.app.trail.write(self.patience())?, work)
    }

    /// Appends Wakeline's own observations during a read. If the trail cannot be written promptly
    /// this does nothing, so the read must render them as if they had been written.
    pub fn write_promptly(&self, work: impl FnOnce(&Writer) -> Result<()>) -> Result<()> {
        let db = self.app.trail.write(self.patience().min(PROMPTLY));
        match db.map_err(Into::into).and_then(|db| self.transact(db, work)) {
            Err(error) if error.code == Code::Unavailable => {
                tracing::debug!("lapses are left for the next call: {error}");
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Runs `work` on another home, such as a copy of this one.
    pub fn in_home<T>(&self, home: &Path, work: impl FnOnce(&Call) -> Result<T>) -> Result<T> {
        Wakeline::open(home, self.app.host.clone())?.unattended(self.progress, work)
    }

    /// Goes on with the trail that this call has itself put in place of the old one.
    pub fn follow_restore(&self) {
        self.head.take();
    }

    /// What a call has read holds only while the trail grows from there, which a restore ends.
    fn follow(&self, db: &Db) -> Result<()> {
        expect_current(db)?;
        let (seen, head) = (self.head.borrow().clone(), db.head());
        if seen.seq > 0 && seen != head && db.hash_of(seen.seq)? != Some(seen.hash) {
            return Err(Code::Conflict
                .because("a backup was restored while this ran")
                .hint("Run it again."));
        }
        self.head.replace(head);
        Ok(())
    }

    fn transact<T>(&self, db: Db, work: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        self.follow(&db)?;
        let writer = Writer::new(&db, self);
        CONCEPTS.iter().try_for_each(|concept| concept.lapse(&writer))?;
        let outcome = work(&writer)?;
        writer.finish()?;
        let head = db.head();
        db.commit()?;
        self.head.replace(head);
        Ok(outcome)
    }
}
