//! What all requests share: the home, kept current, and what the server remembers of its visitors.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::available_parallelism;

use tokio::sync::Semaphore;
use wakeline_core::kernel::Fault;
use wakeline_core::views::history::Status;
use wakeline_core::{Caller, Progress, Result, Wakeline};
use wakeline_live::{Keeper, Team};

use crate::address::Address;
use crate::api::Render;
use crate::attempts::FailedAttempts;
use crate::changes::Changes;
use crate::permissions::Permissions;
use crate::reporter::Reporter;
use crate::sessions::Sessions;

pub struct Served {
    pub address: Address,
    pub render: Render,
    pub changes: Arc<Changes>,
    pub sessions: Sessions,
    pub attempts: FailedAttempts,
    pub permissions: Permissions,
    pub reporter: Reporter,
    /// Operations wait here, so that however many cockpits read, a report finds a thread and a core.
    pub operating: Semaphore,
    team: Arc<Team>,
    _keeper: Keeper,
}

impl Served {
    pub fn open(home: PathBuf, address: Address, render: Render) -> Result<Served> {
        let team = Arc::new(Team::new(home));
        // Creates the home or brings it up to date, so that no request has to wait for that.
        team.with(|app| app.run(&Caller::Guest, Status {}, &Progress::default()))?;
        let changes = Arc::new(Changes::new(team.clone()));
        let announced = changes.clone();
        let keeper = Keeper::start(team.clone(), Arc::new(move || announced.announce()))?;
        Ok(Served {
            address,
            render,
            changes,
            sessions: Sessions::default(),
            attempts: FailedAttempts::default(),
            permissions: Permissions::default(),
            reporter: Reporter::start(team.clone()),
            operating: Semaphore::new(available_parallelism().map_or(1, usize::from).clamp(2, 6)),
            team,
            _keeper: keeper,
        })
    }

    /// Lends `work` a connection, off the threads that speak HTTP.
    pub async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Wakeline) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let team = self.team.clone();
        let finished = tokio::task::spawn_blocking(move || team.with(work)).await;
        finished.map_err(|_| Fault::Rejected.because("the server failed at this request"))?
    }

    pub async fn is_in_use(&self, key: &str) -> Result<bool> {
        let in_use = self.with(|app| app.keys_in_use()).await?;
        Ok(in_use.iter().any(|id| id == key))
    }
}
