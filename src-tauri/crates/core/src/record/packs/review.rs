//! `pack ratify` and `pack promote`: the two operations that write packs, both the operator's alone.

use serde_json::json;
use wakeline_packs::{Mode, Origin, Ratification};

use super::catalogue::PackView;
use super::choice::{PackFolder, home_folder};
use super::journal::{self, PackAct};
use crate::kernel::prelude::*;
use crate::team::leases;

/// Try a pack on the probe set; if it passes, write its sealed report and stamp it
#[derive(Args, Deserialize, JsonSchema)]
pub struct RatifyPack {
    /// The pack's id
    pub id: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub folder: PackFolder,
}

impl Operation for RatifyPack {
    const NAME: &str = "pack.ratify";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "pack ratify audit_v1 --packs drafts";
    type Data = PackView;

    fn run(self, call: &Call) -> Result<PackView> {
        let shelf = self.folder.shelf(call.app.home());
        let entry = shelf.find(&self.id)?;
        let ratification = Ratification::of(&entry.pack)?;
        let report = &ratification.report;
        if !report.ratified {
            call.write(|writer| journal::record(writer, &entry.pack, PackAct::Rejected))?;
            let reasons = report.failure_reasons.join(". ");
            let error =
                Code::Invalid.because(format!("pack {} fails ratification: {reasons}", self.id));
            let error =
                error.hint("No file was changed. Adjust the threshold, weights or directions.");
            return Err(error.details(json!({"ratified": false, "gates": report.gates})));
        }
        if !entry.is_ratified() || entry.report.as_ref() != Some(report) {
            let (Some(folder), Origin::Folder) = (&shelf.folder, entry.origin) else {
                let error = Code::Denied.because("only `pack promote` writes the home's packs/");
                return Err(error.hint("Move the pack to a folder of your own, ratify it there with --packs, then promote it."));
            };
            ratification.write_to(folder, &self.id)?;
        }
        let entry = shelf.find(&self.id)?;
        call.write(|writer| {
            journal::record(writer, &entry.pack, PackAct::Ratified)?;
            PackView::of(writer, &entry)
        })
    }
}

/// Copy a ratified pack into the home, where every wake can use it
#[derive(Args, Deserialize, JsonSchema)]
pub struct PromotePack {
    /// The pack's id
    pub id: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub folder: PackFolder,
    /// Confirm the promotion
    #[arg(long)]
    #[serde(default)]
    pub yes: bool,
    /// Refuse unless the pack still has this digest, the one that was reviewed
    #[arg(long)]
    pub digest: Option<String>,
}

impl Operation for PromotePack {
    const NAME: &str = "pack.promote";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "pack promote audit_v1 --packs drafts";
    /// Its `changes` are those that the promotion made.
    type Data = PackView;

    fn run(self, call: &Call) -> Result<PackView> {
        let entry = self.folder.find(call.app.home(), &self.id)?;
        entry.admit(Mode::Production)?;
        if self.digest.is_some_and(|reviewed| reviewed != entry.pack.digest()) {
            let error = Code::Conflict
                .because(format!("pack {} has changed since it was reviewed", self.id));
            return Err(error.hint("Look at the difference again."));
        }
        let PackView { changes, digest, .. } = call.read(|reader| PackView::of(reader, &entry))?;
        if !self.yes {
            let changed = text::counted(changes.len(), "field");
            let error = Code::Denied.because(format!(
                "promoting {} changes {changed}, and needs your confirmation",
                self.id
            ));
            return Err(error
                .hint("Run it again with --yes.")
                .details(json!({"changes": changes, "digest": digest})));
        }
        // The copy replaces the promoted version, so first make sure that the trail takes a write.
        call.write(|_| Ok(()))?;
        // A copy without its event is one that no wake may use, so none begins between the two.
        let _no_wakes = leases::hold_back_wakes(call)?;
        entry.copy_to(&home_folder(call.app.home()))?;
        call.write(|writer| {
            journal::record(writer, &entry.pack, PackAct::Promoted)?;
            Ok(PackView { changes, origin: Origin::Home, ..PackView::of(writer, &entry)? })
        })
    }
}
