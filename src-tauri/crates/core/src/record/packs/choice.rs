//! Which pack is meant, and whether a wake may use it.

use std::path::{Path, PathBuf};

use wakeline_host::real_path;
use wakeline_packs::{DEFAULT_PACK, Entry, Mode, Origin, Pack, Seal, Shelf};

use super::journal;
use crate::kernel::prelude::*;

#[derive(Deserialize)]
#[serde(default)]
pub(super) struct PackSettings {
    pub default: String,
    /// Lets a wake use a pack that is not ratified.
    pub development: bool,
}

impl Default for PackSettings {
    fn default() -> PackSettings {
        PackSettings { default: DEFAULT_PACK.into(), development: false }
    }
}

impl Setting for PackSettings {
    const KEY: &str = "packs";
}

#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct PackFolder {
    /// Look for packs in this folder, before the home's and the built-in ones
    #[arg(long, value_name = "DIR")]
    pub packs: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct PackChoice {
    /// Score this run's work by this identity pack, not by the config's default
    #[arg(long, value_name = "PACK")]
    pub identity: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub folder: PackFolder,
}

pub(super) fn home_folder(home: &Path) -> PathBuf {
    home.join("packs")
}

impl PackFolder {
    /// Naming the home's own folder with `--packs` lifts none of the rules that guard it.
    pub(super) fn shelf(&self, home: &Path) -> Shelf {
        let home = home_folder(home);
        let mut folder = self.packs.clone();
        if let Some(named) = &folder
            && let Ok(named) = real_path(named)
            && real_path(&home).is_ok_and(|home| home == named)
        {
            folder = None;
        }
        Shelf { folder, home: Some(home) }
    }

    pub(super) fn find(&self, home: &Path, id: &str) -> Result<Entry> {
        Ok(self.shelf(home).find(id)?)
    }
}

impl PackChoice {
    /// The pack for a new wake, if it passes the gate. It reads files, so it comes before the wake's transaction.
    pub(crate) fn admit(&self, call: &Call) -> Result<Entry> {
        let PackSettings { default, development } = call.setting()?;
        let id = self.identity.as_deref().unwrap_or(&default);
        let entry = self.folder.find(call.app.home(), id)?;
        entry.admit(if development { Mode::Development } else { Mode::Production })?;
        if entry.origin == Origin::Home
            && !call.read(|reader| journal::is_promoted(reader, &entry.pack))?
        {
            let id = &entry.pack.id;
            let error = Code::Denied.because(format!(
                "pack {id} is in the home's packs/, but was not promoted as it is now"
            ));
            return Err(error.hint(format!(
                "Review it with `wakeline pack promote {id}`, or take it out of that folder."
            )));
        }
        Ok(entry)
    }
}

/// What a promotion of this id would replace: the last one promoted, or else the built-in pack.
pub(super) fn incumbent(reader: &Reader, id: &str) -> Result<Option<Pack>> {
    if let Some(promoted) = journal::last_promoted(reader, id)? {
        return Ok(Some(promoted));
    }
    Ok(Shelf::default().find(id).ok().map(|built_in| built_in.pack))
}

impl From<wakeline_packs::Error> for Error {
    fn from(error: wakeline_packs::Error) -> Error {
        use wakeline_packs::Error::{Io, NotFound, Refused, TooLarge};
        let message = error.to_string();
        match error {
            NotFound(_) => {
                Code::NotFound.because(message).hint("`wakeline pack list` shows the packs.")
            }
            Io { path, source } => Error::file(&path)(source),
            TooLarge(_) => Code::TooLarge.because(message),
            Refused { id, seal } => {
                let first = if seal == Seal::Unratified {
                    "Run"
                } else {
                    "Find out what changed it, then run"
                };
                Code::Denied
                    .because(message)
                    .hint(format!("{first} `wakeline pack ratify {id} --packs DIR`."))
            }
            _ => Code::Invalid.because(message),
        }
    }
}
