//! The operator and their `config.toml`.

mod edit;
mod operator;

pub use edit::{ConfigData, EDIT_LOCK, SetConfig, ShowConfig, save, with_key};
pub use operator::{
    ListOperators, OperatorAdded, OperatorList, OperatorName, forget_operator, name_of_operator,
    operator_id, operator_name, operators, present_operator, resolve_operator,
};

use crate::kernel::prelude::*;

pub struct Settings;

impl Concept for Settings {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ShowConfig, SetConfig, ListOperators]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![OperatorAdded]
    }

    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<OperatorName>()]
    }

    fn views(&self) -> &'static str {
        "CREATE TABLE view.operators (id TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        if let Some(Entry { subject, body: Some(body), .. }) = event.decode::<OperatorAdded>()? {
            fold.execute(
                "INSERT INTO view.operators (id, name) VALUES (?1, ?2)",
                (subject, body.text),
            )?;
        }
        Ok(())
    }

    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        if event.is::<OperatorAdded>() {
            fold.execute("DELETE FROM view.operators WHERE id = ?1", [&event.subject])?;
        }
        Ok(())
    }

    fn follow_config(&self, call: &Call) -> Result<()> {
        let config = call.config()?;
        for key in config.unknown_keys(call.app.product())? {
            tracing::warn!(
                "{}: the key {key:?} is not known, and has no effect",
                config.path.display()
            );
        }
        Ok(())
    }
}
