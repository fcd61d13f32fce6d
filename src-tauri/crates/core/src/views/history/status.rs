//! `status`: where the home is, and how much it holds.

use std::path::PathBuf;

use wakeline_trail::FORMAT_VERSION;

use crate::kernel::prelude::*;
use crate::team::peers;

/// Show where the home is and how much it holds
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Status {}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StatusData {
    pub home: PathBuf,
    pub events: Seq,
    pub peers: i64,
    /// When the earliest thing on the record happened.
    pub first_at: Option<Time>,
    /// The kinds of event that this build knows.
    pub kinds: Vec<String>,
    pub format_version: u32,
    pub fold_version: u32,
}

impl Operation for Status {
    const NAME: &str = "status";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "status";
    type Data = StatusData;

    fn run(self, call: &Call) -> Result<StatusData> {
        call.read(|reader| {
            Ok(StatusData {
                home: call.app.home().to_owned(),
                events: reader.last_seq(),
                peers: peers::cards(reader)?.len() as i64,
                first_at: reader.value("SELECT min(earliest) FROM view.blocks", [])?,
                kinds: reader.product().kinds().keys().map(ToString::to_string).collect(),
                format_version: FORMAT_VERSION,
                fold_version: reader.product().fold_version,
            })
        })
    }
}
