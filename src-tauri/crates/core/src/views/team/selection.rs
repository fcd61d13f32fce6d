//! Which peers the team's view shows, in which order, and which it folds away.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::edges::Link;
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::record::{deeds, usage};
use crate::team::leases::{self, PeerState};
use crate::team::peers;

/// A peer that never ran, and whose work all lies within this time, came by once.
const ONE_VISIT: Span = Span::days(1);
/// More runs than this do not move a peer further up.
const RUNS_COUNTED: usize = 100;
const BOTS_NAMED: usize = 10;
/// Accounts that are named like bots, and are agents.
const AGENT_ACCOUNTS: [&str; 2] = ["devin-ai-integration[bot]", "google-labs-jules[bot]"];

/// What it takes to place a card, which is far less than showing it.
pub struct Candidate {
    pub id: PeerId,
    pub address: Option<String>,
    pub state: PeerState,
    pub first_at: Time,
    pub last_at: Option<Time>,
    /// Its deeds in the period, by the start of their week.
    pub weeks: BTreeMap<i64, i64>,
    /// The sessions of the period that the agents' logs tell of, whether or not hooks did too.
    pub sessions: usize,
    born_seq: Seq,
    runs: usize,
}

impl Candidate {
    pub fn deeds(&self) -> i64 {
        self.weeks.values().sum()
    }

    /// The root of each week's work, so that ten steady weeks come before one busy one.
    fn steadiness(&self) -> f64 {
        let weeks: f64 = self.weeks.values().map(|count| (*count as f64).sqrt()).sum();
        weeks + (self.runs as f64).sqrt()
    }

    fn came_once(&self) -> bool {
        self.runs == 0 && self.last_at.is_some_and(|last| last < self.first_at + ONE_VISIT)
    }
}

/// The peers that commit under one address: most often a person, and that person's agents.
#[derive(Serialize, JsonSchema)]
pub struct AddressGroup {
    pub address: String,
    /// Whose address it is, if the signatures show that.
    pub owner: Option<String>,
    /// How many peers were at work under it in the period, shown or not.
    pub peers: usize,
    pub deeds: i64,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Folded {
    /// Authors whose work all lies within one day.
    pub one_time: usize,
    /// Service accounts, such as those that update dependencies.
    pub bots: usize,
    /// The first of those.
    pub named_bots: Vec<Who>,
    /// Those for whom the limit left no room.
    pub others: usize,
}

pub struct Selection {
    pub shown: Vec<Candidate>,
    pub groups: Vec<AddressGroup>,
    pub folded: Folded,
    pub total: usize,
}

impl Selection {
    pub fn of(reader: &Reader, since: Time, acts: &[Link], limit: usize) -> Result<Selection> {
        let all = candidates(reader, since, acts)?;
        let total = all.len();
        let mut groups = groups_of(&all);
        let mut folded = Folded::default();
        let mut shown = Vec::new();
        for candidate in all {
            let name = peers::name(reader, &candidate.id)?;
            if candidate.runs > 0 || !name.is_some_and(|name| is_service_bot(&name.text)) {
                shown.push(candidate);
                continue;
            }
            folded.bots += 1;
            if folded.named_bots.len() < BOTS_NAMED {
                folded.named_bots.push(peers::who(reader, &candidate.id)?);
            }
        }

        // In a small team, or one that is a day old, everyone belongs in the picture.
        if shown.len() > limit && shown.iter().any(|one| one.last_at.is_some() && !one.came_once())
        {
            folded.one_time = shown.iter().filter(|one| one.came_once()).count();
            shown.retain(|one| !one.came_once());
        }
        folded.others = shown.len().saturating_sub(limit);
        keep_first(&mut shown, limit);

        let mut shown_groups = Vec::new();
        for address in shown.iter().filter_map(|candidate| candidate.address.as_ref()) {
            if let Some(group) = groups.remove(address) {
                shown_groups
                    .push(AddressGroup { owner: peers::owner_of(reader, address)?, ..group });
            }
        }
        Ok(Selection { shown, groups: shown_groups, folded, total })
    }
}

/// Keeps `limit` of them. One that is running now is kept, however little it has done yet.
fn keep_first(candidates: &mut Vec<Candidate>, limit: usize) {
    let is_running = |candidate: &Candidate| candidate.state == PeerState::Awake;
    let mut room = limit.saturating_sub(candidates.iter().filter(|one| is_running(one)).count());
    candidates.retain(|candidate| {
        if is_running(candidate) {
            return true;
        }
        let fits = room > 0;
        room = room.saturating_sub(1);
        fits
    });
    candidates.truncate(limit);
}

/// The cards that were at work or joined from `since` on, the steadiest first.
fn candidates(reader: &Reader, since: Time, acts: &[Link]) -> Result<Vec<Candidate>> {
    let mut addresses = peers::mailboxes(reader)?;
    let mut card_of = HashMap::new();
    let mut cards: HashMap<PeerId, Candidate> = HashMap::new();
    for member in peers::team(reader)?.into_iter().filter(|member| member.born_at <= reader.moment)
    {
        let card = cards.entry(member.root.clone()).or_insert_with(|| Candidate {
            id: member.root.clone(),
            address: addresses.remove(&member.root),
            state: PeerState::Dormant,
            first_at: member.born_at,
            last_at: None,
            weeks: BTreeMap::new(),
            born_seq: member.born_seq,
            sessions: 0,
            runs: 0,
        });
        card.first_at = card.first_at.min(member.born_at);
        card.last_at = card.last_at.max(member.last_at);
        card_of.insert(member.id, member.root);
    }
    for tally in deeds::weekly_tallies(reader, since)? {
        if let Some(card) = card_of.get(&tally.peer).and_then(|id| cards.get_mut(id)) {
            *card.weeks.entry(tally.start).or_default() += tally.count;
        }
    }
    for (id, state) in leases::states(reader)? {
        let Some(card) = cards.get_mut(&id) else { continue };
        card.state = state;
        let latest = leases::latest_wake(reader, &id)?;
        if latest.is_some_and(|wake| wake.ended_at.is_none_or(|end| end >= since)) {
            card.runs = leases::newest_wakes(reader, &id, RUNS_COUNTED)?.len();
        }
    }

    for (peer, count) in usage::session_counts(reader, since)? {
        if let Some(card) = card_of.get(&peer).and_then(|id| cards.get_mut(id)) {
            card.sessions += count as usize;
            card.runs = card.runs.max(card.sessions.min(RUNS_COUNTED));
        }
    }

    let involved: HashSet<&PeerId> = acts.iter().flat_map(|act| [&act.from, &act.to]).collect();
    let mut ranked = Vec::new();
    for card in cards.into_values() {
        let steadiness = card.steadiness();
        if steadiness > 0.0 || card.first_at >= since || involved.contains(&card.id) {
            ranked.push((steadiness, card));
        }
    }
    ranked.sort_by(|(a, one), (b, other)| b.total_cmp(a).then(one.born_seq.cmp(&other.born_seq)));
    Ok(ranked.into_iter().map(|(_, card)| card).collect())
}

fn groups_of(candidates: &[Candidate]) -> HashMap<String, AddressGroup> {
    let mut groups = HashMap::new();
    for candidate in candidates {
        let Some(address) = &candidate.address else { continue };
        let empty = AddressGroup { address: address.clone(), owner: None, peers: 0, deeds: 0 };
        let group = groups.entry(address.clone()).or_insert(empty);
        group.peers += 1;
        group.deeds += candidate.deeds();
    }
    groups
}

/// `renovate[bot]`, `CI Bot` and `GitHub Actions` are, and `Talbot` is not.
pub fn is_service_bot(name: &str) -> bool {
    let words = text::normalised(name);
    let is_named_so = words.ends_with(" bot") || words.starts_with("github action");
    is_named_so && !AGENT_ACCOUNTS.contains(&name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_service_bot_is_known_by_a_whole_word() {
        for name in ["renovate[bot]", "CI Bot", "semantic-release-bot", "GitHub Actions"] {
            assert!(is_service_bot(name), "{name}");
        }
        for name in ["Ada Talbot", "bot-keeper", "devin-ai-integration[bot]"] {
            assert!(!is_service_bot(name), "{name}");
        }
    }
}
