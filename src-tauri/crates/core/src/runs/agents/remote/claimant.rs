//! Who a command or an MCP call from another machine is. It can be only a run of its own key.

use serde_json::Value;
use wakeline_harness::{Harness, SHELL_MARKS, SessionVariable};
use wakeline_host::Host;

use super::super::Asker;
use super::super::conversations::{self, Conversation};
use super::super::holding::{self, Reach};
use super::super::recognition::likeliest_caller;
use super::super::run::Run;
use super::placing::Visiting;
use super::report::RemoteRun;
use crate::kernel::prelude::*;
use crate::kernel::{AccessKey, Caller, KeyScope, Wakeline};
use crate::team::leases::ProcessId;
use crate::views::self_view::ShowSelf;

/// How many of the processes above a command are sent.
const ANCESTORS: usize = 16;

/// What a caller says of itself, where it brings no token.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Claimant {
    /// A command, which is the run that it was started in, if any.
    Command { ancestors: Vec<ProcessId>, conversations: Vec<(Harness, String)>, is_agents: bool },
    /// An MCP client, which begins a run if its hooks have not.
    Mcp(Box<RemoteRun>),
}

impl Claimant {
    /// The present process, on its own machine.
    pub fn of_command(host: &dyn Host) -> Claimant {
        let ancestors = wakeline_host::ancestors(host, std::process::id());
        let ancestors = ancestors.take(ANCESTORS).map(ProcessId::from).collect();
        let mut conversations = Vec::new();
        for variable in &SessionVariable::ALL {
            conversations.extend(host.variable(variable.name).map(|id| (variable.harness, id)));
        }
        Claimant::Command { ancestors, conversations, is_agents: Claimant::is_agents_shell(host) }
    }

    /// Whether a variable of the present process points to an agent.
    pub fn is_agents_shell(host: &dyn Host) -> bool {
        let sessions = SessionVariable::ALL.map(|variable| variable.name);
        sessions.iter().chain(&SHELL_MARKS).any(|name| host.variable(name).is_some())
    }

    /// Whether anything points to an agent, which is then never taken for the operator.
    fn may_be_agent(&self) -> bool {
        !matches!(self, Claimant::Command { is_agents: false, .. })
    }

    /// Who it acts as, on a connection that is under `key`. It completes the request, where that
    /// leaves out the run's peer.
    pub fn caller(
        &self,
        app: &Wakeline,
        key: &AccessKey,
        operation: &str,
        request: &mut Value,
    ) -> Result<Caller> {
        if key.scope == KeyScope::Operator && !self.may_be_agent() {
            return Ok(Caller::Operator);
        }
        if key.scope != KeyScope::Agent {
            return Ok(Caller::Guest);
        }
        let told = match self {
            Claimant::Mcp(told) => told,
            Claimant::Command { ancestors, conversations, .. } => {
                let run =
                    app.peek(|reader| enclosing_run(reader, key, ancestors, conversations))?;
                return Ok(match run {
                    Some(Run { peer, state, .. }) => {
                        state.fence.map_or(Caller::Guest, |fence| Caller::Holder { peer, fence })
                    }
                    None => Caller::Guest,
                });
            }
        };
        let (Run { peer, .. }, hold) = app.call(&Caller::Guest, |call| {
            let visiting = Visiting::new(call, told)?.prepare(call)?;
            call.write(|writer| attend(writer, &visiting, writer.now()))
        })?;
        if operation == ShowSelf::NAME && request["peer"].is_null() {
            request["peer"] = peer.as_str().into();
        }
        let reads = |known: OperationInfo| known.name == operation && known.access == Access::Read;
        match hold {
            Ok(lease) => Ok(Caller::Holder { peer, fence: lease.fence }),
            Err(_) if app.product().operations().any(reads) => Ok(Caller::Guest),
            Err(refusal) => Err(refusal),
        }
    }
}

impl RemoteRun {
    /// This run, if an operator may answer the permission request that it has just reported.
    pub fn asker(&self, app: &Wakeline) -> Result<Option<Asker>> {
        app.call(&Caller::Guest, |call| {
            let visiting = Visiting::new(call, self)?;
            call.read(|reader| Asker::of_run(reader, visiting.find(reader, false)?))
        })
    }
}

/// Finds or begins the run of a call that was made `at`, and takes or renews its lease.
pub(super) fn attend(
    writer: &Writer,
    visiting: &Visiting,
    at: Time,
) -> Result<(Run, holding::Hold)> {
    let found = visiting.find(writer, false)?;
    let mut run = match &found {
        Some(run) => run.clone(),
        None => writer.backdated(at, || visiting.begin(writer))?,
    };
    if let Some(conversation) = visiting.told.conversation()
        && run.session.is_none()
    {
        conversations::remember(writer, &conversation, &run.peer, false)?;
        run.session = Some(conversation.session);
    }
    let hold = visiting.hold(writer, &mut run, Reach::IfNeverOusted, at)?;
    if let Ok(lease) = &hold {
        holding::keep(writer, &run, lease, Some(lease.ttl))?;
    }
    if found.as_ref() != Some(&run) {
        run.save(writer)?;
    }
    Ok((run, hold))
}

fn enclosing_run(
    db: &Db,
    key: &AccessKey,
    ancestors: &[ProcessId],
    conversations: &[(Harness, String)],
) -> Result<Option<Run>> {
    // A sandbox hides the processes above it. If several runs are named, the newest is the innermost.
    let mut named = Vec::new();
    for (harness, session) in conversations {
        let conversation = Conversation { harness: *harness, session: session.clone() };
        named.extend(Run::of_conversation(db, &conversation)?);
    }
    named.retain(|run| !run.state.over && run.process.is_under_key(&key.id));
    if let Some(run) = named.into_iter().max_by_key(|run| run.id) {
        return Ok(Some(run));
    }
    for ancestor in ancestors.iter().take(ANCESTORS) {
        let hosted = Run::of_process(db, &ancestor.under_key(&key.id))?;
        let live = Vec::from_iter(hosted.iter().filter(|run| !run.state.over && run.sends_hooks()));
        if !live.is_empty() {
            return Ok(likeliest_caller(&live).unwrap_or_default().cloned());
        }
    }
    Ok(None)
}
