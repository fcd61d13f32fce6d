use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;
use wakeline_harness::{Files, Harness, Installed, Launch, Layouts, Plan, Result};

/// A temporary project folder.
pub struct Project {
    folder: TempDir,
    layouts: RefCell<Layouts>,
}

pub fn launch(program: &str) -> Launch {
    Launch { program: program.into(), ..Launch::default() }
}

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self { folder: TempDir::new().unwrap(), layouts: RefCell::default() };
        for (name, text) in files {
            fs::create_dir_all(project.path(name).parent().unwrap()).unwrap();
            fs::write(project.path(name), text).unwrap();
        }
        project
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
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

    pub fn files(&self, harness: Harness) -> Files {
        Files::shared(harness, self.root())
    }

    pub fn installed(&self, harness: Harness) -> Installed {
        Installed::read(&self.files(harness)).unwrap()
    }

    pub fn plan(&self) -> Plan {
        Plan::new(self.layouts.borrow().clone())
    }

    /// Answers how many files changed.
    pub fn apply(&self, plan: &Plan) -> Result<usize> {
        plan.apply()?;
        self.layouts.replace(plan.layouts().clone());
        Ok(plan.edits().count())
    }

    /// Connects with the note.
    pub fn connect(&self, harness: Harness, launch: &Launch) -> Result<usize> {
        let mut plan = self.plan();
        plan.connect(&self.files(harness), launch)?;
        plan.add_note(harness, self.root())?;
        self.apply(&plan)
    }

    pub fn disconnect(&self, harness: Harness) {
        let mut plan = self.plan();
        let files = self.files(harness);
        for file in &files.list {
            plan.disconnect(&files, file, None).unwrap();
        }
        plan.remove_note(harness, self.root(), None).unwrap();
        self.apply(&plan).unwrap();
    }
}
