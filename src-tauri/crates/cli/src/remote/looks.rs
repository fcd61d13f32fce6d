//! What a courier reads of one run on this machine, and what of that the server has already.

use std::path::Path;
use std::time::{Duration, Instant};

use wakeline_core::runs::agents::{Folder, News, RemoteRun, RunWatch, ring};
use wakeline_core::sources::claiming::SourceToWatch;
use wakeline_core::sources::credit::BranchesRead;
use wakeline_core::sources::session_logs::LogsRead;
use wakeline_core::sources::survey::{look_for_server, try_for_server};
use wakeline_core::{Result, Time};
use wakeline_harness::codex;
use wakeline_host::System;

use super::client::Client;
use super::outbox::Known;

/// After this long all is sent again though it is the same, so that no claim goes stale while it is read.
const REPEAT: Duration = Duration::from_secs(10 * 60);

/// Each step notes what it has sent only once the server has it, so a failure leaves it to be done again.
#[derive(Default)]
pub struct Looks {
    pub is_due: bool,
    watch: RunWatch,
    /// The hook after which its agent was last woken.
    rung_after: Option<Time>,
    logs: LogsRead,
    /// The base branch that the server's config names.
    base: Option<String>,
    branches: BranchesRead,
    tree: Option<String>,
    repeated_at: Option<Instant>,
}

impl Looks {
    /// A new hook overrules the signs that were seen before it.
    pub fn follow_hooks(&mut self, watch: RunWatch) {
        if watch.heard_at != self.watch.heard_at {
            self.watch = watch;
        }
    }

    pub fn read_signs(&mut self, client: &Client, known: &Known, sends_text: bool) -> Result<()> {
        let mut watch = self.watch.clone();
        if let Some(sign) = watch.look(&System, &known.run, known.log.as_deref()) {
            client.tell(&known.run, News::Sign(sign.for_server(sends_text)))?;
            self.is_due |= !watch.is_in_turn();
            self.watch = watch;
        }
        Ok(())
    }

    /// Wakes an idle Codex for a message. Claude Code has a hook of its own for that.
    pub fn answer_doorbell(&mut self, client: &Client, known: &Known) -> Result<()> {
        let (Some(_), Some(session)) = (&known.terminal, &known.run.session) else { return Ok(()) };
        if self.watch.is_in_turn() || self.rung_after == self.watch.heard_at {
            return Ok(());
        }
        if client.tell(&known.run, News::Doorbell)?.ring {
            self.rung_after = self.watch.heard_at;
            if let Err(cause) = codex::queue_prompt(known.run.process.pid, session, &ring()) {
                tracing::warn!("Codex was not woken: {cause}");
            }
        }
        Ok(())
    }

    /// The last look is sent even if nothing has changed, since it says where the run stopped.
    pub fn look(&mut self, client: &Client, known: &Known, is_last: bool) -> Result<()> {
        self.read_logs(client, known)?;
        let base = watch_sources(client, &known.run)?;
        if is_last || base != self.base || self.repeated_at.is_none_or(|at| at.elapsed() > REPEAT) {
            self.base = base;
            self.branches.forget_refs();
            self.tree = None;
            self.repeated_at = Some(Instant::now());
        }
        // Within a turn, a commit that has left its branch may be one whose rewrite no hook has told of yet.
        if is_last || !self.watch.is_in_turn() {
            self.read_branches(client, &known.run)?;
        }
        self.read_tree(client, &known.run)?;
        self.is_due = false;
        Ok(())
    }

    fn read_logs(&mut self, client: &Client, Known { run, log, .. }: &Known) -> Result<()> {
        let (Some(harness), Some(session)) = (run.harness, &run.session) else { return Ok(()) };
        let mut logs = self.logs.clone();
        for usage in logs.read_on(&System, harness.id(), session, log.as_deref()) {
            client.tell(run, News::Usage(usage))?;
        }
        self.logs = logs;
        Ok(())
    }

    fn read_branches(&mut self, client: &Client, run: &RemoteRun) -> Result<()> {
        let Some(Folder { root, clone: Some(clone), .. }) = &run.folder else {
            return Ok(());
        };
        let mut branches = self.branches.clone();
        let Some(tree) = branches.moved(root, clone) else { return Ok(()) };
        let wanted = client.tell(run, News::Clone(clone.clone()))?.wanted.unwrap_or_default();
        let Ok(reports) = branches.read_on(&tree, clone, &wanted) else { return Ok(()) };
        for seen in reports {
            client.tell(run, News::Commits(Box::new(seen)))?;
        }
        self.branches = branches;
        Ok(())
    }

    fn read_tree(&mut self, client: &Client, run: &RemoteRun) -> Result<()> {
        if let Some(folder) = run.folder.as_ref().filter(|folder| folder.clone.is_some())
            && let Ok(Some(news)) =
                look_for_server(Path::new(&folder.root), self.base.clone(), self.tree.as_deref())
        {
            let report = news.report.map(Box::new);
            let untried = client.tell(run, News::Tree(report.clone()))?.untried;
            if let Some(report) = report
                && !untried.is_empty()
            {
                let trials = try_for_server(&report, &untried);
                client.tell(run, News::Tried(report, trials))?;
            }
            self.tree = Some(news.seen);
        }
        Ok(())
    }
}

/// Reads the sources of the peer's own claims. Returns the base branch that the server named with them.
fn watch_sources(client: &Client, run: &RemoteRun) -> Result<Option<String>> {
    let answer = client.tell(run, News::Sources(Vec::new()))?;
    let mut sources = answer.sources;
    if !sources.is_empty() {
        SourceToWatch::look_at_all(&mut sources);
        client.tell(run, News::Sources(sources))?;
    }
    Ok(answer.base)
}
