//! Sums up what joins two peers into one edge, and keeps a crowded map to each peer's closest edges.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use crate::kernel::prelude::*;

/// Up to this many edges, all are kept.
const UNCROWDED: usize = 150;
const EDGES_PER_PEER: usize = 6;
const EVENTS_CITED: usize = 10;
const FILES_NAMED: usize = 5;

/// How two peers worked together. The first four are deliberate acts of one for the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TieKind {
    Handovers,
    /// One made a commitment for the other.
    Commitments,
    Messages,
    /// One proposed a name for the other.
    Names,
    /// Both are credited with one commit.
    Commits,
    /// Both changed one file within two weeks, in commits of their own.
    Files,
}

/// One act, commit or file that joins two cards.
pub struct Link {
    pub kind: TieKind,
    pub from: PeerId,
    pub to: PeerId,
    pub at: Time,
    pub events: Vec<Seq>,
    pub file: Option<String>,
    /// 1, or less for a file that many peers change.
    pub weight: f64,
}

impl Link {
    pub fn new(kind: TieKind, from: PeerId, to: PeerId, seq: Seq, at: Time) -> Link {
        Link { kind, from, to, at, events: vec![seq], file: None, weight: 1.0 }
    }
}

/// Two peers that worked together. If either did something for the other, `from` is the one who did.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "TeamEdge")]
pub struct Edge {
    pub from: PeerId,
    pub to: PeerId,
    pub kinds: Vec<TieKind>,
    /// One for each of the kinds.
    pub ties: Vec<Tie>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tie {
    pub kind: TieKind,
    /// How many acts, commits or files, in both directions.
    pub count: usize,
    pub last_at: Time,
    /// The latest events behind it, newest first.
    pub events: Vec<Seq>,
    /// The files of those events.
    pub files: Vec<String>,
}

impl Tie {
    /// The links are of one kind, and the newest comes first.
    fn of(links: &[Link]) -> Tie {
        let mut tie = Tie {
            kind: links[0].kind,
            count: links.len(),
            last_at: links[0].at,
            events: Vec::new(),
            files: Vec::new(),
        };
        let mut cited = HashSet::new();
        for link in links {
            if tie.events.len() >= EVENTS_CITED || tie.files.len() == FILES_NAMED {
                break;
            }
            tie.events.extend(link.events.iter().filter(|seq| cited.insert(**seq)));
            tie.files.extend(link.file.clone());
        }
        tie
    }
}

/// An edge, with what orders it among the others.
struct Weighed {
    edge: Edge,
    is_deliberate: bool,
    weight: f64,
}

impl Weighed {
    fn of(mut links: Vec<Link>) -> Weighed {
        links.sort_by_key(|link| (link.kind, Reverse(link.at), Reverse(link.events[0])));
        let ties: Vec<Tie> = links.chunk_by(|a, b| a.kind == b.kind).map(Tie::of).collect();
        let Link { kind, from, to, .. } = &links[0];
        let kinds = ties.iter().map(|tie| tie.kind).collect();
        Weighed {
            edge: Edge { from: from.clone(), to: to.clone(), kinds, ties },
            is_deliberate: *kind < TieKind::Commits,
            weight: links.iter().map(|link| link.weight).sum(),
        }
    }
}

/// The edges, the closest first, and how many were left out.
pub fn from_links(links: Vec<Link>) -> (Vec<Edge>, usize) {
    let mut by_pair: BTreeMap<[PeerId; 2], Vec<Link>> = BTreeMap::new();
    for link in links {
        let mut pair = [link.from.clone(), link.to.clone()];
        pair.sort();
        by_pair.entry(pair).or_default().push(link);
    }
    let mut all: Vec<Weighed> = by_pair.into_values().map(Weighed::of).collect();
    all.sort_by(|a, b| b.is_deliberate.cmp(&a.is_deliberate).then(b.weight.total_cmp(&a.weight)));

    let total = all.len();
    let mut edges_so_far: HashMap<PeerId, usize> = HashMap::new();
    let mut kept = Vec::new();
    for Weighed { edge, .. } in all {
        let mut is_wanted = total <= UNCROWDED;
        for peer in [&edge.from, &edge.to] {
            let count = edges_so_far.entry(peer.clone()).or_default();
            *count += 1;
            is_wanted |= *count <= EDGES_PER_PEER;
        }
        if is_wanted {
            kept.push(edge);
        }
    }
    let omitted = total - kept.len();
    (kept, omitted)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link(kind: TieKind, from: usize, to: usize, seq: Seq) -> Link {
        let peer = |number: usize| PeerId::new(&number.to_string());
        Link::new(kind, peer(from), peer(to), seq, Time::from_millis(seq))
    }

    #[test]
    fn a_pair_has_one_edge_that_starts_at_who_acted() {
        let links = vec![
            link(TieKind::Commits, 1, 2, 5),
            link(TieKind::Names, 2, 1, 3),
            link(TieKind::Commits, 2, 1, 7),
        ];
        let (edges, omitted) = from_links(links);
        assert_eq!((edges.len(), omitted), (1, 0));
        assert_eq!(edges[0].from, PeerId::new("2"));
        assert_eq!(edges[0].kinds, [TieKind::Names, TieKind::Commits]);
        assert_eq!(edges[0].ties[1].events, [7, 5]);
    }

    #[test]
    fn a_crowded_team_keeps_some_edges_of_every_peer() {
        let mut links = Vec::new();
        for one in 0..30 {
            for other in 0..one {
                links.push(link(TieKind::Commits, one, other, 1));
            }
        }
        let (edges, omitted) = from_links(links);
        assert!(edges.len() <= 30 * EDGES_PER_PEER);
        assert_eq!(edges.len() + omitted, 30 * 29 / 2);
        let joined: HashSet<&PeerId> =
            edges.iter().flat_map(|edge| [&edge.from, &edge.to]).collect();
        assert_eq!(joined.len(), 30);
    }
}
