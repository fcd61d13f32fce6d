//! A home whose clock can be set back, so that a story has a past.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};
use wakeline_host::{Host, SetBack};

use crate::kernel::{Caller, Error, Progress, Result, Time, Wakeline};

pub struct Stage {
    app: Wakeline,
    clock: Arc<SetBack>,
}

/// The operator, or a peer that is awake.
pub struct Actor<'s> {
    app: &'s Wakeline,
    caller: Caller,
}

impl Stage {
    pub fn new(home: &Path, real: Arc<dyn Host>) -> Result<Stage> {
        let clock = SetBack::new(real);
        Ok(Stage { app: Wakeline::open(home, clock.clone())?, clock })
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
        Actor { app: &self.app, caller: Caller::default() }
    }

    /// Wakes a peer, which boots from its self-view.
    pub fn wake(&self, peer: &str, model: &str, ttl: &str) -> Result<Actor<'_>> {
        let granted =
            self.operator().run("wake", json!({"peer": peer, "model": model, "ttl": ttl}))?;
        let actor = Actor {
            app: &self.app,
            caller: Caller::with_token(granted["token"].as_str().unwrap_or_default()),
        };
        actor.run("self", json!({}))?;
        Ok(actor)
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
        Ok(self.run("record", json!({"kind": kind, "directions": [direction], "text": text}))?["seq"].take())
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

    pub fn sleep(self) -> Result<()> {
        self.run("sleep", json!({})).map(drop)
    }
}
