//! The rules of a move, and how often chance alone makes one.

use fastrand::Rng;
use wakeline_trends::moves::{Batch, Course, Move, Standing};

/// One deed for each digit, in the direction of that digit.
fn course(deeds: &str) -> Course {
    let deed = |digit: u8| vec![(usize::from(digit - b'0'), 1.0)];
    Course::of(&deeds.bytes().map(deed).collect::<Vec<Batch>>(), 10)
}

#[test]
fn a_change_of_lane_is_found_where_it_happened() {
    let course = course("00000000111111");
    let expected = Move {
        batch: 8,
        from: Some(0),
        toward: Some(1),
        distance: 1.0,
        deeds_before: 8,
        deeds_after: 6,
    };
    assert_eq!(course.moves(), [expected]);
    assert_eq!([course.shift(0), course.shift(1), course.shift(2)], [Some(-1.0), Some(1.0), None]);
    let standings = [0, 1, 2].map(|direction| course.standing(direction));
    assert_eq!(standings, [Standing::Quiet, Standing::New, Standing::Absent]);
}

#[test]
fn too_little_work_shows_nothing() {
    assert!(!course("").has_enough_work());
    let course = course("000001111");
    assert!(!course.has_enough_work());
    assert_eq!(course.moves(), []);
    assert_eq!((course.shift(0), course.standing(0)), (None, Standing::Present));
}

#[test]
fn a_return_is_a_second_move_and_no_new_lane() {
    let course = course(&["0", "1", "0"].map(|digit| digit.repeat(20)).concat());
    let batches: Vec<usize> = course.moves().iter().map(|found| found.batch).collect();
    assert_eq!(batches, [20, 40]);
    assert_eq!([course.standing(0), course.standing(1)], [Standing::Present, Standing::Quiet]);
}

#[test]
fn a_batch_weighs_as_its_deeds_do() {
    let weeks = [vec![(0, 300.0), (1, 100.0)], vec![(0, 100.0), (1, 300.0)]];
    assert_eq!(Course::of(&weeks, 2).shift(1), Some(0.5));
}

#[test]
fn chance_seldom_makes_a_move() {
    let mut rng = Rng::with_seed(7);
    let mut moved = 0;
    for _ in 0..500 {
        let directions = rng.u8(2..=9);
        let count = rng.usize(10..300);
        let deeds: String = (0..count).map(|_| char::from(b'0' + rng.u8(..directions))).collect();
        moved += usize::from(!course(&deeds).moves().is_empty());
    }
    assert!(moved <= 50, "{moved} of 500");
}
