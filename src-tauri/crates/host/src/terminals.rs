//! Brings forward the terminal that another process runs in, and shows a folder in the file manager.
//!
//! A terminal names itself in the variables of what it starts. Those are only ever passed on as single
//! arguments, to programs whose names are fixed here.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::programs::detached;
use crate::{Host, command, variable_of, wait_unless};

/// How long a terminal's own program may take to answer.
const PATIENCE: Duration = Duration::from_secs(3);

/// A terminal that offers a way to be brought forward.
#[derive(Debug, PartialEq)]
pub enum Terminal {
    Tmux {
        socket: String,
    },
    Kitty {
        address: String,
        window: u64,
    },
    WezTerm {
        socket: String,
        pane: u64,
    },
    /// A macOS application, which comes forward whole.
    Application {
        bundle: String,
    },
    /// A window of X11, such as xterm's, Alacritty's or Konsole's.
    Window {
        id: u64,
    },
}

pub enum Focused {
    Shown,
    /// Its tmux pane is selected, but no terminal is attached. These words attach one.
    Detached(Vec<String>),
}

impl Terminal {
    /// The innermost one that the process's environment names.
    pub fn of(pid: u32) -> Option<Terminal> {
        Terminal::named_by(|name| variable_of(pid, name))
    }

    fn named_by(variable: impl Fn(&str) -> Option<String>) -> Option<Terminal> {
        let number = |name| variable(name)?.parse::<u64>().ok();
        // `SOCKET,PID,SESSION`, and the socket's path may hold commas.
        if let Some(tmux) = variable("TMUX") {
            return Some(Terminal::Tmux { socket: tmux.rsplitn(3, ',').nth(2)?.to_owned() });
        }
        // kitty can also listen on TCP, and no variable should send Wakeline to another host.
        if let Some(address) = variable("KITTY_LISTEN_ON")
            && address.starts_with("unix:")
            && let Some(window) = number("KITTY_WINDOW_ID")
        {
            return Some(Terminal::Kitty { address, window });
        }
        if let Some(socket) = variable("WEZTERM_UNIX_SOCKET")
            && let Some(pane) = number("WEZTERM_PANE")
        {
            return Some(Terminal::WezTerm { socket, pane });
        }
        if let Some(bundle) = variable("__CFBundleIdentifier") {
            return Some(Terminal::Application { bundle });
        }
        Some(Terminal::Window { id: number("WINDOWID")? })
    }

    pub fn name(&self) -> &'static str {
        match self {
            Terminal::Tmux { .. } => "tmux",
            Terminal::Kitty { .. } => "kitty",
            Terminal::WezTerm { .. } => "WezTerm",
            Terminal::Application { .. } => "its application",
            Terminal::Window { .. } => "its window",
        }
    }

    /// `pid` is the process that runs in it.
    pub fn focus(&self, host: &dyn Host, pid: u32) -> io::Result<Focused> {
        match self {
            Terminal::Tmux { socket } => return focus_pane(host, socket, pid),
            Terminal::Kitty { address, window } => {
                let target = ["focus-window", "--match", &format!("id:{window}")];
                ask(command("kitten").args(["@", "--to", address]).args(target))?
            }
            Terminal::WezTerm { socket, pane } => {
                let target = ["cli", "activate-pane", "--pane-id", &pane.to_string()];
                ask(command("wezterm").env("WEZTERM_UNIX_SOCKET", socket).args(target))?
            }
            Terminal::Application { bundle } => ask(command("open").args(["-b", bundle]))?,
            Terminal::Window { id } => {
                ask(command("xdotool").args(["windowactivate", &id.to_string()]))?
            }
        };
        Ok(Focused::Shown)
    }
}

/// A terminal that is attached to a tmux server.
struct Client<'a> {
    last_used: u64,
    pid: u32,
    session: &'a str,
    name: &'a str,
}

impl Client<'_> {
    const FORMAT: &'static str = "#{client_activity} #{client_pid} #{session_id} #{client_name}";

    fn parse(line: &str) -> Option<Client<'_>> {
        let mut words = line.splitn(4, ' ');
        Some(Client {
            last_used: words.next()?.parse().ok()?,
            pid: words.next()?.parse().ok()?,
            session: words.next()?,
            name: words.next()?,
        })
    }
}

fn focus_pane(host: &dyn Host, socket: &str, pid: u32) -> io::Result<Focused> {
    let tmux = |words: &[&str]| ask(command("tmux").args(["-S", socket]).args(words));

    // By its processes, since an editor that was started from a pane hands on that pane's variables.
    let mut lineage = vec![pid.to_string()];
    lineage.extend(crate::ancestors(host, pid).map(|process| process.pid.to_string()));
    let panes = tmux(&["list-panes", "-a", "-F", "#{pane_pid} #{session_id} #{pane_id}"])?;
    let mut found = None;
    for line in panes.lines() {
        if let Some((first_process, place)) = line.split_once(' ')
            && lineage.iter().any(|process| process == first_process)
        {
            found = place.split_once(' ');
        }
    }
    let Some((session, pane)) = found else {
        return Err(io::Error::other("it runs in none of tmux's panes"));
    };
    tmux(&["select-window", "-t", pane, ";", "select-pane", "-t", pane])?;

    let clients = tmux(&["list-clients", "-F", Client::FORMAT])?;
    let clients = clients.lines().filter_map(Client::parse);
    let Some(client) = clients.max_by_key(|client| (client.session == session, client.last_used))
    else {
        let attach = ["tmux", "-S", socket, "attach-session", "-t", pane];
        return Ok(Focused::Detached(attach.map(str::to_owned).into()));
    };
    tmux(&["switch-client", "-c", client.name, "-t", pane])?;
    // The pane shows by now, whether or not the window around it can be raised.
    if let Some(outer) = Terminal::of(client.pid)
        && !matches!(outer, Terminal::Tmux { .. })
        && let Err(cause) = outer.focus(host, client.pid)
    {
        tracing::debug!("the terminal around tmux stayed behind: {cause}");
    }
    Ok(Focused::Shown)
}

/// Runs a program that prints little, and returns what it printed.
fn ask(command: &mut Command) -> io::Result<String> {
    crate::expect_no_transaction("a terminal");
    let program = command.get_program().to_string_lossy().into_owned();
    let mut printed = tempfile::tempfile()?;
    let started =
        command.stdin(Stdio::null()).stdout(printed.try_clone()?).stderr(printed.try_clone()?);
    let mut child = started.spawn().map_err(|cause| not_started(&program, &cause))?;
    let deadline = Instant::now() + PATIENCE;
    let Some(status) = wait_unless(&mut child, || Instant::now() >= deadline)? else {
        child.kill()?;
        child.wait()?;
        return Err(io::Error::other(format!("{program} did not answer")));
    };
    let mut bytes = Vec::new();
    io::Seek::rewind(&mut printed)?;
    printed.read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes).into_owned();
    if !status.success() {
        return Err(io::Error::other(format!("{program} failed: {}", text.trim())));
    }
    Ok(text)
}

fn not_started(program: &str, cause: &io::Error) -> io::Error {
    io::Error::other(format!("{program} could not be started: {cause}"))
}

/// Shows a folder, whose path is absolute, in the desktop's file manager.
pub fn open_folder(folder: &Path) -> io::Result<()> {
    let (program, options): (&str, &[&str]) = match std::env::consts::OS {
        // Left to itself, `open` would start a folder that is named like an application.
        "macos" => ("open", &["-a", "Finder"]),
        "windows" => ("explorer", &[]),
        _ => ("xdg-open", &[]),
    };
    let started = detached(command(program).args(options).arg(folder)).spawn();
    let mut child = started.map_err(|cause| not_started(program, &cause))?;
    let deadline = Instant::now() + PATIENCE;
    match wait_unless(&mut child, || Instant::now() >= deadline)? {
        // Explorer reports a failure whatever it did.
        Some(status) if !status.success() && !cfg!(windows) => {
            Err(io::Error::other(format!("{program} failed with {status}")))
        }
        Some(_) => Ok(()),
        // It has become the file manager.
        None => {
            std::thread::spawn(move || child.wait());
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named_by(variables: &[(&str, &str)]) -> Option<Terminal> {
        Terminal::named_by(|wanted| {
            let found = variables.iter().find(|(name, _)| *name == wanted);
            found.map(|(_, value)| value.to_string())
        })
    }

    #[test]
    fn tmux_comes_before_the_terminal_around_it() {
        let found = named_by(&[("WINDOWID", "7"), ("TMUX", "/run/a,b/default,4242,0")]);
        assert_eq!(found, Some(Terminal::Tmux { socket: "/run/a,b/default".into() }));
    }

    #[test]
    fn only_a_local_address_and_a_number_are_passed_on() {
        let remote = [("KITTY_LISTEN_ON", "tcp:localhost:1"), ("KITTY_WINDOW_ID", "1")];
        assert_eq!(named_by(&remote), None);
        assert_eq!(named_by(&[("WINDOWID", "7 key Return")]), None);
    }
}
