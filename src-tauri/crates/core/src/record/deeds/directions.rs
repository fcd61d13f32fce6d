//! From a commit's paths to the directions that it served.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::kernel::mask_secrets;
use crate::kernel::prelude::*;

pub const UNATTRIBUTED: &str = "unattributed";
const ROOT: &str = "(root)";

/// Globs by the name of their direction. A path that several match goes to the longest glob.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Mapping(BTreeMap<String, Vec<String>>);

impl Setting for Mapping {
    const KEY: &str = "directions";

    fn check(&self) -> Result<()> {
        Mapper::new(self).map(drop)
    }
}

/// The mapping changed. Views use the latest one for the whole record.
#[derive(Serialize, Deserialize)]
pub struct DirectionsMapped {}

impl Kind for DirectionsMapped {
    const NAME: &str = "directions.mapped";
    type Subject = Id;
    type Body = Mapping;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new(
            "mapped directions",
            entry.text(|mapping| mapping.0.keys().cloned().collect::<Vec<_>>().join(", ")),
        )
    }
}

pub(super) struct Mapper {
    globs: GlobSet,
    /// For each glob, its length and its direction.
    rules: Vec<(usize, String)>,
}

impl Mapper {
    fn new(mapping: &Mapping) -> Result<Mapper> {
        let invalid = |cause: globset::Error| Code::Invalid.because(cause.to_string());
        let (mut globs, mut rules) = (GlobSetBuilder::new(), Vec::new());
        for (name, patterns) in &mapping.0 {
            for pattern in patterns {
                globs.add(
                    GlobBuilder::new(pattern).literal_separator(true).build().map_err(invalid)?,
                );
                rules.push((pattern.len(), text::label("a direction", name)?));
            }
        }
        Ok(Mapper { globs: globs.build().map_err(invalid)?, rules })
    }

    pub fn of(fold: &Fold) -> Result<Rc<Mapper>> {
        fold.memo(|| Mapper::new(&journaled(fold, applied(fold)?)?))
    }

    pub fn directions(&self, paths: &[String]) -> Vec<String> {
        let directions: BTreeSet<&str> = paths.iter().map(|path| self.direction(path)).collect();
        directions.into_iter().map(str::to_owned).collect()
    }

    fn direction<'a>(&'a self, path: &'a str) -> &'a str {
        match self.globs.matches(path).into_iter().map(|index| &self.rules[index]).max() {
            Some((_, name)) => name,
            None => path.match_indices('/').take(2).last().map_or(ROOT, |(end, _)| &path[..end]),
        }
    }
}

fn applied(db: &Db) -> Result<Option<Seq>> {
    db.value("SELECT seq FROM view.mapping", [])
}

fn latest(db: &Db) -> Result<Option<Seq>> {
    Ok(db.seqs(Filter::of::<DirectionsMapped>().newest_first().limit(1))?.pop())
}

/// Binds a new generation of views to the latest mapping, so that it maps every path alike.
pub(super) fn fix_mapping(fold: &Fold) -> Result<()> {
    fold.execute("INSERT INTO view.mapping (seq) VALUES (?1)", [latest(fold)?])?;
    Ok(())
}

fn journaled(trail: &Unfiltered, seq: Option<Seq>) -> Result<Mapping> {
    let Some(seq) = seq else { return Ok(Mapping::default()) };
    Ok(trail.entry::<DirectionsMapped>(seq)?.body.unwrap_or_default())
}

pub(super) fn follow_config(call: &Call) -> Result<()> {
    // As it is stored, so that it compares equal next time.
    let Mapping(mut globs) = call.setting()?;
    globs.values_mut().flatten().for_each(|glob| *glob = mask_secrets(glob));
    let mapping = Mapping(globs);
    let is_new = |db: &Unfiltered| Ok::<_, Error>(journaled(db, latest(db)?)? != mapping);
    if call.read_unfiltered(|_, trail| is_new(trail))? {
        call.write(|writer| match is_new(writer.unfiltered())? {
            true => writer
                .append(Draft::new(&Id::team(), DirectionsMapped {}, mapping.clone()))
                .map(drop),
            false => Ok(()),
        })?;
    }
    // A rebuild that was already under way finishes with the older mapping.
    while call.read(|reader| Ok(applied(reader)? != latest(reader)?))? {
        call.rebuild_views()?;
    }
    Ok(())
}
