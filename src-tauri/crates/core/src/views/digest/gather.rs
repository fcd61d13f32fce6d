//! Sorts a period's events by card, and then puts the latest few of each card into words.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::scope::Scope;
use super::{DigestItem, DigestList, DigestTotals, PeerDigest};
use crate::contract::{AttentionItem, AttentionKind};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, DeedCommitted, RecordAdded, RecordKind};
use crate::record::intent::{self, Excerpt, ExcerptKept, ExcerptKind, Intent, TaskCarried};
use crate::record::usage::{self, Prices};
use crate::sources::credit::DeedsLanded;
use crate::team::leases::{LeaseLapsed, LeaseResumed, WakeBegan};
use crate::team::peers;
use crate::views::attention;
use crate::views::feed::FeedLine;
use crate::views::history::Period;
use crate::views::usage::Sum;

/// How many items a list names.
const NAMED: usize = 8;

const KINDS: [&str; 8] = [
    ExcerptKept::NAME,
    TaskCarried::NAME,
    DeedCommitted::NAME,
    RecordAdded::NAME,
    DeedsLanded::NAME,
    WakeBegan::NAME,
    LeaseLapsed::NAME,
    LeaseResumed::NAME,
];

/// What one card has to show, before any of it is put into words.
#[derive(Default)]
struct Events<'t> {
    /// The prompts and the handovers that gave it a task.
    tasks: Vec<Seq>,
    done: Vec<Seq>,
    commits: usize,
    landings: Vec<Seq>,
    landed: usize,
    crashes: BTreeMap<WakeId, Seq>,
    blockers: Vec<Seq>,
    needs: Vec<AttentionItem>,
    ready: Option<AttentionItem>,
    spent: Option<Sum<'t>>,
}

impl Events<'_> {
    fn add(&mut self, reader: &Reader, event: &Event) -> Result<()> {
        if event.is::<DeedCommitted>() {
            if deeds::is_counted(reader, event.seq)? {
                self.done.push(event.seq);
                self.commits += 1;
            }
        } else if let Some(record) = event.decode::<RecordAdded>()? {
            match record.refs.kind {
                RecordKind::Deed => self.done.push(event.seq),
                RecordKind::Stall => self.blockers.push(event.seq),
                _ => {}
            }
        } else if let Some(excerpt) = event.decode::<ExcerptKept>()? {
            if excerpt.refs.kind == ExcerptKind::Task && excerpt.body.is_some() {
                self.tasks.push(event.seq);
            }
        } else if event.is::<TaskCarried>() {
            if intent::of_carried(reader, event.seq)?.task.is_some() {
                self.tasks.push(event.seq);
            }
        } else if let Some(landing) = event.decode::<DeedsLanded>()? {
            self.landings.push(event.seq);
            self.landed += landing.refs.deeds.len();
        } else if let Some(lapsed) = event.decode::<LeaseLapsed>()? {
            self.crashes.insert(lapsed.refs.wake, event.seq);
        } else if let Some(resumed) = event.decode::<LeaseResumed>()? {
            self.crashes.remove(&resumed.refs.wake);
        }
        Ok(())
    }

    /// The most urgent of the ways in which it is stuck. A recorded blocker ranks as a failure.
    fn trouble(&self) -> Option<AttentionKind> {
        let mut kinds: Vec<AttentionKind> = self.needs.iter().map(|need| need.kind).collect();
        if !self.crashes.is_empty() {
            kinds.push(AttentionKind::Lapsed);
        }
        if !self.blockers.is_empty() {
            kinds.push(AttentionKind::Refuted);
        }
        kinds.into_iter().min()
    }
}

struct Cards<'t> {
    scope: &'t Scope,
    events: BTreeMap<PeerId, Events<'t>>,
}

impl<'t> Cards<'t> {
    /// None for a peer that is not in the scope.
    fn of(&mut self, peer: &PeerId) -> Option<&mut Events<'t>> {
        let card = self.scope.card_of(peer)?;
        Some(self.events.entry(card.clone()).or_default())
    }
}

pub fn gather(
    reader: &Reader,
    period: Period,
    scope: &Scope,
    prices: &mut Prices,
    limit: usize,
) -> Result<(DigestTotals, Vec<PeerDigest>)> {
    let team = peers::group_or_team(reader, None)?;
    let tallies = if reader.is_present() {
        usage::tallies_since(reader, &team, period.since)?
    } else {
        usage::tallies_between(reader, &team, period.since, period.until)?
    };
    let mut cards = Cards { scope, events: BTreeMap::new() };
    for block in period.blocks(reader)? {
        for event in block.events(reader, Filter::all().kinds(&KINDS))? {
            if scope.has_event(reader, &event)?
                && let Some(card) = cards.of(&event.subject())
            {
                card.add(reader, &event)?;
            }
        }
    }
    let mut spent = Sum::default();
    for tally in tallies.iter().filter(|tally| scope.has_tally(tally)) {
        let cost = prices.cost(tally);
        spent.add(tally, cost);
        if let Some(card) = cards.of(&tally.peer) {
            card.spent.get_or_insert_default().add(tally, cost);
        }
    }
    add_present_needs(reader, period, &mut cards)?;

    let mut cards: Vec<(PeerId, Events)> = cards.events.into_iter().collect();
    cards.sort_by_cached_key(|(_, card)| {
        let trouble = card.trouble();
        (trouble.is_none(), trouble, card.ready.is_none(), Reverse(card.done.len()))
    });
    let mut totals = DigestTotals { spent: spent.figures(), ..DigestTotals::default() };
    let mut told = Vec::new();
    for (peer, card) in cards {
        totals.peers += 1;
        totals.commits += card.commits;
        totals.landed += card.landed;
        totals.crashes += card.crashes.len();
        totals.ready += usize::from(card.ready.is_some());
        if told.len() < limit {
            told.push(describe(reader, period, &peer, card)?);
        }
    }
    Ok((totals, told))
}

/// Dismissed items count too: the operator has seen them, but they are still so.
fn add_present_needs(reader: &Reader, period: Period, cards: &mut Cards) -> Result<()> {
    for item in attention::items(reader)? {
        // The period's own events tell of a crash, and the other two hold up no work.
        if matches!(item.kind, AttentionKind::Lapsed | AttentionKind::Stale | AttentionKind::Loss)
            || !cards.scope.has_event(reader, &reader.event(item.seq)?)?
        {
            continue;
        }
        let is_ready = item.kind == AttentionKind::Ready;
        let is_in_period = item.at >= period.since || cards.events.contains_key(&item.peer.id);
        if (is_ready || is_in_period)
            && let Some(card) = cards.of(&item.peer.id)
        {
            if is_ready {
                card.ready = Some(item);
            } else {
                card.needs.push(item);
            }
        }
    }
    Ok(())
}

fn describe(reader: &Reader, period: Period, peer: &PeerId, card: Events) -> Result<PeerDigest> {
    let mut troubles = card.blockers;
    troubles.extend(card.crashes.values());
    troubles.sort_unstable();
    let mut stuck = latest(reader, &troubles, with_verb)?;
    stuck.omitted += card.needs.len().saturating_sub(NAMED);
    for need in card.needs.iter().take(NAMED) {
        stuck.items.push(of_need(reader, need)?);
    }
    let ready = match &card.ready {
        Some(ready) => Some(of_need(reader, ready)?),
        None => None,
    };

    let Intent { task, last_said, .. } = intent::of_peer(reader, peer)?;
    let mut asked = latest(reader, &card.tasks, |line| line.text)?;
    for item in asked.items.iter_mut().filter(|item| item.kind == TaskCarried::NAME) {
        if let Some(task) = intent::of_carried(reader, item.seq)?.task {
            item.text = format!("{}: {}", item.text, of_excerpt(task).text);
        }
    }
    if asked.items.is_empty() {
        asked.items.extend(task.map(of_excerpt));
    }

    // A question that was all of its answer is told once, as what it is stuck on.
    let is_repeated = |said: &Excerpt| {
        card.needs.iter().any(|need| need.detail.as_deref() == Some(said.text.as_str()))
    };
    let last_said = last_said.filter(|said| said.at >= period.since && !is_repeated(said));

    let who = peers::who(reader, peer)?;
    Ok(PeerDigest {
        with: peers::told_apart_by(reader, &peers::group(reader, peer)?, peer, &who.name)?,
        peer: who,
        asked,
        done: latest(reader, &card.done, |line| line.text)?,
        commits: card.commits,
        landed: latest(reader, &card.landings, |line| line.text)?,
        stuck,
        ready,
        last_said: last_said.map(of_excerpt),
        spent: card.spent.map(Sum::figures),
    })
}

fn latest(reader: &Reader, seqs: &[Seq], words: fn(FeedLine) -> String) -> Result<DigestList> {
    let omitted = seqs.len().saturating_sub(NAMED);
    let mut items = Vec::new();
    for &seq in &seqs[omitted..] {
        let line = FeedLine::of(reader, reader.event(seq)?)?;
        items.push(DigestItem { seq, kind: line.kind.clone(), at: line.at, text: words(line) });
    }
    Ok(DigestList { items, omitted })
}

fn with_verb(line: FeedLine) -> String {
    let verb = text::capitalised(line.verb);
    if line.text.is_empty() { verb } else { format!("{verb}. {}", line.text) }
}

fn of_excerpt(Excerpt { seq, at, text }: Excerpt) -> DigestItem {
    let words: Vec<&str> = text.split_whitespace().collect();
    DigestItem { seq, kind: ExcerptKept::NAME.into(), at, text: text::headline(&words.join(" ")) }
}

fn of_need(reader: &Reader, item: &AttentionItem) -> Result<DigestItem> {
    let text = text::capitalised(&text::headline(&item.text));
    Ok(DigestItem { seq: item.seq, kind: reader.event(item.seq)?.kind, at: item.at, text })
}
