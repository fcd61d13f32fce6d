//! `pack score` and `pack compare`: what a pack would make of some work. Neither writes anything.

use std::path::{Path, PathBuf};

use wakeline_packs::{Measurements, Mode, Score};

use super::report::{self, measurements};
use super::{PackFolder, WakePack};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::team::{leases, peers};

const WORK_BYTES: u64 = 16 * 1024 * 1024;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PackTrial")]
pub struct Trial {
    pub pack: WakePack,
    pub measurements: Measurements,
    #[serde(flatten)]
    pub score: Score,
    /// What the pack puts before work with this score.
    pub hedge: Option<String>,
}

/// A draft can be tried too, which is how its author tunes it.
fn trial(call: &Call, folder: &PackFolder, id: &str, measurements: Measurements) -> Result<Trial> {
    let entry = folder.find(call.app.home(), id)?;
    entry.admit(Mode::Development)?;
    if !entry.is_ratified() {
        call.mark_unratified();
    }
    let pack = &entry.pack;
    let score = pack.score(&measurements);
    Ok(Trial {
        pack: WakePack {
            id: pack.id.clone(),
            digest: pack.digest().to_owned(),
            ratified: entry.is_ratified(),
        },
        measurements,
        hedge: pack.hedge(&score).map(str::to_owned),
        score,
    })
}

/// Score the work in a file by a pack
#[derive(Args, Deserialize, JsonSchema)]
pub struct ScoreWork {
    /// The pack's id
    pub id: String,
    /// {"pieces": [{"evidence", "standing", "scope"}]}, or the receipt of `wake show`, `sleep` or `persona run`
    pub file: PathBuf,
    #[command(flatten)]
    #[serde(flatten)]
    pub folder: PackFolder,
}

impl Operation for ScoreWork {
    const NAME: &str = "pack.score";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "pack score precision_first_v1 work.json";
    type Data = Trial;

    fn run(self, call: &Call) -> Result<Trial> {
        trial(call, &self.folder, &self.id, read_work(&self.file)?)
    }
}

fn read_work(path: &Path) -> Result<Measurements> {
    Ok(Measurements::parse(path, &text::read_file(path, WORK_BYTES)?)?)
}

/// Score one recorded wake by two packs
#[derive(Args, Deserialize, JsonSchema)]
pub struct ComparePacks {
    /// The first pack's id
    pub first: String,
    /// The second pack's id
    pub second: String,
    /// The wake's number [default: the latest that had work to measure]
    #[arg(long, value_name = "SEQ")]
    pub wake: Option<WakeId>,
    #[command(flatten)]
    #[serde(flatten)]
    pub folder: PackFolder,
}

#[derive(Serialize, JsonSchema)]
pub struct PackComparison {
    pub wake: WakeId,
    pub peer: Who,
    pub trials: Vec<Trial>,
}

impl Operation for ComparePacks {
    const NAME: &str = "pack.compare";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "pack compare default_general_v1 precision_first_v1 --wake 42";
    type Data = PackComparison;

    fn run(self, call: &Call) -> Result<PackComparison> {
        let wake = call.read(|reader| match self.wake {
            Some(wake) => leases::wake(reader, wake),
            None => leases::wake(reader, latest_measured(reader)?),
        })?;
        let peer = call.read(|reader| peers::who(reader, &wake.peer))?;
        let work = call.read(|reader| measurements(reader, &wake))?;
        let trials = vec![
            trial(call, &self.folder, &self.first, work)?,
            trial(call, &self.folder, &self.second, work)?,
        ];
        Ok(PackComparison { wake: wake.id, peer, trials })
    }
}

fn latest_measured(reader: &Reader) -> Result<WakeId> {
    report::latest_measured(reader)?.ok_or_else(|| {
        let error = Code::NotFound.because("no run has ended with work to measure");
        error.hint("Commits, checked claims and facts count. A run is scored when it ends.")
    })
}
