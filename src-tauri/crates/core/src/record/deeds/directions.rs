//! From a commit's paths to the directions that it served.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::kernel::prelude::*;
use crate::kernel::{EVERY_FIELD, mask_place};

pub const UNATTRIBUTED: &str = "unattributed";
const ROOT: &str = "(root)";

/// Globs by the name of their direction. A path that several match goes to the longest glob.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Mapping(BTreeMap<String, Vec<String>>);

impl Setting for Mapping {
    const KEY: &str = "directions";

    fn check(&self) -> Result<()> {
        Mapper::new(self)?;
        Ok(())
    }
}

/// The mapping changed. Views use the latest one for the whole record.
#[derive(Serialize, Deserialize)]
pub struct DirectionsMapped {}

impl Kind for DirectionsMapped {
    const NAME: &str = "directions.mapped";
    const PLACES: &[&str] = &[EVERY_FIELD];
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
    /// One for each glob, in the same order.
    rules: Vec<Rule>,
}

/// Of the rules that match a path, the greatest wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rule {
    glob_length: usize,
    direction: String,
}

impl Mapper {
    fn new(mapping: &Mapping) -> Result<Mapper> {
        let invalid = |cause: globset::Error| Code::Invalid.because(cause.to_string());
        let mut globs = GlobSetBuilder::new();
        let mut rules = Vec::new();
        for (name, patterns) in &mapping.0 {
            for pattern in patterns {
                let glob = GlobBuilder::new(pattern).literal_separator(true).build();
                globs.add(glob.map_err(invalid)?);
                let direction = text::label("a direction", name)?;
                rules.push(Rule { glob_length: pattern.len(), direction });
            }
        }
        Ok(Mapper { globs: globs.build().map_err(invalid)?, rules })
    }

    pub fn of(fold: &Fold) -> Result<Rc<Mapper>> {
        fold.memo(|| {
            let mapping = journaled(fold, applied(fold)?)?;
            Mapper::new(&mapping)
        })
    }

    pub fn directions(&self, paths: &[String]) -> Vec<String> {
        let directions: BTreeSet<&str> = paths.iter().map(|path| self.direction(path)).collect();
        directions.into_iter().map(str::to_owned).collect()
    }

    fn direction<'a>(&'a self, path: &'a str) -> &'a str {
        let matching = self.globs.matches(path).into_iter().map(|index| &self.rules[index]);
        if let Some(rule) = matching.max() {
            return &rule.direction;
        }
        // With no rule, it is the path's folder, at most two deep.
        match path.match_indices('/').take(2).last() {
            Some((end, _)) => &path[..end],
            None => ROOT,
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

fn is_new(trail: &Unfiltered, mapping: &Mapping) -> Result<bool> {
    let known = journaled(trail, latest(trail)?)?;
    Ok(known != *mapping)
}

pub(super) fn follow_config(call: &Call) -> Result<()> {
    let configured: Mapping = call.setting()?;
    // As it is stored, so that it compares equal next time.
    let mut mapping = configured.clone();
    for glob in mapping.0.values_mut().flatten() {
        *glob = mask_place(glob);
    }
    if call.read_unfiltered(|_, trail| is_new(trail, &mapping))? {
        call.write(|writer| {
            // Another process may have journaled it since the read.
            if is_new(writer.unfiltered(), &mapping)? {
                writer.append(Draft::new(&Id::team(), DirectionsMapped {}, configured))?;
            }
            Ok(())
        })?;
    }
    // A rebuild that was already under way finishes with the older mapping.
    while call.read(|reader| Ok(applied(reader)? != latest(reader)?))? {
        call.rebuild_views()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mapper(globs: serde_json::Value) -> Result<Mapper> {
        Mapper::new(&serde_json::from_value(globs).unwrap())
    }

    #[test]
    fn with_no_rule_a_direction_is_the_first_two_folders() {
        let mapper = Mapper::new(&Mapping::default()).unwrap();
        let paths = ["a/b/c/d.rs", "a/b/e.rs", "a/f.rs", "README.md"].map(String::from);
        assert_eq!(mapper.directions(&paths), ["(root)", "a", "a/b"]);
    }

    #[test]
    fn the_longest_glob_wins_and_a_star_stays_in_its_folder() {
        let globs = serde_json::json!({ "ui": ["ui/**"], "tests": ["ui/tests/*"] });
        let mapper = mapper(globs).unwrap();
        assert_eq!(mapper.direction("ui/tests/a.ts"), "tests");
        assert_eq!(mapper.direction("ui/tests/deep/a.ts"), "ui");
    }

    #[test]
    fn a_broken_glob_is_refused() {
        assert!(mapper(serde_json::json!({ "ui": ["ui/["] })).is_err());
    }
}
