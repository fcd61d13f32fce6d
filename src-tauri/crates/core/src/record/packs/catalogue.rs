//! `pack list` and `pack check`.

use serde_json::json;
use wakeline_packs::{Axis, Boundary, Change, Entry, Gate, Origin, Seal};

use super::choice::{self, PackFolder, PackSettings};
use super::journal::{self, PackHistoryEntry};
use crate::kernel::prelude::*;

const LIST_LIMIT: usize = 100;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PackView {
    pub id: String,
    pub version: String,
    pub description: String,
    /// What identifies the pack: it covers every field but the stamp.
    pub digest: String,
    pub origin: Origin,
    pub ratified: bool,
    pub seal: Seal,
    /// This very version is the one last promoted. No wake uses any other from the home's `packs/`.
    pub promoted: bool,
    pub threshold: f64,
    pub axes: Vec<Axis>,
    /// The safety floor, then whatever else the pack declares.
    pub boundaries: Vec<Boundary>,
    /// From its report, if it has one.
    pub gates: Vec<Gate>,
    /// What promoting it would change.
    pub changes: Vec<Change>,
    /// The latest 50 ratifications and promotions of this id, newest first.
    pub history: Vec<PackHistoryEntry>,
}

impl PackView {
    pub(super) fn of(reader: &Reader, entry: &Entry) -> Result<PackView> {
        let pack = &entry.pack;
        Ok(PackView {
            id: pack.id.clone(),
            version: pack.version.clone(),
            description: pack.description.clone(),
            digest: pack.digest().to_owned(),
            origin: entry.origin,
            ratified: entry.is_ratified(),
            seal: entry.seal,
            promoted: journal::is_promoted(reader, pack)?,
            threshold: pack.threshold,
            axes: pack.axes.clone(),
            boundaries: pack.boundaries(),
            gates: entry.report.iter().flat_map(|report| report.gates.clone()).collect(),
            changes: pack.changes_from(choice::incumbent(reader, &pack.id)?.as_ref()),
            history: journal::history(reader, &pack.id)?,
        })
    }
}

/// List the identity packs
#[derive(Args, Deserialize, JsonSchema)]
pub struct ListPacks {
    #[command(flatten)]
    #[serde(flatten)]
    pub folder: PackFolder,
}

#[derive(Serialize, JsonSchema)]
pub struct PackList {
    pub packs: Vec<PackView>,
    /// Files that do not load as packs.
    pub faulty: Vec<FaultyPack>,
    /// How many packs are left out, past the first 100.
    pub omitted: usize,
    /// The pack of a wake that names none.
    pub default: String,
    /// Whether a wake may use an unratified pack.
    pub development: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct FaultyPack {
    pub id: String,
    pub fault: String,
}

impl Operation for ListPacks {
    const NAME: &str = "pack.list";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "pack list --packs drafts";
    type Data = PackList;

    fn run(self, call: &Call) -> Result<PackList> {
        let PackSettings { default, development } = call.setting()?;
        let shelf = self.folder.shelf(call.app.home());
        let ids = shelf.ids()?;
        let omitted = ids.len().saturating_sub(LIST_LIMIT);
        let mut list =
            PackList { packs: Vec::new(), faulty: Vec::new(), omitted, default, development };
        for id in ids.into_iter().take(LIST_LIMIT) {
            match shelf.find(&id) {
                Ok(entry) => list.packs.push(call.read(|reader| PackView::of(reader, &entry))?),
                Err(fault) => list.faulty.push(FaultyPack { id, fault: fault.to_string() }),
            }
        }
        Ok(list)
    }
}

/// Check a pack's bounds, seal and digest, as production does
#[derive(Args, Deserialize, JsonSchema)]
pub struct CheckPack {
    /// The pack's id
    pub id: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub folder: PackFolder,
}

impl Operation for CheckPack {
    const NAME: &str = "pack.check";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "pack check precision_first_v1";
    type Data = PackView;

    fn run(self, call: &Call) -> Result<PackView> {
        let entry = self.folder.find(call.app.home(), &self.id)?;
        let details = json!({"ratified": false, "seal": entry.seal, "digest": entry.pack.digest()});
        entry.check().map_err(|refusal| Error::from(refusal).details(details))?;
        call.read(|reader| PackView::of(reader, &entry))
    }
}
