//! Groups tallies into the rows of a report.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::UsageFigures;
use super::figures::Sum;
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::record::engines;
use crate::record::intent::{self, Excerpt};
use crate::record::usage::{self, Tally};
use crate::team::peers::{self, Group};
use crate::team::repositories;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum UsageBy {
    Peer,
    Model,
    Day,
    Repository,
    Branch,
    Run,
}
named_variants!(UsageBy);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UsageRow {
    /// A peer's handle, a model, a UTC date, a repository's name, a branch, or an id of a run.
    /// Null where the logs do not say.
    pub key: Option<String>,
    /// In a row of a peer or a run.
    pub peer: Option<Who>,
    /// Its name, in a row of a repository, a branch or a run.
    pub repository: Option<String>,
    /// In a row of a run.
    pub harness: Option<String>,
    /// A run's latest response.
    pub last_at: Option<Time>,
    /// What a run was last asked to do, if that was kept and the caller may read it.
    pub task: Option<Excerpt>,
    /// Its last answer, on the same terms.
    pub last_said: Option<Excerpt>,
    /// The events of the commits that an import found in a run's log.
    pub commits: Vec<Seq>,
    #[serde(flatten)]
    pub figures: UsageFigures,
}

/// What the tallies of one row share.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key<'t> {
    Card(PeerId),
    Model(Option<&'t str>),
    Day(Time),
    Repository(Option<&'t RepositoryId>),
    Branch(Option<&'t RepositoryId>, Option<&'t str>),
    Run(&'t str),
}

pub struct Rows<'t> {
    by: UsageBy,
    card_of_peer: HashMap<PeerId, PeerId>,
    /// For each spelling of a model, the first that was met, which its row bears.
    first_spelling: HashMap<&'t str, &'t str>,
    sums: BTreeMap<Key<'t>, Sum<'t>>,
}

impl<'t> Rows<'t> {
    pub fn new(db: &Db, by: UsageBy, group: &Group) -> Result<Rows<'t>> {
        let mut card_of_peer = HashMap::new();
        if by == UsageBy::Peer {
            for peer in group.iter() {
                card_of_peer.insert(peer.clone(), peers::root(db, peer)?);
            }
        }
        Ok(Rows { by, card_of_peer, first_spelling: HashMap::new(), sums: BTreeMap::new() })
    }

    pub fn add(&mut self, tally: &'t Tally, cost: Option<f64>) {
        let key = match self.by {
            UsageBy::Peer => {
                Key::Card(self.card_of_peer.get(&tally.peer).unwrap_or(&tally.peer).clone())
            }
            UsageBy::Model => Key::Model(tally.model.as_deref().map(|model| self.spelling(model))),
            UsageBy::Day => Key::Day(tally.day),
            UsageBy::Repository => Key::Repository(tally.repository.as_ref()),
            UsageBy::Branch => Key::Branch(tally.repository.as_ref(), tally.branch.as_deref()),
            UsageBy::Run => Key::Run(&tally.session),
        };
        self.sums.entry(key).or_default().add(tally, cost);
    }

    /// Agents spell one model in several ways, with a date or a provider.
    fn spelling(&mut self, model: &'t str) -> &'t str {
        if let Some(&first) = self.first_spelling.get(model) {
            return first;
        }
        let mut known = self.first_spelling.values().copied();
        let first = known.find(|known| engines::same_engine(known, model)).unwrap_or(model);
        self.first_spelling.insert(model, first);
        first
    }

    /// The first `limit` rows, and whether there are more.
    pub fn finish(self, reader: &Reader, limit: usize) -> Result<(Vec<UsageRow>, bool)> {
        let mut rows = Vec::new();
        for (key, sum) in self.sums {
            rows.push(describe(reader, key, sum.figures())?);
        }
        match self.by {
            UsageBy::Day => rows.reverse(),
            UsageBy::Run => rows.sort_by_key(|row| Reverse(row.last_at)),
            _ => rows.sort_by(|one, other| {
                let cost = |row: &UsageRow| row.figures.cost.unwrap_or(0.0);
                let by_tokens = other.figures.tokens().cmp(&one.figures.tokens());
                cost(other).total_cmp(&cost(one)).then(by_tokens).then(one.key.cmp(&other.key))
            }),
        }
        let more = rows.len() > limit;
        rows.truncate(limit);
        for row in &mut rows {
            if let (UsageBy::Run, Some(session)) = (self.by, &row.key) {
                let intent = intent::of_session(reader, session)?;
                row.task = intent.task;
                row.last_said = intent.last_said;
            }
        }
        Ok((rows, more))
    }
}

fn describe(reader: &Reader, key: Key, figures: UsageFigures) -> Result<UsageRow> {
    let mut row = UsageRow {
        key: None,
        peer: None,
        repository: None,
        harness: None,
        last_at: None,
        task: None,
        last_said: None,
        commits: Vec::new(),
        figures,
    };
    match key {
        Key::Card(peer) => {
            let who = peers::who(reader, &peer)?;
            row.key = Some(who.handle.clone().unwrap_or(peer.to_string()));
            row.peer = Some(who);
        }
        Key::Model(model) => row.key = model.map(str::to_owned),
        Key::Day(day) => row.key = Some(day.date()),
        Key::Repository(repository) => {
            row.repository = repositories::name_if_any(reader, repository)?;
            row.key.clone_from(&row.repository);
        }
        Key::Branch(repository, branch) => {
            row.repository = repositories::name_if_any(reader, repository)?;
            row.key = branch.map(str::to_owned);
        }
        Key::Run(session) => {
            row.key = Some(session.to_owned());
            row.commits = usage::commits_of_session(reader, session)?;
            if let Some(known) = usage::known_session(reader, session)? {
                row.peer = Some(peers::who(reader, &known.peer)?);
                row.repository = repositories::name_if_any(reader, known.repository.as_ref())?;
                row.harness = Some(known.harness);
                row.last_at = Some(known.last_at);
            }
        }
    }
    Ok(row)
}
