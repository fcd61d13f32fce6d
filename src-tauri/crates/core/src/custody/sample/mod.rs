//! A team to try Wakeline on. It lives in a home of its own, and is made through the real operations.

mod night;
mod project;
mod shifts;
mod stage;
mod story;
mod today;

use std::path::PathBuf;

use crate::kernel::prelude::*;

/// Inside the home that asked for it.
pub const SAMPLE_HOME: &str = "sample";

pub struct Samples;

impl Concept for Samples {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![MakeSample]
    }
}

/// Make a sample team in a home of its own. An earlier sample is replaced
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MakeSample {}

#[derive(Serialize, JsonSchema)]
pub struct Sample {
    pub home: PathBuf,
}

impl Operation for MakeSample {
    const NAME: &str = "sample";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "sample";
    type Data = Sample;

    fn run(self, call: &Call) -> Result<Sample> {
        let home = call.app.home().join(SAMPLE_HOME);
        if home.exists() {
            std::fs::remove_dir_all(&home).map_err(Error::file(&home))?;
        }
        story::play(&stage::Stage::new(&home, call.app)?)?;
        Ok(Sample { home })
    }
}
