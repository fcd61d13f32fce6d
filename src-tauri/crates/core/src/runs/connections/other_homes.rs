//! The other homes that a harness's personal settings serve.
//!
//! A folder reports to one home, so connecting it takes it from the others. And all of them share the
//! settings files, whose layouts must be with whichever home is the last to leave.

use std::path::{Path, PathBuf};

use wakeline_git::Repository;
use wakeline_harness::{Files, Harness, Plan};

use super::registry::{Marker, Reach, Registry};
use super::{is_same_path, listed_homes};
use crate::kernel::prelude::*;

pub struct OtherHomes {
    harness: Harness,
    list: Vec<OtherHome>,
}

struct OtherHome {
    path: PathBuf,
    registry: Registry,
    is_changed: bool,
}

/// A connection that another home had.
pub struct Released {
    pub home: PathBuf,
    pub marker: Option<Marker>,
}

impl OtherHomes {
    /// One whose registry cannot be read is left alone.
    pub fn read(harness: Harness, own: &Path) -> OtherHomes {
        let mut list = Vec::new();
        for path in listed_homes(harness) {
            if !is_same_path(&path, own)
                && let Ok(registry) = Registry::read(&path)
            {
                list.push(OtherHome { path, registry, is_changed: false });
            }
        }
        OtherHomes { harness, list }
    }

    /// Whether a home needs the settings, once this change is made. One that cannot be read may.
    pub fn is_in_use(&self, home: &Path) -> bool {
        match self.list.iter().find(|other| other.path == home) {
            Some(other) => other.registry.has(self.harness),
            None => !Registry::read(home).is_ok_and(|registry| !registry.has(self.harness)),
        }
    }

    /// Takes the repository at `root`, or that work tree alone, from the homes that have it.
    pub fn release(
        &mut self,
        root: &Path,
        repository: Option<&Repository>,
        reach: Reach,
    ) -> Vec<Released> {
        let mut released = Vec::new();
        for other in &mut self.list {
            let before = other.registry.connections.len();
            let marker = other.registry.remove(self.harness, root, repository, reach);
            if other.registry.connections.len() < before {
                other.is_changed = true;
                released.push(Released { home: other.path.clone(), marker });
            }
        }
        released
    }

    /// Moves the settings' layouts from the homes that no longer need the settings to one that does.
    pub fn pass_on_layouts(&mut self, own: &mut Registry) {
        let files = Files::personal(self.harness);
        if own.has(self.harness) {
            for other in self.list.iter_mut().filter(|other| !other.registry.has(self.harness)) {
                let layouts = files.take_layouts(&mut other.registry.layouts);
                other.is_changed |= !layouts.is_empty();
                own.layouts.extend(layouts);
            }
        } else if let Some(heir) = self.list.iter_mut().find(|it| it.registry.has(self.harness)) {
            let layouts = files.take_layouts(&mut own.layouts);
            heir.is_changed |= !layouts.is_empty();
            heir.registry.layouts.extend(layouts);
        }
    }

    pub fn write(&self, plan: &mut Plan) -> Result<()> {
        for other in self.list.iter().filter(|other| other.is_changed) {
            plan.write(&other.path, &Registry::path(&other.path), other.registry.text()?)?;
        }
        Ok(())
    }
}
