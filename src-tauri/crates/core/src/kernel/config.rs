//! The operator's `config.toml`. Each concept declares its own keys.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Code, Error, Product, Result, text};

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
        SettingInfo { key: S::KEY, unknown_keys: |config| Ok(config.read::<S>()?.unknown_keys) }
    }
}

/// A setting as the file gives it.
#[derive(Default)]
struct Parsed<S> {
    setting: S,
    /// Keys inside it that this build does not know.
    unknown_keys: Vec<String>,
}

pub struct Config {
    pub path: PathBuf,
    pub text: String,
    pub values: Map<String, Value>,
}

impl Config {
    pub fn load(home: &Path) -> Result<Config> {
        let path = home.join("config.toml");
        let text = match text::read_file(&path, SIZE_LIMIT) {
            Ok(text) => text,
            Err(error) if error.code == Code::NotFound => String::new(),
            Err(error) => return Err(error),
        };
        Config::parse(path, text)
    }

    pub fn parse(path: PathBuf, text: String) -> Result<Config> {
        // The parser would keep a carriage return inside a string, such as a check's command.
        let plain = text.replace("\r\n", "\n");
        let values = toml_edit::de::from_str(&plain).map_err(|cause| {
            // The parser's own report quotes the line, which may hold a key.
            let offset = cause.span().unwrap_or_default().start;
            let line = plain[..offset].matches('\n').count() + 1;
            Code::Invalid
                .because(cause.message())
                .within(format_args!("{}, line {line}", path.display()))
        })?;
        Ok(Config { path, text, values })
    }

    pub fn get<S: Setting>(&self) -> Result<S> {
        Ok(self.read()?.setting)
    }

    fn read<S: Setting>(&self) -> Result<Parsed<S>> {
        let Some(value) = self.values.get(S::KEY) else { return Ok(Parsed::default()) };
        let mut unknown_keys = Vec::new();
        // The library writes `?` for an option or a newtype, which the file does not show.
        let mut note = |key: serde_ignored::Path| {
            unknown_keys.push(format!("{}.{key}", S::KEY).replace(".?.", "."));
        };
        let deserializer = serde_ignored::Deserializer::new(value, &mut note);
        let setting: S = serde_path_to_error::deserialize(deserializer)
            .map_err(|cause| self.at_key(S::KEY, Code::Invalid.because(cause.to_string())))?;
        setting.check().map_err(|error| self.at_key(S::KEY, error))?;
        Ok(Parsed { setting, unknown_keys })
    }

    fn at_key(&self, key: &str, error: Error) -> Error {
        let hint = "Mend it in the file, or with `wakeline config set`.";
        error.within(key).within(self.path.display()).hint(hint)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, serde::Deserialize)]
    struct Pool {
        size: u32,
    }

    impl Setting for Pool {
        const KEY: &str = "pool";

        fn check(&self) -> Result<()> {
            if self.size > 9 {
                return Err(Code::Invalid.because("too many"));
            }
            Ok(())
        }
    }

    fn parse(text: &str) -> Result<Config> {
        Config::parse("config.toml".into(), text.into())
    }

    #[test]
    fn a_home_without_a_config_has_the_defaults() {
        let home = tempfile::tempdir().unwrap();
        assert_eq!(Config::load(home.path()).unwrap().get::<Pool>().unwrap().size, 0);
    }

    #[test]
    fn a_syntax_error_names_its_line_without_quoting_it() {
        let error = parse("a = 1\r\nkey = hunter2\r\n").err().unwrap();
        assert!(error.message.starts_with("config.toml, line 2: "), "{error}");
        assert!(!error.message.contains("hunter2"), "{error}");
    }

    #[test]
    fn a_bad_value_names_its_file_and_key() {
        let mistyped = parse("pool.size = 'big'").unwrap().get::<Pool>().unwrap_err();
        assert!(mistyped.message.starts_with("config.toml: pool: size: "), "{mistyped}");
        let refused = parse("pool.size = 10").unwrap().get::<Pool>().unwrap_err();
        assert_eq!(refused.message, "config.toml: pool: too many");
    }

    #[test]
    fn an_unknown_key_is_listed_and_no_error() {
        let parsed = parse("[pool]\nsize = 3\nsise = 4").unwrap().read::<Pool>().unwrap();
        assert_eq!(parsed.setting.size, 3);
        assert_eq!(parsed.unknown_keys, ["pool.sise"]);
    }
}
