//! The team's cards, filtered, in order, and a page at a time.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::card::last_active;
use super::{Card, card};
use crate::kernel::prelude::*;
use crate::record::{activity, deeds};
use crate::team::leases::{self, PeerState};
use crate::team::peers::{self, matching, who};
use crate::team::repositories;

/// List the team's cards: who is waiting first, then who is running, then the most recently active
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Roster {
    /// List every peer
    #[arg(long, conflicts_with = "limit")]
    pub all: bool,
    /// Only peers with these words in a name, former name, handle or address
    #[arg(long)]
    pub query: Option<String>,
    /// Only peers that have worked in this repository, by id or name
    #[arg(long)]
    pub repository: Option<String>,
    /// The order [default: active]
    #[arg(long)]
    pub sort: Option<RosterOrder>,
    /// Reverse the order
    #[arg(long)]
    pub reverse: bool,
    /// How many to list [default: 50]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// How many to skip
    #[arg(long, value_name = "N")]
    pub offset: Option<u32>,
    /// Show the team as it was at this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum RosterOrder {
    #[default]
    Active,
    Name,
    Deeds,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RosterData {
    pub peers: Vec<Card>,
    /// How many peers match, listed or not.
    pub total: usize,
    pub awake: usize,
    pub lapsed: usize,
    /// How many are awake, or did something in the last seven days.
    pub active_this_week: usize,
}

/// What it takes to place a peer, which is far less than its card.
pub struct Line {
    pub id: PeerId,
    last_active: Option<Time>,
    pub born_seq: Seq,
    pub state: PeerState,
}

impl Operation for Roster {
    const NAME: &str = "roster";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "roster --as-of 2026-02-01T00:00:00Z";
    type Data = RosterData;

    fn refresh(&self, _: &Call) -> Result<Option<Refresh>> {
        Ok(Some(Refresh::team(self.as_of)))
    }

    fn run(self, call: &Call) -> Result<RosterData> {
        let limit = if self.all { usize::MAX } else { page_size(self.limit, 50)? };
        call.read_as_of(self.as_of, |reader| {
            let lines = self.in_order(reader)?;
            let in_state = |state| lines.iter().filter(|line| line.state == state).count();
            let week_ago = Some(reader.now() - Span::days(7).duration());
            let active = lines
                .iter()
                .filter(|line| line.state == PeerState::Awake || line.last_active >= week_ago);
            let page = lines.iter().skip(self.offset.unwrap_or_default() as usize).take(limit);
            Ok(RosterData {
                peers: page.map(|line| card(reader, &line.id)).collect::<Result<_>>()?,
                total: lines.len(),
                awake: in_state(PeerState::Awake),
                lapsed: in_state(PeerState::Lapsed),
                active_this_week: active.count(),
            })
        })
    }
}

impl Roster {
    /// Every peer that matches.
    pub fn in_order(&self, reader: &Reader) -> Result<Vec<Line>> {
        self.sorted(reader, self.lines(reader)?)
    }

    fn lines(&self, reader: &Reader) -> Result<Vec<Line>> {
        let states = leases::states(reader)?;
        let mut lines: HashMap<PeerId, Line> = HashMap::new();
        for member in peers::team(reader)?.iter().filter(|member| member.born_at <= reader.moment) {
            let line = lines.entry(member.root.clone()).or_insert_with(|| Line {
                id: member.root.clone(),
                last_active: None,
                born_seq: member.born_seq,
                state: states.get(&member.root).copied().unwrap_or(PeerState::Dormant),
            });
            line.last_active = line.last_active.max(last_active(reader, member)?);
        }
        if let Some(typed) = &self.repository {
            let cards = peers::cards_in(reader, &repositories::resolve(reader, typed)?)?;
            lines.retain(|peer, _| cards.contains(peer));
        }
        if let Some(query) = &self.query {
            let found: HashSet<PeerId> =
                matching(reader, query)?.into_iter().map(|(peer, _)| peer).collect();
            lines.retain(|peer, _| found.contains(peer));
        }
        Ok(lines.into_values().collect())
    }

    fn sorted(&self, reader: &Reader, mut lines: Vec<Line>) -> Result<Vec<Line>> {
        let mut waiting = HashSet::new();
        for line in lines.iter().filter(|line| line.state == PeerState::Awake) {
            if activity::is_waiting(reader, &line.id)? {
                waiting.insert(line.id.clone());
            }
        }
        lines.sort_by_key(|line| {
            let is_waiting = waiting.contains(&line.id);
            let is_awake = line.state == PeerState::Awake;
            (Reverse(is_waiting), Reverse(is_awake), Reverse(line.last_active), line.born_seq)
        });
        let mut lines = match self.sort.unwrap_or_default() {
            RosterOrder::Active => lines,
            RosterOrder::Name => {
                sorted_by(lines, |id| Ok(text::normalised(&who(reader, id)?.name)))?
            }
            RosterOrder::Deeds => sorted_by(lines, |id| deeds::count(reader, id).map(Reverse))?,
        };
        if self.reverse {
            lines.reverse();
        }
        Ok(lines)
    }
}

fn sorted_by<K: Ord>(lines: Vec<Line>, key: impl Fn(&PeerId) -> Result<K>) -> Result<Vec<Line>> {
    let mut keyed = Vec::new();
    for line in lines {
        keyed.push((key(&line.id)?, line));
    }
    keyed.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok(keyed.into_iter().map(|(_, line)| line).collect())
}
