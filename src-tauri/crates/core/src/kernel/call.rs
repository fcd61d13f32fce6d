//! One run of an operation: who asked, and the transactions that it opens.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use wakeline_host::InTransaction;
use wakeline_trail::Db as Transaction;

use super::memo::Memo;
use super::{
    Access, AccessKey, Caller, Code, Config, Error, Head, Identity, KeyScope, Operation, PeerId,
    Progress, Reader, Refresh, Result, Setting, Time, Unfiltered, Wakeline, Writer, app,
};

/// How long a read waits for the lock to append a lapse, before it renders the lapse unwritten.
const PROMPTLY: Duration = Duration::from_millis(200);

/// One run of an operation: who asked, and the way to the trail.
pub struct Call<'a> {
    pub app: &'a Wakeline,
    pub progress: &'a Progress,
    identity: Identity,
    key: Option<AccessKey>,
    pub(super) is_routine: bool,
    /// Whether the peer's lease is live, which reading its private bodies takes.
    pub(super) is_live: Cell<bool>,
    /// Whether a pack that is not ratified is in effect, which the receipt then says.
    pub(super) is_unratified: Cell<bool>,
    /// Whether a committed write stored masked text, which the receipt then says.
    pub(super) has_masked: Cell<bool>,
    /// The last stored event that this call has seen.
    head: RefCell<Head>,
    as_of: Cell<Option<Time>>,
    /// Read before the first transaction. A fault in it fails only what asks for a setting.
    config: Result<Rc<Config>>,
    memo: Memo,
}

impl<'a> Call<'a> {
    pub(super) fn as_guest(app: &'a Wakeline, progress: &'a Progress) -> Call<'a> {
        Call {
            app,
            progress,
            identity: Identity::Guest,
            key: app.key.borrow().clone(),
            is_routine: false,
            is_live: Cell::new(false),
            is_unratified: Cell::new(false),
            has_masked: Cell::new(false),
            head: RefCell::default(),
            as_of: Cell::default(),
            config: Config::load(app.home()).map(Rc::new),
            memo: Memo::default(),
        }
    }

    /// Identifies the caller, and appends the lapses that are due.
    pub(super) fn begin(
        app: &'a Wakeline,
        caller: &Caller,
        progress: &'a Progress,
    ) -> Result<Call<'a>> {
        Call::as_guest(app, progress).begin_with(caller, Err)
    }

    pub(super) fn begin_routine(app: &'a Wakeline, progress: &'a Progress) -> Result<Call<'a>> {
        Call { is_routine: true, ..Call::as_guest(app, progress) }.begin_with(&Caller::Guest, Err)
    }

    /// Like [`Call::begin`], but damaged views do not stop the operations that are their cure.
    pub(super) fn begin_repair(
        app: &'a Wakeline,
        caller: &Caller,
        progress: &'a Progress,
    ) -> Result<Call<'a>> {
        Call::as_guest(app, progress).begin_with(caller, |error| {
            tracing::warn!("lapses cannot be looked for: {error}");
            Ok(())
        })
    }

    fn begin_with(
        mut self,
        caller: &Caller,
        on_failed_lapses: fn(Error) -> Result<()>,
    ) -> Result<Call<'a>> {
        let snapshot = self.upgraded_snapshot()?;
        let in_transaction = InTransaction::begin();
        let reader = Reader::new(&snapshot, &self);
        let is_due = match reader.next_due() {
            Ok(due) => due.is_some_and(|due| due <= self.app.now()),
            Err(error) => {
                on_failed_lapses(error)?;
                false
            }
        };
        let admission = self.app.product.gatekeeper.admit(&reader, caller)?;
        self.head.replace(snapshot.head());
        drop(snapshot);
        drop(in_transaction);

        if is_due && let Err(error) = self.append_lapses() {
            on_failed_lapses(error)?;
        }
        self.identity = admission.identity;
        self.is_live.set(admission.is_live);
        self.is_unratified.set(admission.is_unratified);
        Ok(self)
    }

    fn append_lapses(&self) -> Result<()> {
        for concept in self.app.product.concepts {
            concept.before_lapses(self)?;
        }
        // Every write begins with the lapses.
        self.write_beside_read(|_| Ok(()))?;
        Ok(())
    }

    /// Refuses a caller whom the operation is not for.
    pub(super) fn admit<O: Operation>(&self) -> Result<()> {
        let denied = |who: &str| {
            Code::Denied.because(format!("`{}` is for {who}", O::NAME.replace('.', " ")))
        };
        let has_agents_key = self.key().is_some_and(|key| key.scope == KeyScope::Agent);
        match (O::ACCESS, &self.identity) {
            (_, Identity::Guest) if has_agents_key && O::FOR_AGENTS_KEY => Ok(()),
            (Access::Peer, Identity::Operator) => Err(denied("a peer that is running").hint(
                "Pass the token of `wakeline wake` or `persona wake`, as --token or WAKELINE_TOKEN.",
            )),
            (Access::Operator, Identity::Peer { .. } | Identity::Guest) => {
                Err(denied("the operator").hint("Run it without a token, outside any agent's run or sandbox."))
            }
            (Access::Peer | Access::Member, Identity::Guest) => {
                Err(denied("a run that holds its peer's lease").hint("This run can only read."))
            }
            (_, Identity::Operator) if O::FOLLOWS_CONFIG => {
                self.catch_up();
                self.follow_config()
            }
            _ => Ok(()),
        }
    }

    /// The operator asked for something else, which a failure here must not stop.
    fn catch_up(&self) {
        if self.app.shared().is_some() {
            return;
        }
        for concept in self.app.product.concepts {
            if let Err(error) = concept.catch_up(self) {
                tracing::warn!("the home could not be brought up to date: {error}");
            }
        }
    }

    fn follow_config(&self) -> Result<()> {
        for concept in self.app.product.concepts {
            match concept.follow_config(self) {
                // The record can still be read, under the config that was last journaled.
                Err(error) if error.is_unwritable() => {
                    tracing::warn!("a change of the config is not yet in effect: {error}");
                }
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// Has each concept look at its sources, unless a background thread keeps the home current.
    pub fn refresh(&self, refresh: &Refresh) -> Result<()> {
        let is_past = refresh.as_of.is_some_and(|moment| moment < self.app.now());
        if is_past || self.app.shared().is_some() {
            return Ok(());
        }
        for concept in self.app.product.concepts {
            concept.refresh(self, refresh.peer.as_ref())?;
        }
        Ok(())
    }

    pub(super) fn moment_shown(&self) -> Time {
        self.as_of.get().unwrap_or_else(|| self.app.now())
    }

    pub(super) fn head(&self) -> Head {
        self.head.borrow().clone()
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// The key of a call that a server makes for another machine.
    pub fn key(&self) -> Option<&AccessKey> {
        self.key.as_ref()
    }

    /// The calling peer, if a peer is calling.
    pub fn peer(&self) -> Option<&PeerId> {
        match &self.identity {
            Identity::Peer { peer, .. } => Some(peer),
            _ => None,
        }
    }

    /// The calling peer and its fence, in an operation for peers.
    pub fn holder(&self) -> Result<(&PeerId, i64)> {
        match &self.identity {
            Identity::Peer { peer, fence } => Ok((peer, *fence)),
            _ => Err(Code::Denied.because("this needs the token of a peer that is running")),
        }
    }

    /// Makes the receipt say that a pack which is not ratified is in effect.
    pub fn mark_unratified(&self) {
        self.is_unratified.set(true);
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
        self.config.clone()
    }

    pub fn setting<S: Setting>(&self) -> Result<S> {
        self.config()?.get()
    }

    /// The longest that this call may wait for the lock or a source.
    pub fn patience(&self) -> Duration {
        self.app.patience
    }

    /// The random part of a new id or token.
    pub fn random_hex<const BYTES: usize>(&self) -> String {
        hex::encode(app::random::<BYTES>(self.app.host().as_ref()))
    }

    /// Reads one consistent snapshot of the present.
    pub fn read<T>(&self, work: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        let _in_transaction = InTransaction::begin();
        let snapshot = self.app.trail.read()?;
        self.expect_same_trail(&snapshot)?;
        work(&Reader::new(&snapshot, self))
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

    /// Like [`Call::read`], for Wakeline's own work on events that the caller may not read.
    pub fn read_unfiltered<T>(
        &self,
        work: impl FnOnce(&Reader, &Unfiltered) -> Result<T>,
    ) -> Result<T> {
        self.read(|reader| work(reader, &Unfiltered(**reader)))
    }

    /// One durable transaction: appends due lapses, checks a peer's fence, then does `work`.
    pub fn write<T>(&self, work: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        self.write_unfenced(|writer| {
            if let Identity::Peer { peer, fence } = &self.identity {
                self.app.product.gatekeeper.check_fence(writer, peer, *fence)?;
                self.is_live.set(true);
            }
            work(writer)
        })
    }

    /// Records what has already happened outside the trail, even if the caller has lost its lease since.
    pub fn write_unfenced<T>(&self, work: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        self.transact(self.patience(), work)
    }

    /// Appends Wakeline's own observations during a read. `None` means that nothing was stored, so
    /// the read must render them as if they had been, and cite none of them.
    ///
    /// A busy trail is left to the next call. A disk that takes no write is reported, and the record
    /// can still be read. Any other failure fails the read.
    pub fn write_beside_read<T>(
        &self,
        work: impl FnOnce(&Writer) -> Result<T>,
    ) -> Result<Option<T>> {
        match self.transact(self.patience().min(PROMPTLY), work) {
            Ok(outcome) => Ok(Some(outcome)),
            Err(error) if error.is_busy() => {
                tracing::debug!("a write is left for the next call: {error}");
                Ok(None)
            }
            Err(error) if error.is_unwritable() => {
                tracing::warn!("what this read found could not be stored: {error}");
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Does `work` and takes it back, to learn whether it would be refused before doing something
    /// outside the trail that cannot be taken back.
    pub fn rehearse<T>(&self, work: impl FnOnce(&Writer) -> Result<T>) -> Result<()> {
        let _in_transaction = InTransaction::begin();
        let transaction = self.app.lock_trail(self.patience())?;
        self.expect_same_trail(&transaction)?;
        work(&Writer::new(&transaction, self))?;
        Ok(())
    }

    /// Runs `work` on another home, such as a copy of this one.
    pub fn in_home<T>(&self, home: &Path, work: impl FnOnce(&Call) -> Result<T>) -> Result<T> {
        self.app.open_another(home)?.unattended(self.progress, work)
    }

    /// Goes on with the trail that this call has itself put in place of the old one.
    pub fn follow_restore(&self) {
        self.head.take();
    }

    /// What a call has read holds only while the trail grows from there, which a restore ends.
    fn expect_same_trail(&self, db: &Transaction) -> Result<()> {
        self.expect_current_views(db)?;
        let seen = self.head();
        let head = db.head();
        if seen.seq > 0 && seen != head && db.hash_of(seen.seq)? != Some(seen.hash) {
            return Err(Code::Conflict
                .because("a backup was restored while this ran")
                .hint("Run it again."));
        }
        self.head.replace(head);
        Ok(())
    }

    fn transact<T>(
        &self,
        patience: Duration,
        work: impl FnOnce(&Writer) -> Result<T>,
    ) -> Result<T> {
        let _in_transaction = InTransaction::begin();
        let transaction = self.app.lock_trail(patience)?;
        if self.progress.is_withdrawn() {
            return Err(Code::Cancelled.because("cancelled"));
        }
        self.expect_same_trail(&transaction)?;
        let writer = Writer::new(&transaction, self);
        for concept in self.app.product.concepts {
            concept.lapse(&writer)?;
        }
        // A lapse is not the act of whichever key came next.
        writer.names_key.set(true);
        let outcome = work(&writer)?;
        writer.finish()?;
        let has_masked = writer.has_masked.get();
        drop(writer);
        let head = transaction.head();
        transaction.commit()?;
        // Only now, so that no receipt cites an event that was not stored.
        self.head.replace(head);
        if has_masked {
            self.has_masked.set(true);
        }
        Ok(outcome)
    }
}
