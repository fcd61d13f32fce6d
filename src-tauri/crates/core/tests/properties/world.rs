//! A real home on a machine whose clock and processes the test controls.

use std::collections::HashMap;
use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use wakeline_core::{Caller, Code, Progress, Time, Wakeline};
use wakeline_host::{Host, Process, System};

pub const PEERS: [&str; 3] = ["heron", "quill", "tern"];

pub struct Machine {
    pub millis: AtomicI64,
    /// How often each process id has been reused.
    pub reuses: Mutex<HashMap<u32, u32>>,
}

impl Host for Machine {
    fn now(&self) -> jiff::Timestamp {
        jiff::Timestamp::from_millisecond(self.millis.load(Relaxed)).unwrap()
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        System.fill_random(bytes);
    }

    fn process(&self, pid: u32) -> Option<Process> {
        let started = self.reuses.lock().unwrap().get(&pid).unwrap_or(&0).to_string();
        Some(Process { pid, started, parent: 0, name: "agent".into() })
    }

    fn login_name(&self) -> String {
        "operator".into()
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }
}

pub struct World {
    pub machine: Arc<Machine>,
    /// They take turns, so that nothing can live in one connection's memory.
    connections: [Wakeline; 2],
    turn: AtomicUsize,
    _home: tempfile::TempDir,
}

impl World {
    pub fn new() -> World {
        let home = tempfile::tempdir().unwrap();
        let machine =
            Arc::new(Machine { millis: 1_770_000_000_000.into(), reuses: Mutex::default() });
        let connections = [(); 2].map(|()| Wakeline::open(home.path(), machine.clone()).unwrap());
        let world = World { machine, connections, turn: 0.into(), _home: home };
        for handle in PEERS {
            world.run(None, "peer.add", json!({"handle": handle})).unwrap();
        }
        world
    }

    pub fn now(&self) -> Time {
        self.machine.now().into()
    }

    pub fn advance(&self, millis: i64) {
        self.machine.millis.fetch_add(millis, Relaxed);
    }

    pub fn app(&self) -> &Wakeline {
        &self.connections[self.turn.fetch_add(1, Relaxed) % 2]
    }

    pub fn run(&self, token: Option<&str>, operation: &str, request: Value) -> Result<Value, Code> {
        let caller = Caller::Operator.or_token(token.map(str::to_owned));
        match self.app().dispatch(&caller, operation, request, &Progress::default()) {
            Ok(receipt) => Ok(receipt.data),
            Err(error) => {
                assert!(
                    !matches!(error.code, Code::Unavailable | Code::Invalid),
                    "{operation}: {error}"
                );
                Err(error.code)
            }
        }
    }
}
