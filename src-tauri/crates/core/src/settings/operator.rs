use crate::erasure::{self, Mark};
use crate::kernel::prelude::*;
use crate::kernel::{Config, mask_secrets};

/// Stands in for a login name that was erased, which must not come back by itself.
const UNNAMED: &str = "unnamed operator";

/// Who the operator is. The default is the login name.
#[derive(Default, Deserialize)]
pub struct OperatorName(Option<String>);

impl Setting for OperatorName {
    const KEY: &str = "operator";

    fn check(&self) -> Result<()> {
        self.0.iter().try_for_each(|name| text::label("the name", name).map(drop))
    }
}

/// An operator's first act. The body is their name.
#[derive(Serialize, Deserialize)]
pub struct OperatorAdded {}

impl Kind for OperatorAdded {
    const NAME: &str = "operator.added";
    type Body = Text;

    fn tell(_: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("became an operator", "")
    }
}

pub fn operator_name(reader: &Reader, config: &Config) -> Result<String> {
    let named = config.get::<OperatorName>()?.0;
    let name = named.clone().unwrap_or_else(|| reader.call.app.host().login_name());
    let name = mask_secrets(&text::label("the operator's name", &name)?);
    let is_erased =
        named.is_none() && erasure::remembers(reader, &Mark::Operator(&name).under(reader))?;
    Ok(if is_erased { UNNAMED.into() } else { name })
}

/// The present operator's id, which they lack until their first act, and their name.
pub fn present_operator(reader: &Reader) -> Result<(Option<Id>, String)> {
    let name = operator_name(reader, &*reader.call.config()?)?;
    Ok((reader.value("SELECT id FROM view.operators WHERE name = ?1", [&name])?, name))
}

/// The id of the present operator, who gets one at their first act.
pub fn operator_id(writer: &Writer) -> Result<Id> {
    let (id, name) = present_operator(writer)?;
    if let Some(id) = id {
        return Ok(id);
    }
    let id = writer.call.new_id('o');
    writer.append(Draft::new(&id, OperatorAdded {}, Text { text: name }).by(id.clone()))?;
    Ok(id)
}

pub fn resolve_operator(reader: &Reader, typed: &str) -> Result<Id> {
    let typed = text::label("the operator", typed)?;
    reader.value("SELECT id FROM view.operators WHERE ?1 IN (id, name)", [&typed])?.ok_or_else(
        || {
            Code::NotFound
                .because(format!("no operator has the id or name {typed:?}"))
                .hint("See `wakeline operator list`.")
        },
    )
}

/// Takes the operator's name out of the config, if they are among `erased`.
pub fn forget_operator(writer: &Writer, erased: &[Id]) -> Result<()> {
    let config = Config::load(writer.call.app.home())?;
    let Some(name) = config.get::<OperatorName>()?.0 else { return Ok(()) };
    match resolve_operator(writer, &name) {
        Ok(operator) if erased.contains(&operator) => {
            super::edit::remove(&config, OperatorName::KEY)
        }
        _ => Ok(()),
    }
}

/// List the operators who have acted in this home
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListOperators {}

#[derive(Serialize, JsonSchema)]
pub struct Operator {
    pub id: Id,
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
            let operator =
                |(id, name)| Operator { present: present.as_ref() == Some(&id), id, name };
            let rows = reader.rows("SELECT id, name FROM view.operators ORDER BY name", [])?;
            Ok(OperatorList { operators: rows.into_iter().map(operator).collect() })
        })
    }
}
