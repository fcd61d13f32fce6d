//! The operations that a peer needs, as tools. Some agents send all of them with every request to their
//! model, so names, descriptions and input schemas together stay within 7,000 bytes.

use std::sync::{Arc, LazyLock};

use rmcp::model::{JsonObject, ToolAnnotations};
use serde_json::{Map, Value, json};
use wakeline_core::Operation;
use wakeline_core::kernel::{Access, OperationInfo, schemas};
use wakeline_core::record::{claims, deeds, names};
use wakeline_core::runs::messaging;
use wakeline_core::sources::claiming;
use wakeline_core::views::{history, review, roster, search, self_view, sentinel};

use super::results::Form;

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
            "Read your own record: task, open work, claims and habits. #SEQ cites an event.",
        ),
        tool::<deeds::Record>(
            "record",
            "Keep what a later run should know. Commits need none. A commitment stays open until \
             retired. replaces: a #SEQ. for: a peer. private: only you may read it. To take up \
             a ritual, give its #SEQ as the text.",
        )
        .not_offering(&["key"]),
        tool::<deeds::Retire>("retire", "Close a commitment, or retire any record, by its #SEQ."),
        tool::<claiming::AddClaim>(
            "claim_add",
            "State what can go stale, like \"tests pass\". ttl: 15m, 2h. next: who acts, or what to \
             do when stale. source, which Wakeline reads itself: git:REPO#REF, \
             merge:REPO#BASE..BRANCH, file:PATH, check:NAME or lease:PEER.",
        ),
        tool::<claims::ListClaims>("claim_list", "List claims. Rely only on those that are fresh.")
            .not_telling(&["claims.stateSeq"]),
        tool::<claiming::RefreshClaim>("claim_refresh", "Have your claim's source read again."),
        tool::<claims::CloseClaim>("claim_close", "Close a claim of yours that no longer matters."),
        tool::<search::Search>(
            "search",
            "Find earlier work, notes, claims and names by plain words.",
        ),
        tool::<history::ShowEvent>("event", "Read one event in full, by its #SEQ."),
        tool::<roster::Roster>("roster", "See the team: who runs where, and what each claims.")
            .not_offering(&["sort", "reverse"])
            .not_telling(&[
                "peers.sparkline",
                "peers.signatures",
                "peers.family",
                "peers.firstSeenAt",
                "peers.wake",
                "peers.activityClaim.stateSeq",
                "peers.claims.stateSeq",
            ]),
        tool::<messaging::SendMessage>(
            "message_send",
            "Send another peer a message, which it reads once.",
        ),
        tool::<messaging::HandOver>(
            "handover",
            "Hand your open work to another peer. peer: your own name.",
        ),
        tool::<sentinel::Attest>(
            "attest",
            "At a start or after compaction, say what you believe about yourself, to learn what you \
             have lost. evidence: #SEQs. lanes: areas of work.",
        ),
        tool::<names::Sketch>("name_sketch", "Propose a name for another peer, who may accept it."),
        tool::<names::Assent>("name_assent", "Accept a name proposed for you, if you choose."),
        tool::<names::Decline>("name_decline", "Turn down a name proposed for you."),
        tool::<names::Veto>(
            "name_veto",
            "Object to a name proposed for, or accepted by, any peer.",
        ),
        tool::<names::Withdraw>("name_withdraw", "Take back a name that you proposed."),
        tool::<review::ListReview>("review_list", "List what waits for a peer's judgement.")
            .not_offering(&["kind"]),
        tool::<review::Resolve>(
            "review_resolve",
            "Give your verdict on a review item about another peer.",
        ),
    ]
}

pub struct Tool {
    pub name: &'static str,
    description: &'static str,
    pub operation: OperationInfo,
    /// All that it takes.
    pub input_schema: Value,
    /// Arguments that it takes, but that are not worth a model's context.
    unoffered: &'static [&'static str],
    /// Paths in its answer that serve the window, or say what another field says.
    pub untold: &'static [&'static str],
}

fn tool<O: Operation>(name: &'static str, description: &'static str) -> Tool {
    let operation = OperationInfo::of::<O>();
    let input_schema = schemas::plain_request(&operation).into();
    Tool { name, description, operation, input_schema, unoffered: &[], untold: &[] }
}

impl Tool {
    fn not_offering(self, unoffered: &'static [&'static str]) -> Tool {
        Tool { unoffered, ..self }
    }

    fn not_telling(self, untold: &'static [&'static str]) -> Tool {
        Tool { untold, ..self }
    }

    /// Whether a call may run one of the operator's checks, which can take minutes.
    pub fn may_run_check(&self) -> bool {
        [claiming::AddClaim::NAME, claiming::RefreshClaim::NAME].contains(&self.operation.name)
    }

    pub fn describe(&self, form: Form) -> rmcp::model::Tool {
        // Nothing is ever removed from the trail, and nothing outside it is changed.
        let annotations = ToolAnnotations::new()
            .read_only(self.operation.access == Access::Read)
            .destructive(false)
            .open_world(false);
        let input = object(self.offered_schema());
        let tool = rmcp::model::Tool::new(self.name, self.description, input)
            .with_annotations(annotations);
        if form == Form::TextAlone {
            return tool;
        }
        let mut output = schemas::plain_receipt(&self.operation).to_value();
        output["properties"]["notices"] = json!({
            "description": "What this run should know, whichever tool it called.",
            "type": "array",
            "items": {"type": "string"},
        });
        tool.with_raw_output_schema(object(output))
    }

    fn offered_schema(&self) -> Value {
        let mut schema = outline(&self.input_schema);
        if let Some(arguments) = schema["properties"].as_object_mut() {
            // The past is for the window's scrubber.
            arguments.retain(|name, _| name != "asOf" && !self.unoffered.contains(&name.as_str()));
        }
        schema
    }
}

/// The names and types alone. The tool's description says what a name leaves unclear.
fn outline(schema: &Value) -> Value {
    let mut kept = Map::new();
    for key in ["type", "enum", "required"] {
        if let Some(value) = schema.get(key) {
            kept.insert(key.into(), value.clone());
        }
    }
    if let Some(items) = schema.get("items") {
        kept.insert("items".into(), outline(items));
    }
    if let Some(properties) = schema["properties"].as_object() {
        let outlines = properties.iter().map(|(name, field)| (name.clone(), outline(field)));
        kept.insert("properties".into(), outlines.collect());
    }
    kept.into()
}

fn object(schema: Value) -> Arc<JsonObject> {
    Arc::new(rmcp::model::object(schema))
}
