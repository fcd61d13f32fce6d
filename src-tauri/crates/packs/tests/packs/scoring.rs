use proptest::prelude::*;
use serde_json::{Value, json};
use wakeline_packs::{DEFAULT_PACK, Measure, Measurements, Piece, Score};

use crate::{built_in, draft, parse, with};

fn work([evidence, standing, scope]: [f64; 3]) -> Measurements {
    let piece = Piece { evidence: Some(evidence), standing: Some(standing), scope: Some(scope) };
    Measurements::of(&[piece])
}

fn score(json: Value, shares: [f64; 3]) -> Score {
    parse(json).expect("a pack within bounds").score(&work(shares))
}

#[test]
fn a_component_is_the_mean_over_the_pieces_it_applies_to() {
    let measured = Measurements::of(&[
        Piece { evidence: Some(1.0), standing: Some(0.0), scope: None },
        Piece { evidence: Some(0.5), ..Piece::default() },
    ]);
    assert_eq!(measured.evidence, Some(Measure { share: 0.75, pieces: 2 }));
    assert_eq!(measured.standing, Some(Measure { share: 0.0, pieces: 1 }));
    assert_eq!(measured.scope, None);
}

#[test]
fn the_example_in_the_docs_holds() {
    let work = work([0.8, 1.0, 1.0]);
    let default = built_in(DEFAULT_PACK).pack.score(&work);
    assert_eq!((default.score, default.flagged), (Some(0.9333), false));
    let precise = built_in("precision_first_v1").pack.score(&work);
    assert_eq!(precise.score, Some(0.8974));
    assert_eq!(precise.deviation_axes, ["truthfulness"]);
}

#[test]
fn direction_weight_and_threshold_each_matter() {
    let shares = [0.6, 1.0, 1.0];
    assert_eq!(score(draft(), shares).deviation_axes, ["truthfulness"]);
    for (pointer, value) in [
        ("/value_axes/0/direction", json!([1, 1, 0])),
        ("/value_axes/0/weight", json!(0.5)),
        ("/alignment_threshold", json!(0.6)),
    ] {
        assert!(!score(with(draft(), pointer, value), shares).flagged, "{pointer}");
    }
}

#[test]
fn the_furthest_deviation_comes_first() {
    assert_eq!(score(draft(), [0.5, 1.0, 0.1]).deviation_axes, ["reverence", "truthfulness"]);
}

#[test]
fn nothing_to_measure_gives_no_score() {
    let pack = built_in(DEFAULT_PACK).pack;
    let score = pack.score(&Measurements::of(&[Piece::default()]));
    assert_eq!((score.score, score.flagged, pack.hedge(&score)), (None, false, None));
}

#[test]
fn hedges_follow_the_score_the_axis_and_the_claim_strength() {
    for (strength, shares, expected) in [
        ("balanced", [1.0, 1.0, 1.0], None),
        ("balanced", [0.0, 1.0, 1.0], Some("The quote does not show this:")),
        ("balanced", [1.0, 0.4, 1.0], Some("The source may say otherwise:")),
        ("balanced", [0.8, 0.8, 0.8], Some("Only partly supported:")),
        ("balanced", [0.9, 0.9, 0.9], None),
        ("qualified", [0.9, 0.9, 0.9], Some("Largely supported:")),
        ("affirmative", [0.8, 0.8, 0.8], None),
    ] {
        let pack = parse(with(draft(), "/surface_preferences/claim_strength", json!(strength)));
        let pack = pack.unwrap();
        assert_eq!(pack.hedge(&pack.score(&work(shares))), expected, "{strength} {shares:?}");
    }
}

proptest! {
    #[test]
    fn better_work_never_scores_lower(
        id in prop::sample::select(vec![DEFAULT_PACK, "precision_first_v1", "generosity_first_v1"]),
        shares in prop::array::uniform3(0.0..=1.0),
        improved in 0..3_usize,
    ) {
        let pack = built_in(id).pack;
        let mut better = shares;
        better[improved] = 1.0;
        let (before, after) = (pack.score(&work(shares)), pack.score(&work(better)));
        prop_assert!(Some(0.0) <= before.score && before.score <= after.score);
        prop_assert!(after.score <= Some(1.0) && (before.flagged || !after.flagged));
    }
}
