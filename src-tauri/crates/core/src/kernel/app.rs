//! A connection to a home, and the ways in which a door can call on it.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use wakeline_host::Host;
use wakeline_trail::Trail;

use super::home::open_trail;
use super::{
    AccessKey, Call, Caller, Code, Db, Error, Head, NotAuthority, Operation, Product, Progress,
    Reader, Receipt, Result, Shared, Time, Unfiltered, schemas,
};

/// How long a write waits for the lock, unless the caller says otherwise.
pub const PATIENCE: Duration = Duration::from_secs(15);

/// One connection to a home. Any number of processes and threads may each hold their own.
pub struct Wakeline {
    pub(super) product: &'static Product,
    home: PathBuf,
    host: Arc<dyn Host>,
    pub(crate) trail: Trail,
    pub(super) patience: Duration,
    shared: Option<Arc<Shared>>,
    /// Whether the trail is a copy in memory that has had its one call.
    pub(super) has_served: Cell<bool>,
    /// The key that its calls are made under, while it serves another machine.
    pub(super) key: RefCell<Option<AccessKey>>,
}

/// Differs from the last one of the same connection when any answer may have changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revision {
    by_others: i64,
    head: Head,
    findings: u64,
}

impl Product {
    /// Opens a home, creating it on first use. No wait for the lock or a source is longer than `patience`.
    pub fn open(
        &'static self,
        home: &Path,
        host: Arc<dyn Host>,
        patience: Duration,
    ) -> Result<Wakeline> {
        let home = std::path::absolute(home).map_err(Error::file(home))?;
        let trail = open_trail(&home, &*host, patience)?;
        Ok(Wakeline {
            product: self,
            home,
            host,
            trail,
            patience,
            shared: None,
            has_served: Cell::new(false),
            key: RefCell::default(),
        })
    }
}

impl Wakeline {
    /// For a process that calls [`Wakeline::tend`] in the background, on a connection with the same
    /// `shared`. Reads then use what that has found, and look at no source themselves.
    pub fn kept_current(self, shared: Arc<Shared>) -> Wakeline {
        Wakeline { shared: Some(shared), ..self }
    }

    pub(crate) fn open_another(&self, home: &Path) -> Result<Wakeline> {
        self.product.open(home, self.host.clone(), PATIENCE)
    }

    /// Another connection to the same home, for work on another thread.
    pub fn connect_again(&self) -> Result<Wakeline> {
        Ok(self.on_trail(open_trail(&self.home, &*self.host, self.patience)?))
    }

    pub(super) fn on_trail(&self, trail: Trail) -> Wakeline {
        Wakeline {
            product: self.product,
            home: self.home.clone(),
            host: self.host.clone(),
            trail,
            patience: self.patience,
            shared: self.shared.clone(),
            has_served: Cell::new(false),
            key: self.key.clone(),
        }
    }

    pub fn product(&self) -> &'static Product {
        self.product
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn host(&self) -> &Arc<dyn Host> {
        &self.host
    }

    pub(crate) fn shared(&self) -> Option<&Shared> {
        self.shared.as_deref()
    }

    pub fn now(&self) -> Time {
        self.host.now().into()
    }

    pub fn head(&self) -> Result<Head> {
        Ok(self.trail.read()?.head())
    }

    pub fn revision(&self) -> Result<Revision> {
        let findings = match self.shared() {
            Some(shared) => shared.changes(),
            None => 0,
        };
        let renewed = self.renewed()?;
        let app = renewed.as_ref().unwrap_or(self);
        Ok(Revision { by_others: app.trail.data_version()?, head: app.head()?, findings })
    }

    /// Runs an operation: admits the caller, refreshes what the answer rests on, and answers.
    pub fn run<O: Operation>(
        &self,
        caller: &Caller,
        request: O,
        progress: &Progress,
    ) -> Result<Receipt<O::Data>> {
        let stand_in = self.stand_in(progress)?;
        let app = stand_in.as_ref().unwrap_or(self);
        let call = if O::FOLLOWS_CONFIG {
            Call::begin(app, caller, progress)?
        } else {
            Call::begin_repair(app, caller, progress)?
        };
        call.admit::<O>()?;
        if let Some(refresh) = request.refresh(&call)? {
            call.refresh(&refresh)?;
        }
        let data = request.run(&call)?;
        Ok(Receipt {
            schema: schemas::receipt_name(O::NAME),
            not_authority: NotAuthority,
            ratified: if call.is_unratified.get() { Some(false) } else { None },
            masked: if call.has_masked.get() { Some(true) } else { None },
            as_of: call.moment_shown(),
            head: call.head(),
            data,
        })
    }

    /// Runs the operation of this name on a JSON request.
    pub fn dispatch(
        &self,
        caller: &Caller,
        name: &str,
        request: Value,
        progress: &Progress,
    ) -> Result<Receipt> {
        let Some(operation) = self.product.operations().find(|operation| operation.name == name)
        else {
            return Err(Code::NotFound.because(format!("no operation is named {name:?}")));
        };
        (operation.run)(self, caller, request, progress)
    }

    /// A call with no request and no receipt, for what a hook or a server does to keep its lease.
    pub(crate) fn call<T>(
        &self,
        caller: &Caller,
        work: impl FnOnce(&Call) -> Result<T>,
    ) -> Result<T> {
        let progress = Progress::default();
        let stand_in = self.stand_in(&progress)?;
        work(&Call::begin(stand_in.as_ref().unwrap_or(self), caller, &progress)?)
    }

    /// A guest's call of a sort that comes all the time, and concerns one run. It appends the lapses
    /// that the clock has brought, and leaves looking for any others to the next call that is not routine.
    pub(crate) fn routine_call<T>(&self, work: impl FnOnce(&Call) -> Result<T>) -> Result<T> {
        let progress = Progress::default();
        let stand_in = self.stand_in(&progress)?;
        work(&Call::begin_routine(stand_in.as_ref().unwrap_or(self), &progress)?)
    }

    /// A guest's read beside an operation, which leaves appending due lapses to that operation.
    pub(crate) fn peek<T>(&self, work: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        let renewed = self.renewed()?;
        Call::as_guest(renewed.as_ref().unwrap_or(self), &Progress::default()).read(work)
    }

    /// Reads the events of a copy as they are stored, whatever state its views are in.
    pub(crate) fn read_stored<T>(&self, work: impl FnOnce(&Unfiltered) -> Result<T>) -> Result<T> {
        work(&Unfiltered(Db::new(&self.trail.read()?, self.product)))
    }

    /// Runs Wakeline's own work, which is no operator's or peer's act. The home may be a damaged copy.
    pub(crate) fn unattended<T>(
        &self,
        progress: &Progress,
        work: impl FnOnce(&Call) -> Result<T>,
    ) -> Result<T> {
        work(&Call::begin_repair(self, &Caller::Guest, progress)?)
    }

    /// Takes the write lock and changes nothing, which fails as any write would.
    pub(crate) fn try_writing(&self) -> Result<()> {
        self.lock_trail(self.patience)?.execute("DELETE FROM state WHERE FALSE", [])?;
        Ok(())
    }

    /// Appends the lapses that are due, and returns when to look again. It waits for no source.
    pub fn lapse_due(&self) -> Result<Option<Time>> {
        self.call(&Caller::Guest, |call| {
            call.read(|reader| {
                let mut next = Vec::from_iter(reader.next_due()?);
                for concept in self.product.concepts {
                    next.extend(concept.next_poll(reader)?);
                }
                Ok(next.into_iter().min())
            })
        })
    }

    /// The background work of a long-running process, which may wait for Git. Returns when to call
    /// it again, if nothing else happens.
    pub fn tend(&self) -> Result<Option<Time>> {
        self.call(&Caller::Guest, |call| {
            let mut next = Vec::new();
            for concept in self.product.concepts {
                next.extend(concept.tend(call)?);
            }
            Ok(next.into_iter().min())
        })
    }
}

pub(super) fn random<const N: usize>(host: &dyn Host) -> [u8; N] {
    let mut bytes = [0; N];
    host.fill_random(&mut bytes);
    bytes
}
