//! Where packs are found, and the gate that they pass on the way to a wake.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wakeline_host::{FileMode, replace_file};

use crate::pack::is_id;
use crate::{Error, FILE_BYTES, Pack, Ratification, Report, Result, Seal};

macro_rules! embed {
    ($($id:literal),*) => {
        [$((
            $id,
            include_str!(concat!("../builtin/", $id, ".json")),
            include_str!(concat!("../builtin/", $id, ".mastery_report.json")),
        )),*]
    };
}

/// Id, pack and report.
const BUILT_IN: [(&str, &str, &str); 3] =
    embed!("default_general_v1", "precision_first_v1", "generosity_first_v1");

/// Where a pack was found, in the order of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "PackOrigin")]
pub enum Origin {
    /// The folder given with `--packs`.
    Folder,
    Home,
    BuiltIn,
}

impl Origin {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Folder => "--packs",
            Self::Home => "the home",
            Self::BuiltIn => "built in",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Production,
    /// Takes a pack whatever its seal says.
    Development,
}

/// The folders that are searched before the built-in packs.
#[derive(Clone, Debug, Default)]
pub struct Shelf {
    pub folder: Option<PathBuf>,
    /// The home's `packs/`, which need not exist.
    pub home: Option<PathBuf>,
}

/// A pack and the report that lay beside it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub pack: Pack,
    pub report: Option<Report>,
    pub seal: Seal,
    pub origin: Origin,
    report_text: Option<String>,
}

impl Shelf {
    /// The first place that holds the pack's file wins whole, even if that file is faulty.
    pub fn find(&self, id: &str) -> Result<Entry> {
        if !is_id(id) {
            return Err(Error::InvalidId(id.to_owned()));
        }
        for (origin, folder) in self.folders()? {
            let path = folder.join(pack_file(id));
            if let Some(text) = read(&path)? {
                let pack = Pack::parse(&path, &text)?;
                return Ok(Entry::new(pack, read(&folder.join(report_file(id)))?, origin));
            }
        }
        let built_in = BUILT_IN.into_iter().find(|&(known, ..)| known == id);
        let (_, text, report) = built_in.ok_or_else(|| Error::NotFound(id.to_owned()))?;
        let pack = Pack::parse(Path::new(&pack_file(id)), text)?;
        Ok(Entry::new(pack, Some(report.to_owned()), Origin::BuiltIn))
    }

    pub fn ids(&self) -> Result<BTreeSet<String>> {
        let mut ids = BTreeSet::from(BUILT_IN.map(|(id, ..)| id.to_owned()));
        for (_, folder) in self.folders()? {
            for file in fs::read_dir(folder).map_err(at(folder))? {
                let name = file.map_err(at(folder))?.file_name();
                let id = name.to_str().and_then(|name| name.strip_suffix(".json"));
                if let Some(id) = id
                    && is_id(id)
                {
                    ids.insert(id.to_owned());
                }
            }
        }
        Ok(ids)
    }

    /// A mistyped `--packs` is an error, or a built-in pack would quietly stand in.
    fn folders(&self) -> Result<Vec<(Origin, &Path)>> {
        if self.folder.is_some() || self.home.is_some() {
            wakeline_host::expect_no_transaction("a folder of packs");
        }
        let mut folders = Vec::new();
        if let Some(folder) = self.folder.as_deref() {
            fs::read_dir(folder).map_err(at(folder))?;
            folders.push((Origin::Folder, folder));
        }
        if let Some(home) = self.home.as_deref()
            && home.is_dir()
        {
            folders.push((Origin::Home, home));
        }
        Ok(folders)
    }
}

impl Entry {
    fn new(pack: Pack, report_text: Option<String>, origin: Origin) -> Self {
        let (seal, report) = Seal::judge(&pack, report_text.as_deref());
        Self { pack, report, seal, origin, report_text }
    }

    pub fn is_ratified(&self) -> bool {
        self.seal == Seal::Ratified
    }

    /// The production gate.
    pub fn check(&self) -> Result<()> {
        if self.is_ratified() {
            return Ok(());
        }
        Err(Error::Refused { id: self.pack.id.clone(), seal: self.seal })
    }

    /// Whether work may be scored by this pack.
    pub fn admit(&self, mode: Mode) -> Result<()> {
        match mode {
            _ if self.pack.axes.is_empty() => Err(Error::NoAxes { id: self.pack.id.clone() }),
            Mode::Production => self.check(),
            Mode::Development => Ok(()),
        }
    }

    /// Writes the bytes that were checked, not whatever the source files hold by now.
    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        write_pair(folder, &self.pack.id, self.pack.text(), self.report_text.as_deref())
    }
}

impl Ratification {
    pub fn write_to(&self, folder: &Path, id: &str) -> Result<()> {
        write_pair(folder, id, &self.pack_text, Some(&self.report_text))
    }
}

pub(crate) fn pack_file(id: &str) -> String {
    format!("{id}.json")
}

fn report_file(id: &str) -> String {
    format!("{id}.mastery_report.json")
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |source| Error::Io { path: path.to_owned(), source }
}

fn read(path: &Path) -> Result<Option<String>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(at(path)(error)),
        Ok(file) if !file.is_file() => Err(at(path)(io::Error::other("not a regular file"))),
        Ok(file) if file.len() > FILE_BYTES as u64 => Err(Error::TooLarge(path.to_owned())),
        Ok(_) => fs::read_to_string(path).map(Some).map_err(at(path)),
    }
}

/// Each file is replaced whole. A crash between the two leaves a pair that the gate refuses.
fn write_pair(folder: &Path, id: &str, pack: &str, report: Option<&str>) -> Result<()> {
    wakeline_host::expect_no_transaction("a folder of packs");
    fs::create_dir_all(folder).map_err(at(folder))?;
    if let Some(report) = report {
        write(&folder.join(report_file(id)), report)?;
    }
    write(&folder.join(pack_file(id)), pack)
}

fn write(path: &Path, text: &str) -> Result<()> {
    replace_file(path, text.as_bytes(), FileMode::Plain).map_err(at(path))?;
    Ok(())
}
