//! What a remote run is told of a record that waits on its machine for the server.

use crate::kernel::NotAuthority;
use crate::kernel::prelude::*;

/// In place of a record's receipt, which only the server can give.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct QueuedReceipt {
    #[schemars(extend("const" = QueuedReceipt::SCHEMA))]
    schema: &'static str,
    not_authority: NotAuthority,
    data: QueuedRecord,
}

#[derive(Serialize, JsonSchema)]
struct QueuedRecord {
    #[schemars(extend("const" = true))]
    queued: bool,
    message: &'static str,
}

impl QueuedReceipt {
    const SCHEMA: &str = "wakeline.queued/v1";

    pub const MESSAGE: &str = "Queued on this machine, and not stored yet, so it has no event number. \
                               It is sent when the server can be reached: do not record it again.";
}

impl Default for QueuedReceipt {
    fn default() -> QueuedReceipt {
        QueuedReceipt {
            schema: QueuedReceipt::SCHEMA,
            not_authority: NotAuthority,
            data: QueuedRecord { queued: true, message: QueuedReceipt::MESSAGE },
        }
    }
}
