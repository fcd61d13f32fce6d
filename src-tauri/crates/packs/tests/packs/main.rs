mod bounds;
mod digests;
mod gate;
mod ratifying;
mod scoring;

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;
use wakeline_packs::{DEFAULT_PACK, Entry, Pack, Ratification, Result, Shelf};

fn built_in(id: &str) -> Entry {
    Shelf::default().find(id).expect("a built-in pack")
}

/// The default pack, unratified, under the id `mine`.
fn draft() -> Value {
    let mut json: Value = serde_json::from_str(built_in(DEFAULT_PACK).pack.text()).expect("JSON");
    json["pack_id"] = json!("mine");
    json["mastery_report_sha256"] = json!("");
    json
}

fn with(mut json: Value, pointer: &str, value: Value) -> Value {
    *json.pointer_mut(pointer).expect("a field of the pack") = value;
    json
}

fn parse(json: impl ToString) -> Result<Pack> {
    Pack::parse(Path::new("mine.json"), &json.to_string())
}

/// A folder of packs.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().expect("a temporary folder"))
    }

    fn with_ratified(json: &Value) -> Self {
        let folder = Self::new();
        let id = json["pack_id"].as_str().expect("an id");
        folder.write(&format!("{id}.json"), format!("{json:#}"));
        let ratification = Ratification::of(&folder.find(id).pack).expect("a pack with axes");
        ratification.write_to(folder.0.path(), id).expect("a writable folder");
        folder
    }

    fn shelf(&self) -> Shelf {
        Shelf { folder: Some(self.0.path().to_owned()), home: None }
    }

    fn find(&self, id: &str) -> Entry {
        self.shelf().find(id).expect("a pack that loads")
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).expect("a readable file")
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), text).expect("a writable folder");
    }

    fn edit(&self, name: &str, pointer: &str, value: Value) {
        let json = serde_json::from_str(&self.read(name)).expect("JSON");
        self.write(name, with(json, pointer, value).to_string());
    }
}
