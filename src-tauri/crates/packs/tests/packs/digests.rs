//! The pinned hashes come from Python's `json.dumps` and `hashlib`, which define the format.

use serde_json::json;
use wakeline_packs::Seal;

use crate::{Folder, draft, parse, with};

const AWKWARD_PACK: &str = r#"{
  "pack_id": "mine", "version": "1", "schema_version": "1.0.0", "boundary_ids": [],
  "description": "naïve 🌊 \u007f \u001f \t \/ \"",
  "zebra": {"é": null, "b": [true, false], "B": {}},
  "numbers": [1, 1.0, 1.50, 1e2, 1E-5, 0.0001, 1e15, 1e16, -2.5e-100, -0, -0.0, 0.1, 123456789012345678901234567890]
}"#;
const DIGEST: &str = "bf892bf4ffc7e6690545a7a119b8ba3c6618bc14d0f144193e08852468e5d3ea";

#[test]
fn the_pack_digest_spells_text_and_numbers_as_python_does() {
    assert_eq!(parse(AWKWARD_PACK).unwrap().digest(), DIGEST);
}

#[test]
fn the_seal_covers_raw_utf8_and_unknown_fields() {
    for (ratified, seal, expected) in [
        (true, "103f37953c5035d1ec6811a03982dcb2f771e2ed37f55d47aa3877a007c13253", Seal::Ratified),
        (false, "7710808582e5b2d4fc31721abf9a113c96555d66a889f1d9e7c61be2f7e259b8", Seal::Failed),
    ] {
        let report = json!({
            "schema_version": "1.0.0", "course_id": "naïve 🌊", "source_bundle_sha": DIGEST,
            "validated_set_sha": "", "course_sha256": "", "plan_sha256": "", "gates": [],
            "trace_hashes": [], "ratified": ratified, "issued_at": "", "failure_reasons": [],
            "report_sha256": seal, "unknown": 1,
        });
        let folder = Folder::new();
        let stamp = format!(r#"{{"mastery_report_sha256": "{seal}","#);
        folder.write("mine.json", AWKWARD_PACK.replacen('{', &stamp, 1));
        folder.write("mine.mastery_report.json", report.to_string());
        assert_eq!(folder.find("mine").seal, expected);
    }
}

#[test]
fn files_as_editors_save_them_stay_ratified() {
    let folder = Folder::with_ratified(&draft());
    for name in ["mine.json", "mine.mastery_report.json"] {
        let saved = folder.read(name).trim_end().replace('\n', "\r\n\r\n");
        folder.write(name, format!("\u{feff}{saved}"));
    }
    assert_eq!(folder.find("mine").seal, Seal::Ratified);
}

#[test]
fn a_difference_names_axes_by_id_and_includes_unknown_fields() {
    let mut after = with(draft(), "/value_axes/2/weight", json!(2.5));
    after["value_axes"].as_array_mut().unwrap().swap(0, 2);
    after["owner"] = json!("platform");
    let mut before = draft();
    before["retired"] = json!({"on": 1});

    let changes = parse(after).unwrap().changes_from(Some(&parse(before).unwrap()));
    let expected = json!([
        {"field": "value_axes.reverence.weight", "before": "1.0", "after": "2.5"},
        {"field": "owner", "before": null, "after": "\"platform\""},
        {"field": "retired.on", "before": "1", "after": null},
    ]);
    assert_eq!(json!(changes), expected);
}
