//! The events that quote others, such as the self-views that peers were shown.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::scope::{kinds_where, of_kind};
use crate::contract::{Topic, quote};
use crate::kernel::Refs;
use crate::kernel::prelude::*;
use crate::record::activity::ActivityObserved;
use crate::record::boots::SelfDelivered;
use crate::record::claims::ClaimObserved;
use crate::record::deeds::{self, DeedCommitted, DirectionsMapped, RecordAdded};
use crate::record::names::NameSketched;
use crate::team::leases::WakeBegan;
use crate::team::peers::{self, PeerLinked};
use crate::team::repositories::RepositoryAdded;
use crate::team::settings::OperatorAdded;

#[derive(Deserialize)]
struct Citing {
    #[serde(default)]
    cites: Vec<Seq>,
}

#[derive(Deserialize)]
struct InRepository {
    repository: Option<RepositoryId>,
}

/// Adds the events that quote one in the scope.
pub fn add(trail: &Unfiltered, scope: &mut BTreeSet<Seq>) -> Result<()> {
    add_by_lanes(trail, scope)?;
    let shown_with = shown_with_erased_text(trail, scope)?;
    // An event cites only earlier ones, so one pass in order also finds quotes of quotes.
    let quoting = kinds_where(trail, |kind| kind.quotes);
    for Refs { seq, refs } in trail.refs::<Citing>(Filter::all().kinds(&quoting))? {
        let shows_it = |cited: &Seq| shown_with.get(cited).is_some_and(|since| *since < seq);
        if refs.cites.iter().any(|cited| scope.contains(cited) || shows_it(cited)) {
            scope.insert(seq);
        }
    }
    Ok(())
}

/// A line that cites one event can show text of another: a claim comes with its latest reading, and
/// a wake with its branch. This maps each such cited event to the first erased one that it shows.
fn shown_with_erased_text(trail: &Unfiltered, scope: &BTreeSet<Seq>) -> Result<BTreeMap<Seq, Seq>> {
    let mut shown = BTreeMap::new();
    for Refs { seq, refs } in of_kind::<ClaimObserved>(trail, scope)? {
        shown.entry(refs.claim.seq()).or_insert(seq);
    }
    for Refs { seq, refs } in of_kind::<ActivityObserved>(trail, scope)? {
        shown.entry(refs.wake.seq()).or_insert(seq);
    }
    for added in of_kind::<OperatorAdded>(trail, scope)? {
        let operator = [trail.event(added.seq)?.subject::<Id>()];
        for sketch in trail.seqs(Filter::of::<NameSketched>().by(&operator))? {
            shown.insert(sketch, added.seq);
        }
    }
    for added in of_kind::<RepositoryAdded>(trail, scope)? {
        let repository = trail.entry::<RepositoryAdded>(added.seq)?.subject;
        let placed = [WakeBegan::NAME, DeedCommitted::NAME, RecordAdded::NAME];
        for Refs { seq, refs } in trail.refs::<InRepository>(Filter::all().kinds(&placed))? {
            if refs.repository.as_ref() == Some(&repository) {
                shown.insert(seq, added.seq);
            }
        }
    }
    Ok(shown)
}

/// A self-view's lanes sum up too many records to cite them. So a boot goes if it names a lane that
/// none of its card's other records serves.
fn add_by_lanes(trail: &Unfiltered, scope: &mut BTreeSet<Seq>) -> Result<()> {
    let Some(&first) = scope.first() else { return Ok(()) };
    for peer in peers_that_lose_lanes(trail, scope)? {
        let boots = Filter::of::<SelfDelivered>().about(std::slice::from_ref(&peer)).after(first);
        let mut boots = trail.seqs(boots.with_text())?;
        boots.retain(|boot| !scope.contains(boot));
        if boots.is_empty() {
            continue;
        }
        let served = deeds::directions_apart_from(trail, &peers::group(trail, &peer)?, scope)?;
        let served: HashSet<String> = served.iter().map(|direction| quote(direction)).collect();
        for boot in boots {
            let Some(shown) = trail.entry::<SelfDelivered>(boot)?.body else { continue };
            if lanes_in(&shown.text).iter().any(|lane| !served.contains(lane)) {
                scope.insert(boot);
            }
        }
    }
    Ok(())
}

/// The owners of the scope's records, and whoever has shared a card with one.
fn peers_that_lose_lanes(trail: &Unfiltered, scope: &BTreeSet<Seq>) -> Result<BTreeSet<PeerId>> {
    if !of_kind::<DirectionsMapped>(trail, scope)?.is_empty() {
        return Ok(peers::group_or_team(trail, None)?.iter().cloned().collect());
    }
    let mut found = BTreeSet::from_iter(deeds::owners(trail, scope)?);
    let links = trail.events(Filter::of::<PeerLinked>())?;
    loop {
        let before = found.len();
        for link in &links {
            let Entry { subject, refs, .. } = link.entry::<PeerLinked>()?;
            if found.contains(&subject) || found.contains(&refs.into) {
                found.extend([subject, refs.into]);
            }
        }
        if found.len() == before {
            return Ok(found);
        }
    }
}

/// The quotations under a self-view's heading for lanes, with their marks.
fn lanes_in(self_view: &str) -> Vec<String> {
    let heading = format!("## {}", Topic::Lanes.heading());
    let mut lanes = Vec::new();
    let mut is_under_it = false;
    for line in self_view.lines() {
        if line.starts_with("## ") {
            is_under_it = line == heading;
        } else if is_under_it {
            for rest in line.split('“').skip(1) {
                let Some((lane, _)) = rest.split_once('”') else { continue };
                lanes.push(format!("“{lane}”"));
            }
        }
    }
    lanes
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored self-views keep this wording, whatever a later one says.
    #[test]
    fn the_lanes_of_a_stored_self_view_are_found() {
        let stored = "## Notes\n- “A note” #4\n\n## Change\n- 9 deeds since 2026-01-05. #9\n\n\
                      ## Change\n- It last moved from “ui” toward “core/queue”. #9\n";
        assert_eq!(lanes_in(stored), ["“ui”", "“core/queue”"]);
    }
}
