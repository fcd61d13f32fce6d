//! The machine as the rules see it: clock, randomness, processes and paths. What differs by system belongs here.

mod environment;
mod files;
mod inspection;
mod lineage;
mod lock;
mod logging;
#[cfg(unix)]
mod login_path;
mod namespaces;
mod process;
#[cfg(not(target_os = "linux"))]
mod process_table;
mod programs;
mod set_back;
mod shell;
mod signals;
mod sockets;
mod spelling;
mod terminals;
mod transactions;
mod waiting;
mod witness;

pub use environment::{path_variable, variable};
pub use files::{
    FileMode, TELLS_OF_EVERY_WRITE, create_private_dir, create_private_file, default_home,
    expand_home, folder_stamp, is_executable, open_input, os_string, real_path, replace_file,
    synced_in_steps,
};
pub use inspection::{age_of, children_of, command_line, command_lines, folder_of, variable_of};
pub use lineage::{ancestors, starter};
pub use lock::FileLock;
pub use logging::log_to_stderr;
#[cfg(unix)]
pub use login_path::restart_with_login_path;
pub use namespaces::{host_name, is_contained, is_out_of_sight, may_be_sandboxed_by};
pub use process::Process;
pub use programs::{cli_program, command, find_program, spawn_detached, spawn_detached_with};
pub use set_back::SetBack;
pub use shell::{HAS_POSIX_SHELL, ShellOutcome, ShellRun, run_shell};
pub use signals::stop_signal;
pub use sockets::{Listener, Stream, dial, listen};
pub use spelling::written_path;
pub use terminals::{Focused, Terminal, open_folder};
pub use transactions::{InTransaction, expect_no_transaction};
pub use waiting::wait_unless;
pub use witness::Witness;

/// What the rules are handed in place of global state, so that tests can stand in for it.
pub trait Host: Send + Sync {
    fn now(&self) -> jiff::Timestamp;

    fn fill_random(&self, bytes: &mut [u8]);

    /// The process with this id, if it is running.
    fn process(&self, pid: u32) -> Option<Process>;

    /// The operator's name where the config gives none.
    fn login_name(&self) -> String;

    /// A variable of the environment, unless it is unset or blank.
    fn variable(&self, name: &str) -> Option<String>;
}

/// The real machine.
pub struct System;

impl Host for System {
    #[expect(clippy::disallowed_methods, reason = "the one place that reads the clock")]
    fn now(&self) -> jiff::Timestamp {
        jiff::Timestamp::now()
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        getrandom::fill(bytes).expect("the operating system supplies randomness");
    }

    fn process(&self, pid: u32) -> Option<Process> {
        process::find(pid)
    }

    fn variable(&self, name: &str) -> Option<String> {
        variable(name)
    }

    fn login_name(&self) -> String {
        let named = ["USER", "LOGNAME", "USERNAME"].into_iter().find_map(variable);
        named.unwrap_or_else(|| "operator".to_owned())
    }
}
