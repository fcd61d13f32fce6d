//! Cuts a series of work into stretches, wherever its mix of directions changed by more than chance gives.
//!
//! Each place in the series is tried as a cut. For each direction, a likelihood ratio says how much
//! better two shares, before and after, explain the work than one does. The best cut stands if that is
//! enough, and then each side is tried in turn. `docs/change.md` has the measurements.

use std::ops::Range;

/// A stretch has a tenth of all the deeds, within these bounds.
pub const FEWEST_DEEDS: f64 = 5.0;
const ALWAYS_ENOUGH_DEEDS: f64 = 40.0;
/// A direction with less work than this says nothing.
const LEAST_WORK: f64 = 3.0;

/// What a cut needs of one direction: a change in its share, and a log-likelihood ratio. The ratio
/// rises by the logarithm of the number of directions, since each is a chance to be fooled.
const CUT_SHIFT: f64 = 0.2;
const CUT_EVIDENCE: f64 = 4.0;
/// What another direction needs to have changed too, at a cut that stands.
const NOTABLE_SHIFT: f64 = 0.1;
const SHIFT_EVIDENCE: f64 = 2.7;
/// A lane is new or quiet if its share on one side is this many times that on the other.
const LANE_RATIO: f64 = 20.0;
/// No lane is new once this much of all work has come since it began.
const NEW_FOR: f64 = 2.0 / 3.0;

/// One deed, or several whose order is unknown: how much of a deed went to each direction, by its index.
pub type Batch = Vec<(usize, f64)>;

/// The work of some consecutive batches.
#[derive(Clone)]
struct Stretch {
    /// The index of its first batch.
    start: usize,
    deeds: f64,
    /// By direction.
    work: Vec<f64>,
}

impl Stretch {
    fn of(batches: &[Batch], range: Range<usize>, directions: usize) -> Stretch {
        let mut stretch = Stretch { start: range.start, deeds: 0.0, work: vec![0.0; directions] };
        for batch in &batches[range] {
            stretch.add(batch, 1.0);
        }
        stretch
    }

    /// With a `sign` of -1, takes the batch out.
    fn add(&mut self, batch: &Batch, sign: f64) {
        for &(direction, work) in batch {
            self.work[direction] += sign * work;
            self.deeds += sign * work;
        }
    }

    fn share(&self, direction: usize) -> f64 {
        self.work[direction] / self.deeds
    }

    fn shift_to(&self, later: &Stretch, direction: usize) -> f64 {
        later.share(direction) - self.share(direction)
    }

    /// How much better a share for each stretch explains a direction's work than one share for both.
    fn evidence(&self, later: &Stretch, direction: usize) -> f64 {
        let (work, later_work) = (self.work[direction], later.work[direction]);
        let apart = log_likelihood(work, self.deeds) + log_likelihood(later_work, later.deeds);
        apart - log_likelihood(work + later_work, self.deeds + later.deeds)
    }

    fn supported_shift(&self, later: &Stretch, direction: usize) -> Option<f64> {
        let shift = self.shift_to(later, direction);
        let is_supported =
            shift.abs() >= NOTABLE_SHIFT && self.evidence(later, direction) >= SHIFT_EVIDENCE;
        if is_supported { Some(shift) } else { None }
    }
}

/// Of `part` successes in `whole` trials, at the rate that fits best.
fn log_likelihood(part: f64, whole: f64) -> f64 {
    let term = |count: f64| if count > 1e-9 { count * (count / whole).ln() } else { 0.0 };
    term(part) + term(whole - part)
}

/// A change between two stretches. It has a direction that it left, one that it turned to, or both.
#[derive(Debug, PartialEq)]
pub struct Move {
    /// The index of the first batch after it.
    pub batch: usize,
    pub from: Option<usize>,
    pub toward: Option<usize>,
    /// The share of the work that went elsewhere, from 0 to 1.
    pub distance: f64,
    pub deeds_before: usize,
    pub deeds_after: usize,
}

impl Move {
    fn between(before: &Stretch, after: &Stretch) -> Option<Move> {
        let mut shifts = Vec::new();
        let mut distance = 0.0;
        for direction in 0..before.work.len() {
            distance += before.shift_to(after, direction).abs() / 2.0;
            if let Some(shift) = before.supported_shift(after, direction) {
                shifts.push((shift, direction));
            }
        }
        shifts.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (lowest, fell_most) = *shifts.first()?;
        let (highest, rose_most) = *shifts.last()?;
        Some(Move {
            batch: after.start,
            from: if lowest < 0.0 { Some(fell_most) } else { None },
            toward: if highest > 0.0 { Some(rose_most) } else { None },
            distance,
            deeds_before: before.deeds.round() as usize,
            deeds_after: after.deeds.round() as usize,
        })
    }
}

/// Where a direction stands since the last move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It had next to no work before, and chance does not explain that.
    New,
    /// It has had next to none since, and chance does not explain that.
    Quiet,
    /// It has had some since, or there was no move.
    Present,
    /// It has had none since, which may be chance.
    Absent,
}

/// A series of work, as stretches with a move between each two.
pub struct Course {
    /// Oldest first, and never none.
    stretches: Vec<Stretch>,
    /// All the work before the last stretch.
    earlier: Stretch,
}

impl Course {
    /// `batches` are oldest first, and every index in them is under `directions`.
    pub fn of(batches: &[Batch], directions: usize) -> Course {
        let all = Stretch::of(batches, 0..batches.len(), directions);
        let fewest = (all.deeds / 10.0).clamp(FEWEST_DEEDS, ALWAYS_ENOUGH_DEEDS);
        let mut stretches: Vec<Stretch> = Vec::new();
        // The oldest is on top.
        let whole = 0..batches.len();
        let mut untried = vec![whole];
        while let Some(mut range) = untried.pop() {
            let mut stretch = Stretch::of(batches, range.clone(), directions);
            if let Some(cut) = best_cut(&batches[range.clone()], &stretch, fewest) {
                untried.push(range.start + cut..range.end);
                untried.push(range.start..range.start + cut);
                continue;
            }
            // Later cuts can leave two neighbours alike, although the larger parts differed.
            while let Some(last) = stretches.pop_if(|last| Move::between(last, &stretch).is_none())
            {
                range.start = last.start;
                stretch = Stretch::of(batches, range.clone(), directions);
            }
            stretches.push(stretch);
        }
        let last_start = stretches.last().map_or(0, |last| last.start);
        Course { earlier: Stretch::of(batches, 0..last_start, directions), stretches }
    }

    fn last(&self) -> &Stretch {
        &self.stretches[self.stretches.len() - 1]
    }

    /// Whether there is enough work for a move to show.
    pub fn has_enough_work(&self) -> bool {
        (self.earlier.deeds + self.last().deeds).round() >= 2.0 * FEWEST_DEEDS
    }

    /// Oldest first.
    pub fn moves(&self) -> Vec<Move> {
        self.stretches.windows(2).filter_map(|pair| Move::between(&pair[0], &pair[1])).collect()
    }

    /// How a direction's share changed in the last move, if by more than chance gives.
    pub fn shift(&self, direction: usize) -> Option<f64> {
        let [.., before, after] = self.stretches.as_slice() else { return None };
        before.supported_shift(after, direction)
    }

    pub fn standing(&self, direction: usize) -> Standing {
        let (earlier, last) = (&self.earlier, self.last());
        if self.stretches.len() > 1 && earlier.evidence(last, direction) >= CUT_EVIDENCE {
            let is_recent = last.deeds <= NEW_FOR * (earlier.deeds + last.deeds);
            if is_recent && last.share(direction) >= LANE_RATIO * earlier.share(direction) {
                return Standing::New;
            }
            if earlier.share(direction) >= LANE_RATIO * last.share(direction) {
                return Standing::Quiet;
            }
        }
        if last.work[direction] > 0.0 { Standing::Present } else { Standing::Absent }
    }
}

/// How many of these batches come before the best cut, if any cut stands. `whole` is their sum.
fn best_cut(batches: &[Batch], whole: &Stretch, fewest: f64) -> Option<usize> {
    let mut telling: Vec<usize> = (0..whole.work.len()).collect();
    telling.retain(|direction| whole.work[*direction] >= LEAST_WORK);
    let mut strongest = CUT_EVIDENCE + (telling.len().max(1) as f64).ln();
    let mut best = None;
    let mut before = Stretch { start: 0, deeds: 0.0, work: vec![0.0; whole.work.len()] };
    let mut after = whole.clone();
    for (index, batch) in batches.iter().enumerate() {
        before.add(batch, 1.0);
        after.add(batch, -1.0);
        if before.deeds.min(after.deeds).round() < fewest {
            continue;
        }
        for &direction in &telling {
            if before.shift_to(&after, direction).abs() >= CUT_SHIFT {
                let evidence = before.evidence(&after, direction);
                if evidence > strongest {
                    strongest = evidence;
                    best = Some(index + 1);
                }
            }
        }
    }
    best
}
