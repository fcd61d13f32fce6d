//! The operator's `config.toml`. Each concept declares its own keys.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Code, Product, Result, text};

const SIZE_LIMIT: u64 = 1024 * 1024;

/// One top-level key of the config. Where it is absent, the default holds.
pub trait Setting: DeserializeOwned + Default {
    const KEY: &'static str;

    /// Checks what the type alone does not.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

/// A [`Setting`] without its type.
pub struct SettingInfo {
    key: &'static str,
    unknown_keys: fn(&Config) -> Result<Vec<String>>,
}

impl SettingInfo {
    pub fn of<S: Setting>() -> SettingInfo {
        SettingInfo { key: S::KEY, unknown_keys: |config| Ok(config.read::<S>()?.1) }
    }
}

pub struct Config {
    pub path: PathBuf,
    pub text: String,
    pub values: Map<String, Value>,
}

impl Config {
    pub fn load(home: &Path) -> Result<Config> {
        let path = home.join("config.toml");
        match text::read_file(&path, SIZE_LIMIT) {
            Err(error) if error.code == Code::NotFound => Config::parse(path, String::new()),
            text => Config::parse(path, text?),
        }
    }

    pub fn parse(path: PathBuf, text: String) -> Result<Config> {
        // The parser would keep a carriage return inside a string, such as a check's command.
        let plain = text.replace("\r\n", "\n");
        let values = toml_edit::de::from_str(&plain).map_err(|cause| {
            // The parser's own report quotes the line, which may hold a key.
            let line = plain[..cause.span().map_or(0, |span| span.start)].matches('\n').count() + 1;
            Code::Invalid
                .because(cause.message())
                .within(format_args!("{}, line {line}", path.display()))
        })?;
        Ok(Config { path, text, values })
    }

    pub fn get<S: Setting>(&self) -> Result<S> {
        Ok(self.read()?.0)
    }

    fn read<S: Setting>(&self) -> Result<(S, Vec<String>)> {
        let Some(value) = self.values.get(S::KEY) else { return Ok(Default::default()) };
        let mut unknown = Vec::new();
        // The library writes `?` for an option or a newtype, which the file does not show.
        let mut note = |key: serde_ignored::Path| {
            unknown.push(format!("{}.{key}", S::KEY).replace(".?.", "."))
        };
        serde_path_to_error::deserialize(serde_ignored::Deserializer::new(value, &mut note))
            .map_err(|cause| Code::Invalid.because(cause.to_string()))
            .and_then(|setting: S| setting.check().map(|()| (setting, unknown)))
            .map_err(|error| error.within(S::KEY).within(self.path.display()))
            .map_err(|error| error.hint("Mend it in the file, or with `wakeline config set`."))
    }

    /// Checks every setting, and lists the keys that this build does not know.
    pub fn unknown_keys(&self, product: &Product) -> Result<Vec<String>> {
        let settings: Vec<SettingInfo> =
            product.concepts.iter().flat_map(|concept| concept.settings()).collect();
        let mut unknown = Vec::new();
        for key in self.values.keys() {
            match settings.iter().find(|setting| setting.key == key) {
                Some(setting) => unknown.extend((setting.unknown_keys)(self)?),
                None => unknown.push(key.clone()),
            }
        }
        Ok(unknown)
    }
}
