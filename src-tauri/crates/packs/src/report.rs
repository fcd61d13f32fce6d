//! The report of a ratification, and whether it vouches for a pack.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::canonical::report_seal;
use crate::field::Document;
use crate::{Error, Pack, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub schema_version: String,
    pub course_id: String,
    /// The digest of the pack.
    pub source_bundle_sha: String,
    pub validated_set_sha: String,
    pub course_sha256: String,
    pub plan_sha256: String,
    pub gates: Vec<Gate>,
    pub trace_hashes: Vec<String>,
    pub ratified: bool,
    pub issued_at: String,
    pub failure_reasons: Vec<String>,
    /// The seal.
    pub report_sha256: String,
}

/// One condition of ratification.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PackGate")]
pub struct Gate {
    pub name: String,
    pub passed: bool,
    pub measurement: String,
    pub threshold: String,
}

/// How a pack stands with its report. Production takes only `ratified`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "PackSeal")]
pub enum Seal {
    Ratified,
    Unratified,
    ReportMissing,
    Broken,
    ForeignReport,
    Edited,
    Failed,
}

impl Seal {
    /// Completes "The pack …".
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Ratified => "is ratified",
            Self::Unratified => "is unratified",
            Self::ReportMissing => "is stamped as ratified, but its report is missing",
            Self::Broken => "has a report that is not valid JSON, or whose seal is broken",
            Self::ForeignReport => "has a report that belongs to another pack",
            Self::Edited => "was edited after ratification",
            Self::Failed => "has a report that says it failed ratification",
        }
    }

    /// Also gives the report, where it can be read at all.
    pub(crate) fn judge(pack: &Pack, report_text: Option<&str>) -> (Self, Option<Report>) {
        let read = report_text.map(Report::read);
        let seal = match (&pack.stamp, &read) {
            (None, _) => Self::Unratified,
            (_, None) => Self::ReportMissing,
            (Some(stamp), Some(Ok((report, true)))) => report.vouches_for(pack, stamp),
            _ => Self::Broken,
        };
        (seal, read.and_then(Result::ok).map(|(report, _)| report))
    }
}

impl Report {
    /// The report, and whether its seal is intact.
    fn read(text: &str) -> Result<(Self, bool)> {
        let path = Path::new("report");
        let Document { json, digest, .. } = Document::parse(path, text, report_seal)?;
        let report: Self = serde_json::from_value(json)
            .map_err(|source| Error::Json { path: path.to_owned(), source })?;
        let is_intact = report.report_sha256 == digest;
        Ok((report, is_intact))
    }

    fn vouches_for(&self, pack: &Pack, stamp: &str) -> Seal {
        let names_the_pack = format!(".{}.", self.course_id).contains(&format!(".{}.", pack.id));
        match (self.report_sha256 == stamp, self.source_bundle_sha == pack.digest()) {
            (true, true) if self.ratified && self.gates.iter().all(|gate| gate.passed) => {
                Seal::Ratified
            }
            (true, true) => Seal::Failed,
            _ if names_the_pack => Seal::Edited,
            _ => Seal::ForeignReport,
        }
    }
}
