//! Who the operator is: their name in the config, and the id that their events carry.

use super::edit;
use crate::kernel::prelude::*;
use crate::kernel::{Config, mask_secrets};
use crate::team::tombstones::Trace;

/// Stands in for a login name that was erased, which must not come back by itself.
const UNNAMED: &str = "unnamed operator";

/// Who the operator is. The default is the login name.
#[derive(Default, Deserialize)]
pub struct OperatorName(Option<String>);

impl Setting for OperatorName {
    const KEY: &str = "operator";

    fn check(&self) -> Result<()> {
        if let Some(name) = &self.0 {
            text::label("the name", name)?;
        }
        Ok(())
    }
}

/// An operator's first act. The body is their name.
#[derive(Serialize, Deserialize)]
pub struct OperatorAdded {}

impl Kind for OperatorAdded {
    const NAME: &str = "operator.added";
    type Subject = OperatorId;
    type Body = Text;

    fn tell(_: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("became an operator", "")
    }
}

pub fn operator_name(reader: &Reader, config: &Config) -> Result<String> {
    let named = config.get::<OperatorName>()?.0;
    let name = named.clone().unwrap_or_else(|| reader.host().login_name());
    let name = mask_secrets(&text::label("the operator's name", &name)?);
    let is_erased = named.is_none() && Trace::Operator(&name).is_erased(reader)?;
    Ok(if is_erased { UNNAMED.into() } else { name })
}

/// The present operator's id, which they lack until their first act, and their name.
pub fn present_operator(reader: &Reader) -> Result<(Option<OperatorId>, String)> {
    let name = operator_name(reader, &*reader.config()?)?;
    Ok((reader.value("SELECT id FROM view.operators WHERE name = ?1", [&name])?, name))
}

/// The id of the present operator, who gets one at their first act.
pub fn operator_id(writer: &Writer) -> Result<OperatorId> {
    let (id, name) = present_operator(writer)?;
    if let Some(id) = id {
        return Ok(id);
    }
    let id = OperatorId::new(&writer.random_hex::<8>());
    writer.append(Draft::new(&id, OperatorAdded {}, Text { text: name }).by(id.clone()))?;
    Ok(id)
}

pub fn resolve_operator(reader: &Reader, typed: &str) -> Result<OperatorId> {
    let typed = text::label("the operator", typed)?;
    match reader.value("SELECT id FROM view.operators WHERE ?1 IN (id, name)", [&typed])? {
        Some(id) => Ok(id),
        None => Err(Code::NotFound
            .because(format!("no operator has the id or name {typed:?}"))
            .hint("See `wakeline operator list`.")),
    }
}

/// Takes the operator's name out of the config, if they are among `erased`.
pub fn forget_operator(call: &Call, erased: &[Id]) -> Result<()> {
    let home = call.app.home();
    if !names_one_of(call, &Config::load(home)?, erased)? {
        return Ok(());
    }
    let _lock = call.lock(edit::EDIT_LOCK)?;
    // It may have been edited while this waited.
    let config = Config::load(home)?;
    if names_one_of(call, &config, erased)? {
        edit::remove(&config, OperatorName::KEY)?;
    }
    Ok(())
}

fn names_one_of(call: &Call, config: &Config, operators: &[Id]) -> Result<bool> {
    let Some(name) = config.get::<OperatorName>()?.0 else { return Ok(false) };
    match call.read(|reader| resolve_operator(reader, &name)) {
        Ok(operator) => Ok(operators.contains(&operator.to_id())),
        Err(error) if error.code == Code::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}

/// List the operators who have acted in this home
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListOperators {}

#[derive(Serialize, JsonSchema)]
pub struct Operator {
    pub id: OperatorId,
    pub name: String,
    /// Whether this is the one who asks.
    pub present: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct OperatorList {
    pub operators: Vec<Operator>,
}

impl Operation for ListOperators {
    const NAME: &str = "operator.list";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "operator list";
    type Data = OperatorList;

    fn run(self, call: &Call) -> Result<OperatorList> {
        call.read(|reader| {
            let (present, _) = present_operator(reader)?;
            let mut listed = Vec::new();
            for (id, name) in operators(reader)? {
                listed.push(Operator { present: present.as_ref() == Some(&id), id, name });
            }
            Ok(OperatorList { operators: listed })
        })
    }
}

/// None for an operator who was erased.
pub fn name_of_operator(db: &Db, operator: &OperatorId) -> Result<Option<String>> {
    db.value("SELECT name FROM view.operators WHERE id = ?1", [operator])
}

/// Every operator who has acted and is not erased, by name.
pub fn operators(db: &Db) -> Result<Vec<(OperatorId, String)>> {
    db.rows("SELECT id, name FROM view.operators ORDER BY name", [])
}
