//! Whether a home keeps text. It keeps none until the operator has been told, and a "no" lasts.

use crate::kernel::Config;
use crate::kernel::prelude::*;
use crate::team::settings;

/// What the operator is told by a command that turns it on.
pub const TEXT_NOTICE: &str = "Wakeline keeps short, masked excerpts of prompts, answers, plans and \
    commands, which only you and that peer can read. --no-text turns this off.";

/// `None` until it has been decided.
#[derive(Default, Deserialize)]
pub struct KeepText(Option<bool>);

impl Setting for KeepText {
    const KEY: &str = "keep_text";
}

/// Fails closed: a config that cannot be read keeps nothing.
pub fn keeps_text(reader: &Reader) -> bool {
    matches!(reader.setting::<KeepText>(), Ok(KeepText(Some(true))))
}

/// What [`allow_text`] would answer.
pub fn would_keep_text(call: &Call, no_text: bool) -> Result<bool> {
    Ok(!no_text && call.setting::<KeepText>()?.0 != Some(false))
}

/// Turns it off for `no_text`, and else on, unless the operator has said no. Returns whether it is on.
pub fn allow_text(call: &Call, no_text: bool) -> Result<bool> {
    let _lock = call.lock(settings::EDIT_LOCK)?;
    let config = Config::load(call.app.home())?;
    let decided = config.get::<KeepText>()?.0;
    let keeps = !no_text && decided != Some(false);
    if decided != Some(keeps) {
        let text = settings::with_key(&config.text, KeepText::KEY, keeps.into())?;
        settings::save(&Config::parse(config.path.clone(), text)?)?;
    }
    Ok(keeps)
}
