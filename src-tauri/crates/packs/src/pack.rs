//! A pack, with every bound of the format checked.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::Result;
use crate::canonical::{STAMP, pack_digest};
use crate::field::{Document, Field};
use crate::hedge::Hedges;

pub(crate) const SCHEMA_VERSION: &str = "1.0.0";
const MOST_AXES: usize = 64;
const NAME_CHARS: usize = 128;

#[derive(Clone, Debug)]
pub struct Pack {
    pub id: String,
    pub version: String,
    pub description: String,
    pub threshold: f64,
    /// Empty only in a safety pack, which has neither axes nor a threshold.
    pub axes: Vec<Axis>,
    pub(crate) boundary_ids: Vec<String>,
    /// The seal of the report that ratified it.
    pub(crate) stamp: Option<String>,
    pub(crate) hedges: Hedges,
    pub(crate) document: Document,
}

/// One value of a pack.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "PackAxis")]
pub struct Axis {
    pub id: String,
    pub name: String,
    /// How much it cares about evidence, standing and scope, each from -1 to 1.
    pub direction: [f64; 3],
    pub weight: f64,
    pub note: Option<String>,
}

impl Pack {
    /// `path` is where the text came from: its stem must be the pack's id.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let document = Document::parse(path, text, pack_digest)?;
        let root = Field::root(path, &document.json);
        let schema_version = root.get("schema_version");
        if schema_version.text()? != SCHEMA_VERSION {
            return Err(schema_version.must_be(&format!("{SCHEMA_VERSION:?}")));
        }
        let threshold = root.get("alignment_threshold");
        let axes = root.get("value_axes");
        let is_safety_pack = threshold.is_missing() && axes.is_missing();
        let boundaries = root.get("boundary_ids").items()?;
        Ok(Self {
            id: read_id(&root.get("pack_id"), path)?,
            version: root.get("version").text()?,
            description: root.get("description").text()?,
            threshold: if is_safety_pack { 0.0 } else { threshold.number(0.0..=1.0)? },
            axes: if is_safety_pack { Vec::new() } else { read_axes(&axes)? },
            boundary_ids: boundaries.iter().map(read_name).collect::<Result<_>>()?,
            stamp: root.get(STAMP).optional(Field::text)?.filter(|stamp| !stamp.is_empty()),
            hedges: root.get("surface_preferences").optional(Hedges::read)?.unwrap_or_default(),
            document,
        })
    }

    /// What identifies the pack: it covers every field but the stamp, known to us or not.
    pub fn digest(&self) -> &str {
        &self.document.digest
    }

    pub fn text(&self) -> &str {
        &self.document.text
    }
}

/// Whether `id` names a pack's file inside a folder, and nothing else.
pub(crate) fn is_id(id: &str) -> bool {
    (1..=NAME_CHARS).contains(&id.len())
        && !id.contains(|c: char| c.is_control() || matches!(c, '/' | '\\' | ':'))
        && !id.contains("..")
        && !id.ends_with(".mastery_report")
}

fn read_id(field: &Field<'_>, path: &Path) -> Result<String> {
    let id = field.text()?;
    if is_id(&id) && path.file_stem().is_some_and(|stem| *stem == *id) {
        Ok(id)
    } else {
        Err(field.must_be("the file's name without `.json`"))
    }
}

fn read_name(field: &Field<'_>) -> Result<String> {
    field.text_of(1..=NAME_CHARS)
}

fn read_axes(field: &Field<'_>) -> Result<Vec<Axis>> {
    let items = field.items()?;
    if !(1..=MOST_AXES).contains(&items.len()) {
        return Err(field.must_be(&format!("a list of 1 to {MOST_AXES} axes")));
    }
    let mut axes = Vec::<Axis>::new();
    for item in items {
        let axis = read_axis(&item)?;
        if axes.iter().any(|earlier| earlier.id == axis.id) {
            return Err(item.get("axis_id").fault(format!("repeats {:?}", axis.id)));
        }
        axes.push(axis);
    }
    Ok(axes)
}

fn read_axis(field: &Field<'_>) -> Result<Axis> {
    let direction = field.get("direction");
    let parts = direction.items()?;
    let parts = parts.iter().map(|part| part.number(-1.0..=1.0)).collect::<Result<Vec<_>>>()?;
    Ok(Axis {
        id: read_name(&field.get("axis_id"))?,
        name: read_name(&field.get("name"))?,
        direction: parts.try_into().map_err(|_| direction.must_be("exactly 3 numbers"))?,
        weight: field.get("weight").number(0.0..=10.0)?,
        note: field.get("theological_note").optional(Field::text)?,
    })
}
