//! `import preview`: which agents have logs here. It opens none of them.

use wakeline_logs::Agent;

use super::roots;
use crate::kernel::prelude::*;

/// List the agents whose logs `import sessions` would read
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PreviewSessions {}

#[derive(Serialize, JsonSchema)]
pub struct LogsFound {
    pub agents: Vec<AgentLogs>,
}

#[derive(Serialize, JsonSchema)]
pub struct AgentLogs {
    pub harness: &'static str,
    pub title: &'static str,
    /// Files. OpenCode keeps all its sessions in one.
    pub logs: u64,
    pub bytes: u64,
}

impl Operation for PreviewSessions {
    const NAME: &str = "import.preview";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "import preview";
    type Data = LogsFound;

    fn run(self, call: &Call) -> Result<LogsFound> {
        let found = roots(call).all_logs();
        let mut agents = Vec::new();
        for agent in Agent::ALL {
            let mut own =
                AgentLogs { harness: agent.id(), title: agent.title(), logs: 0, bytes: 0 };
            for log in found.logs.iter().filter(|log| log.agent == agent) {
                own.logs += 1;
                own.bytes += log.bytes;
            }
            if own.logs > 0 {
                agents.push(own);
            }
        }
        Ok(LogsFound { agents })
    }
}
