//! Puts a backup's config, packs and connections into the home. Whatever they replace is kept.

use std::path::{Path, PathBuf};

use serde_json::Value;
use wakeline_host::{FileMode, create_private_dir, replace_file};

use super::config::{self, WaitingCheck};
use super::files::{self, CONFIG, Files};
use crate::kernel::Config;
use crate::kernel::prelude::*;
use crate::runs::connections::REGISTRY_FILE;
use crate::team::settings::{self, OperatorName};
use crate::team::tombstones::Trace;

/// What a restore did to the home's files besides its trail.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RestoredFiles {
    /// Those that it wrote, as paths within the home.
    pub written: Vec<String>,
    /// Where the home's own forms of them are kept.
    pub kept: Vec<PathBuf>,
    /// Why the backup's config was not restored.
    pub config_fault: Option<String>,
    pub waiting_checks: Vec<WaitingCheck>,
    /// A backup holds no key, so these need theirs again.
    pub endpoints_without_keys: Vec<String>,
}

/// The config of a backup, if it has a sound one, without the name of an operator who was erased.
/// Either the backup's trail or the live one may know of that erasure.
pub fn saved_config(saved: &Files, staged: &Call, live: &Call) -> Result<Option<Config>> {
    let Some(content) = saved.get(CONFIG) else { return Ok(None) };
    let config = Config::parse(CONFIG.into(), text::decode(content)?.to_owned())?;
    config.unknown_keys(staged.app.product())?;
    if !config.values.contains_key(OperatorName::KEY) {
        return Ok(Some(config));
    }
    let name = staged.read(|reader| settings::operator_name(reader, &config))?;
    // An erased operator may have come back under the same name.
    let operators = staged.read(|reader| settings::operators(reader))?;
    if operators.iter().any(|(_, known)| *known == name) {
        return Ok(Some(config));
    }
    for trail in [staged, live] {
        if trail.read(|reader| Trace::Operator(&name).is_erased(reader))? {
            return Ok(Some(without_operator(&config)?));
        }
    }
    Ok(Some(config))
}

fn without_operator(config: &Config) -> Result<Config> {
    let text = settings::with_key(&config.text, OperatorName::KEY, Value::Null)?;
    Config::parse(config.path.clone(), text)
}

/// Writes the files that differ from the home's. `kept` is the folder of the replaced trail.
pub fn unpack(
    call: &Call,
    saved: &Files,
    saved_config: Result<Option<Config>>,
    kept: &Path,
) -> Result<RestoredFiles> {
    let _lock = call.lock(settings::EDIT_LOCK)?;
    let home = call.app.home();
    let own = files::read_from(home)?;
    let mut restored = RestoredFiles::default();
    for (path, content) in saved {
        if path == CONFIG || own.get(path) == Some(content) {
            continue;
        }
        // The home's connections match the agents' settings, which a restore does not take back.
        if path == REGISTRY_FILE && own.contains_key(path) {
            continue;
        }
        if let Some(own_content) = own.get(path) {
            restored.kept.push(write(kept, path, own_content)?);
        }
        write(home, path, content)?;
        restored.written.push(path.clone());
    }
    match saved_config {
        Ok(Some(config)) => unpack_config(home, &own, &config, kept, &mut restored)?,
        Ok(None) => {}
        Err(fault) => restored.config_fault = Some(fault.message),
    }
    Ok(restored)
}

fn unpack_config(
    home: &Path,
    own_files: &Files,
    saved: &Config,
    kept: &Path,
    restored: &mut RestoredFiles,
) -> Result<()> {
    let (own, to_keep) = match Config::load(home) {
        // The home's operator stays in its config, where an erasure looks for the name.
        Ok(own) => {
            let to_keep = without_operator(&own)?.text.into_bytes();
            (own, to_keep)
        }
        // One that cannot be read gives way whole.
        Err(_) => {
            let to_keep = own_files.get(CONFIG).cloned().unwrap_or_default();
            (Config::parse(home.join(CONFIG), String::new())?, to_keep)
        }
    };
    let merged = config::merged(&own, saved)?;
    if merged.text != own.text {
        if !to_keep.is_empty() {
            restored.kept.push(write(kept, CONFIG, &to_keep)?);
        }
        settings::save(&merged)?;
        restored.written.push(CONFIG.to_owned());
    }
    restored.waiting_checks = config::waiting_checks(&merged);
    restored.endpoints_without_keys = config::endpoints_without_keys(&merged);
    Ok(())
}

fn write(home: &Path, path: &str, content: &[u8]) -> Result<PathBuf> {
    let file = home.join(path);
    let folder = file.parent().unwrap_or(home);
    create_private_dir(folder).map_err(Error::file(folder))?;
    replace_file(&file, content, FileMode::Private).map_err(Error::file(&file))?;
    Ok(file)
}
