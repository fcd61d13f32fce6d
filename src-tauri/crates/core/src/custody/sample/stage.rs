//! A home whose clock can be set back, so that a story has a past.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};
use wakeline_harness::{Harness, Payload, Said};
use wakeline_host::SetBack;

use super::project::WorkTree;
use crate::kernel::{Caller, Code, Error, PATIENCE, Progress, Result, Time, Wakeline, Writer};
use crate::record::usage::{self, Count, Owner, Setup};
use crate::runs::agents::{Arrival, Hook};
use crate::team::{leases, peers};

/// In minutes, as [`Stage::ago`] takes them.
pub const HOUR: i64 = 60;
pub const DAY: i64 = 24 * HOUR;

/// One of its processes may hold many conversations, as this one does, and they may use any model.
const HARNESS: Harness = Harness::OpenCode;

fn session_of(peer: &str) -> String {
    format!("made-up-{peer}")
}

pub struct Stage {
    app: Wakeline,
    clock: Arc<SetBack>,
}

/// The operator, or a peer that is awake.
pub struct Actor<'s> {
    app: &'s Wakeline,
    caller: Caller,
    /// Where it works.
    dir: PathBuf,
    /// The id of its conversation.
    session: String,
}

impl Stage {
    pub fn new(home: &Path, real: &Wakeline) -> Result<Stage> {
        let clock = SetBack::new(real.host().clone());
        Ok(Stage { app: real.product().open(home, clock.clone(), PATIENCE)?, clock })
    }

    pub fn home(&self) -> &Path {
        self.app.home()
    }

    /// The story's time.
    pub fn now(&self) -> Time {
        self.app.now()
    }

    /// The real time.
    pub fn today(&self) -> Time {
        self.clock.real.now().into()
    }

    /// What follows happens this many minutes ago.
    pub fn ago(&self, minutes: i64) -> &Stage {
        self.clock.by(minutes * 60_000);
        self
    }

    pub fn operator(&self) -> Actor<'_> {
        Actor {
            app: &self.app,
            caller: Caller::Operator,
            dir: self.home().into(),
            session: String::new(),
        }
    }

    pub fn wake(&self, peer: &str, model: &str, ttl: &str) -> Result<Actor<'_>> {
        self.boot(json!({"peer": peer, "model": model, "ttl": ttl}))
    }

    pub fn wake_in(
        &self,
        tree: &WorkTree,
        peer: &str,
        model: &str,
        ttl: &str,
    ) -> Result<Actor<'_>> {
        self.boot(json!({"peer": peer, "model": model, "ttl": ttl, "worktree": tree.path}))
    }

    /// Wakes a peer, which boots from its self-view.
    fn boot(&self, wake: Value) -> Result<Actor<'_>> {
        let granted = self.operator().run("wake", wake.clone())?;
        let actor = Actor {
            app: &self.app,
            caller: Caller::Token(granted["token"].as_str().unwrap_or_default().into()),
            dir: wake["worktree"].as_str().map_or(self.home(), Path::new).into(),
            session: session_of(wake["peer"].as_str().unwrap_or_default()),
        };
        actor.run("self", json!({}))?;
        Ok(actor)
    }

    /// A claim's source is read again only when someone looks.
    pub fn look(&self) -> Result<()> {
        self.operator().run("claim.list", json!({}))?;
        Ok(())
    }

    /// Records the tokens of so many responses, as reading the agent's log would.
    pub fn spend(&self, peer: &str, model: &str, branch: &str, responses: i64) -> Result<()> {
        let count = Count {
            at: self.now(),
            prompt: 40_000,
            input: 900 * responses,
            cache_read: 38_000 * responses,
            cache_write: 0,
            cache_write_hour: 0,
            output: 700 * responses,
            fast: false,
        };
        let counts = BTreeMap::from([(format!("{peer} {}", count.at), count)]);
        let record = |writer: &Writer| {
            let id = peers::resolve(writer, peer)?;
            let repository = leases::latest_wake(writer, &id)?.and_then(|wake| wake.repository);
            let setup = Setup {
                owner: &Owner { peer: id, repository },
                harness: HARNESS.id(),
                session: &session_of(peer),
                model: Some(model.to_owned()),
                branch: Some(branch.to_owned()),
            };
            usage::record(writer, &setup, counts)
        };
        self.app.call(&Caller::Guest, |call| call.write(record))?;
        Ok(())
    }

    /// Writes a file in the sample's home, for an import or as a claim's source.
    pub fn file(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.app.home().join(name);
        std::fs::write(&path, text).map_err(Error::file(&path))?;
        Ok(path)
    }
}

impl Actor<'_> {
    pub fn run(&self, operation: &str, request: Value) -> Result<Value> {
        Ok(self.app.dispatch(&self.caller, operation, request, &Progress::default())?.data)
    }

    /// Returns the record's seq.
    pub fn record(&self, kind: &str, direction: &str, text: &str) -> Result<Value> {
        let request = json!({"kind": kind, "directions": [direction], "text": text});
        let mut receipt = self.run("record", request)?;
        Ok(receipt["seq"].take())
    }

    pub fn claim(
        &self,
        class: &str,
        source: Option<String>,
        ttl: &str,
        text: &str,
        next: &str,
    ) -> Result<Value> {
        self.run(
            "claim.add",
            json!({"class": class, "source": source, "ttl": ttl, "text": text, "next": next}),
        )
    }

    /// Fires a hook as its harness would, which tells whether it is working or waiting.
    pub fn hook(&self, event: &str, said: Said) -> Result<()> {
        let process = self.app.host().process(std::process::id());
        let Some(process) = process else {
            return Err(Code::Unavailable.because("this process cannot be seen"));
        };
        let mut arrival = Arrival::new(process.into(), self.dir.clone());
        if let Caller::Token(token) = &self.caller {
            arrival.token = Some(token.clone());
        }
        let input = json!({"hook_event_name": event, "session_id": self.session}).to_string();
        let mut payload = Payload::read(HARNESS, input.as_bytes())
            .map_err(|cause| Code::Invalid.because(cause.to_string()))?;
        payload.said = said;
        let hook = Hook::of(&payload, arrival, self.app.now());
        hook.save_commits(&payload, self.app.home(), Some(self.app));
        hook.hear(self.app)?;
        Ok(())
    }

    pub fn sleep(self) -> Result<()> {
        self.run("sleep", json!({}))?;
        Ok(())
    }
}
