use proptest::prelude::*;
use serde_json::{Value, json};
use wakeline_packs::{Error, FILE_BYTES, Ratification};

use crate::{Folder, draft, parse, with};

#[test]
fn a_broken_bound_names_the_file_and_the_field() {
    let hedges = "/surface_preferences";
    for (pointer, value, complaint) in [
        ("/pack_id", json!("other"), "pack_id must be the file's name"),
        ("/schema_version", json!("2.0.0"), "schema_version must be \"1.0.0\""),
        ("/version", json!(null), "version is missing"),
        ("/description", json!(7), "description must be a string"),
        ("/alignment_threshold", json!(1.01), "alignment_threshold must be a number from 0 to 1"),
        ("/alignment_threshold", json!(null), "alignment_threshold is missing"),
        ("/boundary_ids", json!(["a", ""]), "boundary_ids[1] must be a string of 1 to"),
        ("/value_axes", json!([]), "value_axes must be a list of 1 to 64 axes"),
        ("/value_axes", json!(null), "value_axes is missing"),
        ("/value_axes/1/axis_id", json!("truthfulness"), "value_axes[1].axis_id repeats"),
        ("/value_axes/0/name", json!(""), "value_axes[0].name must be"),
        ("/value_axes/0/direction", json!([1, 0]), "value_axes[0].direction must be exactly 3"),
        ("/value_axes/0/direction/2", json!(-1.5), "value_axes[0].direction[2] must be a number"),
        ("/value_axes/2/weight", json!(10.5), "value_axes[2].weight must be a number from 0 to 10"),
        ("/value_axes/2/weight", json!("1"), "value_axes[2].weight must be a number"),
        ("/mastery_report_sha256", json!(1), "mastery_report_sha256 must be a string"),
        (hedges, json!([]), "surface_preferences must be an object"),
        (hedges, json!({"claim_strength": "loud"}), "surface_preferences.claim_strength must"),
        (
            hedges,
            json!({"hedge_threshold_strong": 0.6, "qualified_band_high": 0.5}),
            "surface_preferences.hedge_threshold_strong must be at most qualified_band_high",
        ),
        (
            hedges,
            json!({"preferred_qualifier": "é".repeat(65)}),
            "surface_preferences.preferred_qualifier must be a string of 1 to 64",
        ),
        (
            hedges,
            json!({"axis_hedges": {"coherence": {"strong": "No:"}}}),
            "surface_preferences.axis_hedges.coherence.soft is missing",
        ),
    ] {
        let message = parse(with(draft(), pointer, value)).unwrap_err().to_string();
        assert!(message.starts_with(&format!("mine.json: {complaint}")), "{message}");
    }
}

#[test]
fn the_ends_of_each_range_load() {
    let json = with(draft(), "/value_axes/0/direction", json!([-1, 0, 1]));
    let json = with(json, "/value_axes/0/weight", json!(10));
    let json = with(json, "/surface_preferences/preferred_qualifier", json!("é".repeat(64)));
    assert_eq!(parse(json).unwrap().axes[0].direction, [-1.0, 0.0, 1.0]);
}

#[test]
fn an_id_cannot_leave_the_folder() {
    for id in ["", "../mine", "a/b", "a\\b", "c:mine", "mine.mastery_report"] {
        assert!(matches!(Folder::new().shelf().find(id), Err(Error::InvalidId(_))), "{id}");
    }
}

#[test]
fn size_and_depth_are_limited() {
    let folder = Folder::new();
    folder.write("mine.json", " ".repeat(FILE_BYTES + 1));
    assert!(matches!(folder.shelf().find("mine"), Err(Error::TooLarge(_))));
    let deep = format!(r#"{{"a": {}{}}}"#, "[".repeat(50_000), "]".repeat(50_000));
    assert!(matches!(parse(deep), Err(Error::Json { .. })));
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<Option<bool>>().prop_map(|flag| json!(flag)),
        any::<i64>().prop_map(Value::from),
        prop_oneof![any::<f64>(), -1.0..1.0].prop_map(Value::from),
        any::<String>().prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((any::<String>(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

fn pointers(json: &Value, at: String) -> Vec<String> {
    let children: Vec<(String, &Value)> = match json {
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(items) => (0..).map(|index: u8| index.to_string()).zip(items).collect(),
        _ => Vec::new(),
    };
    let below =
        children.into_iter().flat_map(|(key, child)| pointers(child, format!("{at}/{key}")));
    below.chain([at.clone()]).collect()
}

proptest! {
    #[test]
    fn any_value_in_any_field_is_refused_or_can_be_ratified(
        pointer in prop::sample::select(pointers(&draft(), String::new())),
        value in any_json(),
    ) {
        match parse(with(draft(), &pointer, value)) {
            Err(error) => prop_assert!(error.to_string().starts_with("mine.json")),
            Ok(pack) => {
                let stamped = parse(Ratification::of(&pack).unwrap().pack_text).unwrap();
                prop_assert_eq!(stamped.digest(), pack.digest());
                prop_assert_eq!(stamped.changes_from(Some(&pack)), []);
            }
        }
    }

    #[test]
    fn damaged_bytes_never_pass_for_another_ratified_pack(
        name in prop::sample::select(vec!["mine.json", "mine.mastery_report.json"]),
        at: prop::sample::Index,
        noise in prop::collection::vec(any::<u8>(), 0..4),
    ) {
        let ratification = Ratification::of(&parse(draft()).unwrap()).unwrap();
        let folder = Folder::new();
        folder.write("mine.json", &ratification.pack_text);
        folder.write("mine.mastery_report.json", &ratification.report_text);
        let mut bytes = folder.read(name).into_bytes();
        let at = at.index(bytes.len());
        bytes.splice(at..=at, noise);
        folder.write(name, bytes);
        if let Ok(entry) = folder.shelf().find("mine") && entry.is_ratified() {
            prop_assert_eq!(entry.pack.digest(), &ratification.report.source_bundle_sha);
            prop_assert_eq!(entry.report, Some(ratification.report));
        }
    }
}
