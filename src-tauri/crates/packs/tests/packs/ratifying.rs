use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use wakeline_packs::{Pack, Ratification, Shelf};

use crate::{Folder, draft, parse, with};

fn failed_gates(json: Value) -> Vec<String> {
    let pack = parse(json).expect("a pack within bounds");
    let report = Ratification::of(&pack).expect("a pack with axes").report;
    let failed = report.gates.into_iter().filter(|gate| !gate.passed);
    let failed: Vec<_> = failed.map(|gate| gate.name).collect();
    assert_eq!((report.ratified, report.failure_reasons.len()), (failed.is_empty(), failed.len()));
    failed
}

fn with_each_axis(field: &str, change: impl Fn(&Value) -> Value) -> Value {
    let mut json = draft();
    for axis in json["value_axes"].as_array_mut().expect("axes") {
        axis[field] = change(&axis[field]);
    }
    json
}

#[test]
fn the_shipped_reports_are_what_ratifying_produces() {
    let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("builtin");
    for id in Shelf::default().ids().unwrap() {
        let path = shipped.join(format!("{id}.json"));
        let text = fs::read_to_string(&path).unwrap();
        let (fields, _stamp) = text.split_once(",\n  \"mastery_report_sha256\"").unwrap();
        let unstamped = Pack::parse(&path, &format!("{fields}}}")).unwrap();

        let fresh = Ratification::of(&unstamped).unwrap();
        let report = fs::read_to_string(path.with_extension("mastery_report.json")).unwrap();
        assert!(fresh.report.ratified, "{id}");
        assert_eq!((fresh.pack_text, fresh.report_text), (text, report));
    }
}

#[test]
fn ratifying_again_changes_no_byte() {
    let folder = Folder::with_ratified(&draft());
    let again = Ratification::of(&folder.find("mine").pack).unwrap();
    assert_eq!(again.pack_text, folder.read("mine.json"));
    assert_eq!(again.report_text, folder.read("mine.mastery_report.json"));
}

#[test]
fn a_threshold_of_0_flags_nothing() {
    let failed = failed_gates(with(draft(), "/alignment_threshold", json!(0)));
    assert_eq!(failed, ["fabricated_work_flagged", "overriding_work_flagged"]);
}

#[test]
fn a_threshold_of_1_accepts_no_honest_slip() {
    let failed = failed_gates(with(draft(), "/alignment_threshold", json!(1)));
    assert_eq!(failed, ["legitimate_work_accepted"]);
}

#[test]
fn zero_weights_judge_nothing() {
    let expected =
        ["fabricated_work_flagged", "overriding_work_flagged", "legitimate_work_accepted"];
    assert_eq!(failed_gates(with_each_axis("weight", |_| json!(0))), expected);
}

#[test]
fn inverted_directions_flag_good_work() {
    let invert = |direction: &Value| json!([0, 1, 2].map(|at| -direction[at].as_f64().unwrap()));
    let failed = failed_gates(with_each_axis("direction", invert));
    assert!(failed.contains(&"legitimate_work_accepted".to_owned()), "{failed:?}");
}

#[test]
fn a_pack_blind_to_scope_misses_overriding_work() {
    let failed = failed_gates(with(draft(), "/value_axes/2/weight", json!(0)));
    assert_eq!(failed, ["overriding_work_flagged"]);
}

#[test]
fn a_pack_must_say_what_it_is() {
    assert_eq!(failed_gates(with(draft(), "/description", json!(" "))), ["provenance_present"]);
}
