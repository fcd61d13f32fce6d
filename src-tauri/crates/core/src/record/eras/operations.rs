//! `era list` and `era add`.

use super::{Declaration, Era, EraDeclared, list};
use crate::kernel::prelude::*;
use crate::record::engines::unmasked_engine_name;
use crate::team::peers;

#[derive(Serialize, JsonSchema)]
pub struct EraList {
    /// Oldest first. They never overlap.
    pub eras: Vec<Era>,
}

/// List the models that a peer has run on
#[derive(Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListEras {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// Show them as they were at this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

impl Operation for ListEras {
    const NAME: &str = "era.list";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "era list heron";
    type Data = EraList;

    fn run(self, call: &Call) -> Result<EraList> {
        call.read_as_of(self.as_of, |reader| {
            let peer = peers::resolve(reader, &self.peer)?;
            Ok(EraList { eras: list(reader, &peer)? })
        })
    }
}

/// Declare an era, in the past if need be. It outranks what was observed
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddEra {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// The model that it ran on
    #[arg(long, value_name = "M")]
    pub model: String,
    /// When the era began
    #[arg(long, value_name = "TIME")]
    pub since: Time,
    /// Without it, the era lasts until the next one that has no end
    #[arg(long, value_name = "TIME")]
    pub until: Option<Time>,
    /// The model's tier, such as frontier or small
    #[arg(long)]
    pub tier: Option<String>,
    /// The tool that ran it
    #[arg(long)]
    pub harness: Option<String>,
    /// Something that it could do, such as vision
    #[arg(long = "capability", value_name = "CAPABILITY")]
    #[serde(default)]
    pub capabilities: Vec<String>,
}

impl AddEra {
    fn declaration(&self) -> Result<Declaration> {
        let Some(engine) = unmasked_engine_name(&self.model)? else {
            return Err(Code::Invalid.because("the model is empty"));
        };
        let mut declaration = Declaration { engine, ..Declaration::default() };
        if let Some(tier) = &self.tier {
            declaration.tier = Some(text::label("the tier", tier)?);
        }
        if let Some(harness) = &self.harness {
            declaration.harness = Some(text::label("the harness", harness)?);
        }
        for capability in &self.capabilities {
            declaration.capabilities.push(text::label("a capability", capability)?);
        }
        Ok(declaration)
    }
}

impl Operation for AddEra {
    const NAME: &str = "era.add";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str =
        "era add heron --model gpt-5.2 --since 2026-06-01T00:00:00Z --until 2026-07-01T00:00:00Z";
    type Data = EraList;

    fn run(self, call: &Call) -> Result<EraList> {
        let AddEra { since, until, .. } = self;
        if until.is_some_and(|until| until <= since) {
            return Err(Code::Invalid.because("an era must end after it starts"));
        }
        if since > call.app.now() {
            return Err(Code::Invalid
                .because(format!("{since} is in the future, and an era describes what happened")));
        }
        let declaration = self.declaration()?;
        call.write(|writer| {
            let peer = peers::resolve_member(writer, &self.peer)?;
            let declared = EraDeclared { since, until, declared_at: Some(writer.now()) };
            writer.append(Draft::new(&peer, declared, declaration).at(since))?;
            Ok(EraList { eras: list(writer, &peer)? })
        })
    }
}
