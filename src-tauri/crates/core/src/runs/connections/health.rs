//! What `doctor` finds about one harness's connection.

use std::path::Path;

use wakeline_harness::{File, Files, Harness, Installed, Launch, Scope};

use super::doctor::{Finding, Verdict};
use super::{find_entrance, is_same_path, listed_homes, project};
use crate::kernel::prelude::*;
use crate::sources::worktrees::WorkTree;

/// Nothing, if the harness has nothing to do with these work trees.
pub fn findings(
    call: &Call,
    harness: Harness,
    here: &WorkTree,
    trees: &[&Path],
    is_heard: bool,
) -> Vec<Finding> {
    let check = Check { call, harness, here };
    let mut homes = vec![call.app.home().to_owned()];
    homes.extend(listed_homes(harness));
    let mut findings = Vec::new();
    let mut personal_home = None;
    let mut bare = Vec::new();
    let mut has_leftovers = project::has_old_git_entries(harness, here);
    for tree in trees {
        let entrance = find_entrance(&homes, &[harness], tree);
        match check.project(tree, entrance.is_some()) {
            Ok(Project::Bare) if entrance.is_none() => bare.push(tree.display().to_string()),
            Ok(Project::Bare | Project::Sound) => {}
            Ok(Project::Leftovers) => has_leftovers = true,
            Ok(Project::Faulty(finding)) => findings.push(finding),
            Err(error) => findings.push(check.unreadable(error)),
        }
        personal_home = personal_home.or(entrance.map(|entrance| entrance.home));
    }
    if let Some(home) = &personal_home {
        match check.personal(home) {
            Ok(finding) => findings.extend(finding),
            Err(error) => findings.push(check.unreadable(error)),
        }
    }

    let title = harness.title();
    let scope = if personal_home.is_some() { Scope::Personal } else { Scope::Shared };
    let connected = trees.len() - bare.len();
    if has_leftovers {
        let text = "an earlier version connected it, in the project's own files";
        let fix = format!("Run `wakeline connect {harness}` to upgrade.");
        findings.push(Verdict::Warning.on(title, text).fix(fix));
    }
    if connected > 0 && findings.is_empty() {
        let trees = text::counted(connected, "work tree");
        findings.push(Verdict::Ok.on(title, format!("hooks and MCP server are set up in {trees}")));
    }
    if (connected > 0 || is_heard) && !bare.is_empty() {
        let text = format!("not set up in {}", bare.join(", "));
        findings.push(Verdict::Warning.on(title, text).fix(check.reconnect(Scope::Personal)));
    }
    if connected > 0 && !is_heard {
        let finding = Verdict::Warning.on(title, "no hook has arrived yet");
        findings.push(finding.fix(harness.first_run(scope)));
    }
    findings
}

struct Check<'a> {
    call: &'a Call<'a>,
    harness: Harness,
    here: &'a WorkTree,
}

/// What a work tree's own settings files hold.
enum Project {
    Bare,
    Leftovers,
    Sound,
    Faulty(Finding),
}

impl Check<'_> {
    fn project(&self, tree: &Path, is_also_personal: bool) -> Result<Project> {
        let files = Files::shared(self.harness, tree);
        if !files.list.iter().any(File::mentions_wakeline) {
            return Ok(Project::Bare);
        }
        let installed = Installed::read(&files)?;
        if installed.launch().is_none() {
            return Ok(Project::Bare);
        }
        if project::has_leftovers(self.harness, self.here, tree)? {
            return Ok(Project::Leftovers);
        }
        let place = tree.display();
        let mut fault = self.launch_fault(&installed);
        if !is_also_personal {
            fault = fault.or(missing_half(&installed));
            if installed.launch().is_some_and(|launch| launch.home.is_none())
                && let Some(home) = wakeline_host::default_home()
            {
                fault = fault.or(self.other_home(&home));
            }
        }
        let finding = match fault {
            Some(fault) => Verdict::Problem.on(self.harness.title(), format!("{place}: {fault}")),
            None if installed.is_outdated => {
                let text = format!("{place}: the project's settings {}", out_of_date(&installed));
                Verdict::Warning.on(self.harness.title(), text)
            }
            None => return Ok(Project::Sound),
        };
        Ok(Project::Faulty(finding.fix(self.reconnect(Scope::Shared))))
    }

    /// `home` is the one that has the connection.
    fn personal(&self, home: &Path) -> Result<Option<Finding>> {
        let installed = Installed::read(&Files::personal(self.harness))?;
        let mut fault = self.other_home(home).or(missing_half(&installed));
        fault = fault.or(self.launch_fault(&installed));
        let serves_home = |launch: &Launch| {
            launch.if_connected.iter().any(|it| is_same_path(Path::new(it), home))
        };
        if fault.is_none() && !installed.launch().is_some_and(serves_home) {
            fault = Some("your own settings do not name this home".to_owned());
        }
        let title = self.harness.title();
        let finding = match fault {
            Some(fault) => Verdict::Problem.on(title, fault),
            None if installed.is_outdated => {
                let is_deaf = !installed.missing_events.is_empty();
                let verdict = if is_deaf { Verdict::Problem } else { Verdict::Warning };
                verdict.on(title, format!("your own settings {}", out_of_date(&installed)))
            }
            None => return Ok(None),
        };
        Ok(Some(finding.fix(self.reconnect(Scope::Personal))))
    }

    fn launch_fault(&self, installed: &Installed) -> Option<String> {
        if let (Some(hooks), Some(server)) = (&installed.hooks, &installed.server)
            && hooks.peer != server.peer
        {
            return Some("the hooks and the MCP server name different peers".into());
        }
        for launch in installed.hooks.iter().chain(&installed.server) {
            if wakeline_host::find_program(Path::new(&launch.program)).is_none() {
                return Some(format!("the program {:?} is not found", launch.program));
            }
            let fault = launch.home.as_ref().and_then(|home| self.other_home(Path::new(home)));
            if fault.is_some() {
                return fault;
            }
        }
        None
    }

    fn other_home(&self, home: &Path) -> Option<String> {
        if is_same_path(home, self.call.app.home()) {
            return None;
        }
        Some(format!("agents write to another home, {}", home.display()))
    }

    fn unreadable(&self, error: Error) -> Finding {
        Finding::of_error(self.harness.title(), error).fix("Mend the file.")
    }

    fn reconnect(&self, scope: Scope) -> String {
        let flag = if scope == Scope::Shared { " --shared" } else { "" };
        format!("Run `wakeline connect {}{flag}`.", self.harness)
    }
}

fn missing_half(installed: &Installed) -> Option<String> {
    if installed.hooks.is_none() {
        Some("the hooks are not set".into())
    } else if installed.server.is_none() && !installed.has_users_server {
        Some("the MCP server is not registered".into())
    } else {
        None
    }
}

fn out_of_date(installed: &Installed) -> String {
    if installed.missing_events.is_empty() {
        return "are out of date".into();
    }
    format!("are out of date: there is no hook for {}", installed.missing_events.join(", "))
}
