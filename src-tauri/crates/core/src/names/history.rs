use crate::kernel::prelude::*;
use crate::peers::{self, GROUP};

/// Show how a peer's names came to be
#[derive(Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NameHistory {
    pub peer: String,
    /// Only what had happened by this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NameAct {
    /// Seen in Git, with no recorded assent.
    Observed,
}
named_variants!(NameAct);

#[derive(Serialize, JsonSchema)]
pub struct NameEntry {
    pub act: NameAct,
    pub name: String,
    pub by: Option<String>,
    pub at: Time,
    pub reason: Option<String>,
    pub seq: Seq,
}

#[derive(Serialize, JsonSchema)]
pub struct NameHistoryData {
    /// Oldest first.
    pub entries: Vec<NameEntry>,
}

impl Operation for NameHistory {
    const NAME: &str = "name.history";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "name history heron";
    type Data = NameHistoryData;

    fn run(self, call: &Call) -> Result<NameHistoryData> {
        call.read_as_of(self.as_of, |reader| {
            let renames =
                format!("SELECT name, at, seq FROM view.names WHERE peer IN {GROUP} AND at > ?2 AND at <= ?3 ORDER BY at, seq");
            let renames = reader.rows(&renames, (peers::resolve(reader, &self.peer)?, Time::MIN, reader.moment))?;
            let entry = |(name, at, seq)| NameEntry { act: NameAct::Observed, name, by: None, at, reason: None, seq };
            Ok(NameHistoryData { entries: renames.into_iter().map(entry).collect() })
        })
    }
}
