use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use wakeline_host::Host;
use wakeline_trail::Trail;

use super::home::open_trail;
use super::{
    CONCEPTS, Call, Caller, Code, Error, Head, NotAuthority, Operation, Progress, Reader, Receipt,
    Result, Time, known_operations, schemas,
};

/// How long a write waits for the lock, unless the caller says otherwise.
pub(super) const PATIENCE: Duration = Duration::from_secs(15);

/// One connection to a home. Any number of processes and threads may each hold their own.
pub struct Wakeline {
    pub(crate) home: PathBuf,
    pub(crate) host: Arc<dyn Host>,
    pub(crate) trail: Trail,
    pub(super) patience: Duration,
}

/// Differs from the last one of the same connection when anything in the trail has changed, runtime state included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revision {
    by_others: i64,
    head: Head,
}

impl Wakeline {
    /// Opens a home, creating it on first use.
    pub fn open(home: &Path, host: Arc<dyn Host>) -> Result<Wakeline> {
        Wakeline::open_within(home, host, PATIENCE)
    }

    /// For a door that must not hold anyone up: no wait for the lock or a source is longer than `patience`.
    pub fn open_within(home: &Path, host: Arc<dyn Host>, patience: Duration) -> Result<Wakeline> {
        let home = std::path::absolute(home).map_err(Error::file(home))?;
        let trail = open_trail(&home, &*host, patience)?;
        Ok(Wakeline { home, host, trail, patience })
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn host(&self) -> &Arc<dyn Host> {
        &self.host
    }

    pub fn now(&self) -> Time {
        self.host.now().into()
    }

    pub fn head(&self) -> Result<Head> {
        Ok(self.trail.read()?.head())
    }

    pub fn revision(&self) -> Result<Revision> {
        Ok(Revision { by_others: self.trail.data_version()?, head: self.head()? })
    }

    pub fn run<O: Operation>(
        &self,
        caller: &Caller,
        request: O,
        progress: &Progress,
    ) -> Result<Receipt<O::Data>> {
        let begin = if O::FOLLOWS_CONFIG { Call::begin } else { Call::begin_repair };
        let call = begin(self, caller, progress)?;
        call.admit::<O>()?;
        let data = request.run(&call)?;
        let ratified = call.unratified.get().then_some(false);
        let (as_of, head) = call.finish();
        Ok(Receipt {
            schema: schemas::receipt_name(O::NAME),
            not_authority: NotAuthority,
            ratified,
            as_of,
            head,
            data,
        })
    }

    /// A call with no request and no receipt, for what a hook or a server does to keep its lease.
    pub(crate) fn call<T>(
        &self,
        caller: &Caller,
        work: impl FnOnce(&Call) -> Result<T>,
    ) -> Result<T> {
        work(&Call::begin(self, caller, &Progress::default())?)
    }

    /// A read beside an operation, which leaves appending due lapses to that operation.
    pub(crate) fn glance<T>(&self, work: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        Call::as_guest(self, &Progress::default()).read(work)
    }

    /// Runs the operation of this name on a JSON request.
    pub fn dispatch(
        &self,
        caller: &Caller,
        name: &str,
        request: Value,
        progress: &Progress,
    ) -> Result<Receipt> {
        let operation = known_operations().find(|operation| operation.name == name);
        let operation = operation
            .ok_or_else(|| Code::NotFound.because(format!("no operation is named {name:?}")))?;
        (operation.run)(self, caller, request, progress)
    }

    /// Runs Wakeline's own work, which is no operator's or peer's act. The home may be a damaged copy.
    pub(crate) fn unattended<T>(
        &self,
        progress: &Progress,
        work: impl FnOnce(&Call) -> Result<T>,
    ) -> Result<T> {
        work(&Call::begin_repair(self, &Caller { guest: true, ..Caller::default() }, progress)?)
    }

    /// The timer's work in a long-running process. Returns when to call it again, if nothing else happens.
    pub fn tend(&self) -> Result<Option<Time>> {
        let progress = Progress::default();
        let call = Call::begin(self, &Caller::default(), &progress)?;
        let mut next = Vec::new();
        for concept in CONCEPTS {
            next.extend(concept.tend(&call)?);
        }
        next.extend(call.read(|reader| reader.next_due())?);
        Ok(next.into_iter().min())
    }
}

pub(super) fn random<const N: usize>(host: &dyn Host) -> [u8; N] {
    let mut bytes = [0; N];
    host.fill_random(&mut bytes);
    bytes
}
