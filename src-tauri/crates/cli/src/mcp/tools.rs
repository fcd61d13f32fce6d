//! The operations that a peer needs, as tools. The set stays small: each costs context at every boot.

use std::sync::{Arc, LazyLock};

use rmcp::model::{JsonObject, ToolAnnotations};
use serde_json::{Value, json};
use wakeline_core::Operation;
use wakeline_core::kernel::{Access, OperationInfo, schemas};
use wakeline_core::record::{claims, deeds, names};
use wakeline_core::sources::claiming;
use wakeline_core::views::{history, review, roster, search, self_view, sentinel};

pub fn all() -> &'static [Tool] {
    static ALL: LazyLock<Vec<Tool>> = LazyLock::new(list);
    &ALL
}

/// The name of the tool that does this operation, if there is one.
pub fn name_of(operation: &str) -> Option<&'static str> {
    all().iter().find(|tool| tool.operation.name == operation).map(|tool| tool.name)
}

fn list() -> Vec<Tool> {
    vec![
        tool::<self_view::ShowSelf>(
            "self_view",
            "Read your own record: name, engine, open commitments, claims, recent deeds and habits. \
             It needs no arguments. Each item ends in #SEQ, the event that it rests on.",
        ),
        tool::<deeds::Record>(
            "record",
            "Add to your lasting record what a later run should know: a deed that you did (the \
             default), a commitment that stays open until you retire it, a stall, a habit, a note \
             or a self-description. Commits are recorded without it. Secrets are masked.",
        ),
        tool::<deeds::Retire>(
            "retire",
            "Close one of your commitments, or retire a habit, by the #SEQ that your self-view cites.",
        ),
        tool::<claiming::AddClaim>(
            "claim_add",
            "State something that can go stale, such as \"tests pass\" or \"ready to merge\". With a \
             source, Wakeline reads it itself, and the claim lapses as soon as the source changes.",
        ),
        tool::<claims::ListClaims>(
            "claim_list",
            "List the team's claims or one peer's. Rely only on those whose state is fresh.",
        ),
        tool::<claiming::RefreshClaim>(
            "claim_refresh",
            "Have the source of one of your claims read again, which starts its TTL anew.",
        ),
        tool::<claims::CloseClaim>(
            "claim_close",
            "Close one of your claims that no longer matters.",
        ),
        tool::<search::Search>(
            "search",
            "Find earlier deeds, notes, claims and former names, yours or the team's, by plain words.",
        ),
        tool::<history::ShowEvent>("event", "Read one event in full, by the #SEQ that cites it."),
        tool::<roster::Roster>(
            "roster",
            "See the team: who is awake, in which work tree and branch, and what each claims.",
        ),
        tool::<sentinel::Attest>(
            "attest",
            "At a start or after compaction, say what you believe about yourself. The findings show \
             what you have lost of your record, and what is new. Nothing is changed to match.",
        ),
        tool::<names::Sketch>(
            "name_sketch",
            "Offer another peer a name, with a reason. It takes effect only if that peer assents.",
        ),
        tool::<names::Assent>(
            "name_assent",
            "Take a name that was sketched for you, by the number of its round. The choice is yours.",
        ),
        tool::<names::Decline>(
            "name_decline",
            "Turn down a name that was sketched for you, by the number of its round.",
        ),
        tool::<names::Veto>(
            "name_veto",
            "Object to a name that was sketched for any peer. After an assent, this restores the former name.",
        ),
        tool::<review::ListReview>(
            "review_list",
            "List what waits for a judgement: peers' losses and divergences, and open name rounds.",
        ),
        tool::<review::Resolve>(
            "review_resolve",
            "Give your verdict on a review item about another peer, which takes it off the queue.",
        ),
    ]
}

pub struct Tool {
    pub name: &'static str,
    description: &'static str,
    pub operation: OperationInfo,
    pub input_schema: Value,
}

fn tool<O: Operation>(name: &'static str, description: &'static str) -> Tool {
    let operation = OperationInfo::of::<O>();
    let input_schema = schemas::plain_request(&operation).into();
    Tool { name, description, operation, input_schema }
}

impl Tool {
    /// Whether a call may run one of the operator's checks, which can take minutes.
    pub fn may_run_check(&self) -> bool {
        [claiming::AddClaim::NAME, claiming::RefreshClaim::NAME].contains(&self.operation.name)
    }

    pub fn describe(&self) -> rmcp::model::Tool {
        // Nothing is ever removed from the trail, and nothing outside it is changed.
        let annotations = ToolAnnotations::new()
            .read_only(self.operation.access == Access::Read)
            .destructive(false)
            .open_world(false);
        let input = object(self.input_schema.clone());
        let mut output = schemas::plain_receipt(&self.operation).to_value();
        output["properties"]["notices"] = json!({
            "description": "What this run should know, whichever tool it called.",
            "type": "array",
            "items": {"type": "string"},
        });
        rmcp::model::Tool::new(self.name, self.description, input)
            .with_raw_output_schema(object(output))
            .with_annotations(annotations)
    }
}

fn object(schema: Value) -> Arc<JsonObject> {
    Arc::new(rmcp::model::object(schema))
}
