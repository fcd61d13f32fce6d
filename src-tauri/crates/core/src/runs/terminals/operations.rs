//! `terminal`, `folder`, `resume` and `peer where`.

use std::path::PathBuf;

use wakeline_harness::{codex, shell_line};
use wakeline_host::{Focused, Terminal};

use super::resuming::{self, Resume};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::team::{leases, peers};

/// Where a peer's latest run is, or was.
struct Place {
    peer: Who,
    is_running: bool,
    /// The processes that may show it in a terminal, the likeliest first.
    processes: Vec<u32>,
    folder: Option<PathBuf>,
    resume: Option<Resume>,
}

impl Place {
    fn read(call: &Call, typed: &str) -> Result<Place> {
        call.read(|reader| {
            let peer = peers::who(reader, &peers::resolve(reader, typed)?)?;
            let lease = leases::primary(reader, &peer.id)?;
            let mut processes = Vec::new();
            if let Some(lease) = &lease {
                for process in lease.companion.iter().chain(&lease.process) {
                    if process.is_in_sight(reader.host()) {
                        processes.push(process.pid);
                    }
                }
            }
            let folder =
                leases::latest_wake(reader, &peer.id)?.and_then(|wake| wake.place.worktree);
            let resume = resuming::last(reader, &peer.id)?;
            Ok(Place { peer, is_running: lease.is_some(), processes, folder, resume })
        })
    }

    fn terminal(&self) -> Option<(Terminal, u32)> {
        for &pid in &self.processes {
            // A daemon has the variables of whichever terminal happened to start it.
            if !codex::is_daemon(pid)
                && let Some(terminal) = Terminal::of(pid)
            {
                return Some((terminal, pid));
            }
        }
        None
    }

    fn present_folder(&self) -> Option<PathBuf> {
        self.folder.clone().filter(|folder| folder.is_absolute() && folder.is_dir())
    }
}

/// Show where a peer's latest run is: its terminal, its folder and the command that resumes it
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowWhereabouts {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Whereabouts {
    pub peer: Who,
    /// The kind of terminal that it runs in, if that offers a way to be brought forward.
    pub terminal: Option<&'static str>,
    /// Its work tree, if that still exists.
    pub folder: Option<PathBuf>,
    /// A line for a shell.
    pub resume: Option<String>,
}

impl Operation for ShowWhereabouts {
    const NAME: &str = "peer.where";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "peer where heron";
    type Data = Whereabouts;

    fn run(self, call: &Call) -> Result<Whereabouts> {
        let place = Place::read(call, &self.peer)?;
        Ok(Whereabouts {
            terminal: place.terminal().map(|(terminal, _)| terminal.name()),
            folder: place.present_folder(),
            resume: place
                .resume
                .filter(|resume| !resume.is_folder_gone())
                .map(|resume| resume.command),
            peer: place.peer,
        })
    }
}

/// Bring forward the terminal that a peer's agent runs in
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GoToTerminal {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
}

#[derive(Serialize, JsonSchema)]
pub struct TerminalShown {
    pub peer: Who,
    pub terminal: &'static str,
    /// If no terminal is attached to its tmux, a line for a shell that attaches one.
    pub attach: Option<String>,
}

impl Operation for GoToTerminal {
    const NAME: &str = "terminal";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "terminal heron";
    type Data = TerminalShown;

    fn run(self, call: &Call) -> Result<TerminalShown> {
        let place = Place::read(call, &self.peer)?;
        let name = &place.peer.name;
        if !place.is_running {
            let error = Code::NotFound.because(format!("{name} is not running"));
            return Err(error.hint("`wakeline resume PEER` gives the command that resumes it."));
        }
        let Some((terminal, pid)) = place.terminal() else {
            let cause = format!("the terminal of {name} offers no way to be brought forward");
            return Err(Code::Unavailable.because(cause).hint(
                "Run the agent in tmux, WezTerm, or kitty with remote control on a socket.",
            ));
        };
        let focused = terminal.focus(call.app.host().as_ref(), pid).map_err(|cause| {
            Code::Unavailable.because(format!("the terminal of {name} was not reached: {cause}"))
        })?;
        let attach = match focused {
            Focused::Shown => None,
            Focused::Detached(words) => shell_line(&words),
        };
        Ok(TerminalShown { peer: place.peer, terminal: terminal.name(), attach })
    }
}

/// Open a peer's work tree in the file manager
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenFolder {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
}

#[derive(Serialize, JsonSchema)]
pub struct FolderOpened {
    pub folder: PathBuf,
}

impl Operation for OpenFolder {
    const NAME: &str = "folder";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "folder heron";
    type Data = FolderOpened;

    fn run(self, call: &Call) -> Result<FolderOpened> {
        let place = Place::read(call, &self.peer)?;
        let Some(folder) = place.present_folder() else {
            return Err(Code::NotFound.because(match &place.folder {
                Some(gone) => format!("the folder {} is gone", gone.display()),
                None => format!("{} has not run in a folder", place.peer.name),
            }));
        };
        wakeline_host::open_folder(&folder).map_err(|cause| {
            Code::Unavailable.because(format!("{} was not opened: {cause}", folder.display()))
        })?;
        Ok(FolderOpened { folder })
    }
}

/// Print the command that resumes a peer's last conversation
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowResume {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
}

#[derive(Serialize, JsonSchema)]
pub struct ResumeCommand {
    /// A line for a shell.
    pub command: String,
}

impl Operation for ShowResume {
    const NAME: &str = "resume";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "resume heron";
    type Data = ResumeCommand;

    fn run(self, call: &Call) -> Result<ResumeCommand> {
        let place = Place::read(call, &self.peer)?;
        let Some(resume) = place.resume else {
            let cause = format!("{} has no conversation that can be resumed", place.peer.name);
            return Err(Code::NotFound
                .because(cause)
                .hint("Wakeline learns of one from the hooks of a connected agent."));
        };
        if resume.is_folder_gone() {
            let cause = format!("the folder {} is gone", resume.folder.display());
            let hint = format!("Put the work tree back there, then run: {}", resume.command);
            return Err(Code::NotFound.because(cause).hint(hint));
        }
        Ok(ResumeCommand { command: resume.command })
    }
}
