use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;
use wakeline_harness::{Harness, Launch, Plan, Result};

/// A temporary project folder.
pub struct Project(TempDir);

pub fn launch(program: &str) -> Launch {
    Launch { program: program.into(), home: None, peer: None }
}

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        for (name, text) in files {
            fs::create_dir_all(project.path(name).parent().unwrap()).unwrap();
            fs::write(project.path(name), text).unwrap();
        }
        project
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    pub fn plan(&self, harness: Harness) -> Plan {
        Plan::new(harness, [self.root()])
    }

    /// Connects with the note, and answers how many files changed.
    pub fn connect(&self, harness: Harness, launch: &Launch) -> Result<usize> {
        let mut plan = self.plan(harness);
        plan.connect(self.root(), launch)?;
        plan.add_note(self.root())?;
        plan.apply()?;
        Ok(plan.edits().count())
    }

    pub fn disconnect(&self, harness: Harness) {
        let mut plan = self.plan(harness);
        plan.disconnect(self.root()).unwrap();
        plan.apply().unwrap();
    }
}
