use crate::kernel::Config;
use crate::kernel::prelude::*;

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

pub fn operator_name(call: &Call, config: &Config) -> Result<String> {
    let name = config.get::<OperatorName>()?.0.unwrap_or_else(|| call.app.host().login_name());
    text::label("the operator's name", &name)
}

/// The id of the present operator, who gets one at their first act.
pub fn operator_id(writer: &Writer) -> Result<Id> {
    let name = operator_name(writer.call, &*writer.call.config()?)?;
    if let Some(id) = writer.value("SELECT id FROM view.operators WHERE name = ?1", [&name])? {
        return Ok(id);
    }
    let id = writer.call.new_id('o');
    writer.append(Draft::new(&id, OperatorAdded {}, Text { text: name }).by(id.clone()))?;
    Ok(id)
}
