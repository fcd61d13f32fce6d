//! Proves that the trail was not edited, and derives the views from it again.

use std::path::PathBuf;

use crate::custody::export::{self, BundleFacts};
use crate::kernel::prelude::*;
use crate::kernel::{Head, Progress, Receipt, TRAIL_FILE, schemas};

pub struct Proofs;

impl Concept for Proofs {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Verify, Rebuild]
    }
}

/// Check that no event was edited, removed or reordered
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Verify {
    /// A head kept elsewhere. It reveals a cut tail or a full rewrite, which the chain alone cannot
    #[arg(long, value_name = "SEQ:HASH")]
    pub against: Option<String>,
    /// Check a bundle from `export`, in place of the trail. This needs no home
    #[arg(long, value_name = "FILE")]
    pub bundle: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
pub struct Verified {
    /// How many events were checked.
    pub events: Seq,
    /// The head to keep, as `--against` takes it.
    pub witness: String,
    /// What the bundle holds, if one was checked.
    pub bundle: Option<BundleFacts>,
}

impl Verify {
    /// The answer for a bundle, which takes no home. Its head is the bundle's.
    pub fn without_home(
        &self,
        now: Time,
        progress: &Progress,
    ) -> Result<Option<Receipt<Verified>>> {
        let Some(file) = &self.bundle else { return Ok(None) };
        let bundle = export::check_file(file, self.witness()?, progress)?;
        let head = bundle.head.clone();
        let data = Verified { events: head.seq, witness: head.to_string(), bundle: Some(bundle) };
        Ok(Some(Receipt {
            schema: schemas::receipt_name(Self::NAME),
            not_authority: NotAuthority,
            ratified: None,
            masked: None,
            as_of: now,
            head,
            data,
        }))
    }

    fn witness(&self) -> Result<Option<Head>> {
        match &self.against {
            Some(head) => Ok(Some(parse_head(head)?)),
            None => Ok(None),
        }
    }
}

impl Operation for Verify {
    const NAME: &str = "verify";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "verify --against \"$(cat kept-head.txt)\"";
    const FOLLOWS_CONFIG: bool = false;
    type Data = Verified;

    fn run(self, call: &Call) -> Result<Verified> {
        if let Some(receipt) = self.without_home(call.app.now(), call.progress)? {
            return Ok(receipt.data);
        }
        call.read_unfiltered(|_, trail| {
            let head = trail.head();
            // The first half is checked meanwhile.
            let report = |link: &wakeline_trail::Link| {
                call.progress.report_event(2 * (link.seq - head.seq / 2), head.seq)
            };
            trail.verify_in_halves(&call.app.home().join(TRAIL_FILE), self.witness()?, report)?;
            Ok(Verified { events: head.seq, witness: head.to_string(), bundle: None })
        })
    }
}

fn parse_head(text: &str) -> Result<Head> {
    let invalid =
        || Code::Invalid.because(format!("{text:?} is not a head: SEQ:HASH, with 64 hex digits"));
    let (seq, hash) = text.trim().split_once(':').ok_or_else(invalid)?;
    let seq: Seq = seq.parse().map_err(|_| invalid())?;
    let hash = hex::decode(hash).map_err(|_| invalid())?;
    if seq < 1 || hash.len() != 32 {
        return Err(invalid());
    }
    Ok(Head { seq, hash: hex::encode(hash) })
}

/// Drop every view and derive it again from the trail
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Rebuild {
    /// Refuse unless this build has this version of the rules
    #[arg(long, value_name = "N")]
    pub fold_version: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rebuilt {
    pub events: Seq,
    pub fold_version: u32,
}

impl Operation for Rebuild {
    const NAME: &str = "rebuild";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "rebuild";
    const FOLLOWS_CONFIG: bool = false;
    type Data = Rebuilt;

    fn run(self, call: &Call) -> Result<Rebuilt> {
        let fold_version = call.app.product().fold_version;
        if let Some(asked) = self.fold_version
            && asked != fold_version
        {
            return Err(Code::Unavailable
                .because(format!("this build has fold version {fold_version}, not {asked}")));
        }
        // Sound views must not be replaced by ones drawn from a damaged trail.
        Verify::default().run(call)?;
        call.rebuild_views()?;
        call.read(|reader| Ok(Rebuilt { events: reader.last_seq(), fold_version }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_head_is_read_with_its_line_end_and_in_any_case() {
        let head = parse_head(&format!("12:{}\n", "AB".repeat(32))).unwrap();
        assert_eq!(head.seq, 12);
        assert_eq!(head.hash, "ab".repeat(32));
    }

    #[test]
    fn a_head_needs_an_event_and_a_whole_hash() {
        let hash = "ab".repeat(32);
        for text in [format!("0:{hash}"), format!("x:{hash}"), "12:abcd".to_owned(), hash] {
            assert_eq!(parse_head(&text).unwrap_err().code, Code::Invalid, "{text}");
        }
    }
}
