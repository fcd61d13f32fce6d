//! What this machine keeps for one server: a folder with its key, its connected projects and what
//! waits to be sent. It has no trail. The agents' settings name it as they would name a home.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use wakeline_core::runs::connections::Entrance;
use wakeline_core::{Code, Error, Result};
use wakeline_host::{FileMode, create_private_dir, default_home, replace_file, variable};

use super::consent;
use super::target::{Target, origin};
use crate::context::Context;

const FILE: &str = "server.json";

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Station {
    pub folder: PathBuf,
    #[serde(flatten)]
    pub target: Target,
    /// Whether hooks send excerpts of what is said. The machine's answer overrules the one that was saved.
    pub sends_text: bool,
    /// Whether an operator's browser may answer this machine's permission requests.
    pub takes_answers: bool,
    /// The connection by which this process's run came here. None if only its environment names the server.
    #[serde(skip)]
    pub entrance: Option<Entrance>,
}

impl Station {
    /// For a hook or an MCP server, whose gate has found the home of its folder.
    pub fn of_run(context: &Context) -> Result<Option<Station>> {
        let station = match (&context.server, &context.named_home) {
            (Some(server), _) => Some(Station::named(context, server, true)?),
            (None, Some(home)) => Station::read(home)?,
            (None, None) => None,
        };
        Ok(station.map(|station| Station { entrance: context.entrance.clone(), ..station }))
    }

    /// The folders of all the servers that this machine has had to do with.
    pub(super) fn folders() -> Vec<PathBuf> {
        let Ok(Ok(listing)) = stations().map(fs::read_dir) else { return Vec::new() };
        listing.flatten().map(|entry| entry.path()).filter(|path| path.is_dir()).collect()
    }

    /// Whether what the agents' settings name as a home is a station.
    pub(super) fn is_at(home: &Path) -> bool {
        home.join(FILE).exists()
    }

    /// False once the connection of this process's run has been undone.
    pub(super) fn is_connected(&self) -> bool {
        self.entrance.as_ref().is_none_or(Entrance::is_open)
    }

    /// With the key in `WAKELINE_KEY`, or the one that `connect` saved.
    pub(super) fn named(context: &Context, server: &str, prefers_saved: bool) -> Result<Station> {
        let url = origin(server)?;
        let name = url.replace("://", "-").replace([':', '[', ']'], "-");
        let folder = stations()?.join(name);
        match Station::read(&folder)? {
            Some(saved) if prefers_saved || variable("WAKELINE_KEY").is_none() => Ok(saved),
            Some(saved) => Ok(Station { target: Target::with_given_key(url)?, ..saved }),
            None => {
                let target = Target::with_given_key(url)?;
                let sends_text = !consent::is_refused() && !consent::is_refused_at_home(context);
                Ok(Station { folder, target, sends_text, takes_answers: false, entrance: None })
            }
        }
    }

    pub(super) fn read(folder: &Path) -> Result<Option<Station>> {
        let file = folder.join(FILE);
        let json = match fs::read(&file) {
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            read => read.map_err(Error::file(&file))?,
        };
        // Serde's own message could quote the key.
        let saved: Station = serde_json::from_slice(&json).map_err(|_| {
            let error = Code::Invalid.because("it is damaged").within(file.display());
            error.hint("Delete it, and run `wakeline connect --server` again.")
        })?;
        Ok(Some(Station { folder: folder.to_owned(), sends_text: !consent::is_refused(), ..saved }))
    }

    /// Why something is not sent yet, although the server may be there.
    pub fn behind(&self) -> Error {
        Code::Unavailable.because(format!("earlier reports still wait for {}", self.target.url))
    }

    pub fn refused_folder(&self) -> PathBuf {
        self.folder.join("refused")
    }

    pub fn key_file(&self) -> PathBuf {
        self.folder.join(FILE)
    }

    pub fn save(&self) -> Result<()> {
        let file = self.key_file();
        let json = serde_json::to_vec_pretty(self)
            .map_err(|cause| Code::Invalid.because(cause.to_string()))?;
        create_private_dir(&self.folder).map_err(Error::file(&self.folder))?;
        replace_file(&file, &json, FileMode::Private).map_err(Error::file(&file))
    }
}

/// Beside the default home, so that a machine which only reports to a server has none.
pub(super) fn stations() -> Result<PathBuf> {
    let home =
        default_home().ok_or_else(|| Code::Unavailable.because("this user has no data folder"))?;
    Ok(home.with_file_name("wakeline-servers"))
}
