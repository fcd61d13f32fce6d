use std::fs;

use serde_json::json;
use wakeline_packs::{DEFAULT_PACK, Error, Mode, Origin, Seal, Shelf};

use crate::{Folder, built_in, draft, parse, with};

const PACK: &str = "mine.json";
const REPORT: &str = "mine.mastery_report.json";

#[track_caller]
fn assert_refused(seal: Seal, tamper: impl FnOnce(&Folder)) {
    let folder = Folder::with_ratified(&draft());
    folder.find("mine").admit(Mode::Production).expect("an untouched pack passes");
    tamper(&folder);
    let entry = folder.find("mine");
    assert_eq!(entry.seal, seal);
    assert!(matches!(entry.admit(Mode::Production), Err(Error::Refused { .. })));
    assert!(entry.admit(Mode::Development).is_ok() && !entry.is_ratified());
}

#[test]
fn production_refuses_what_development_only_tags() {
    assert_refused(Seal::Unratified, |folder| {
        folder.edit(PACK, "/mastery_report_sha256", json!(""))
    });
    assert_refused(Seal::Edited, |folder| folder.edit(PACK, "/value_axes/0/weight", json!(1.1)));
    assert_refused(Seal::Edited, |folder| folder.edit(PACK, "/value_axes/0/weight", json!(1)));
    assert_refused(Seal::Broken, |folder| folder.edit(REPORT, "/issued_at", json!("today")));
    assert_refused(Seal::Broken, |folder| folder.write(REPORT, "{"));
    assert_refused(Seal::ReportMissing, |folder| {
        fs::remove_file(folder.0.path().join(REPORT)).unwrap();
    });
}

#[test]
fn another_packs_report_does_not_vouch_even_with_its_stamp() {
    let theirs = built_in(DEFAULT_PACK).report.unwrap();
    assert_refused(Seal::ForeignReport, |folder| folder.write(REPORT, json!(theirs).to_string()));
    assert_refused(Seal::ForeignReport, |folder| {
        folder.write(REPORT, json!(theirs).to_string());
        folder.edit(PACK, "/mastery_report_sha256", json!(theirs.report_sha256));
    });
}

#[test]
fn the_first_folder_with_the_pack_wins_whole() {
    let overlay = with(draft(), "/pack_id", json!(DEFAULT_PACK));
    let (folder, home) = (Folder::new(), Folder::with_ratified(&overlay));
    let shelf = Shelf { home: Some(home.0.path().to_owned()), ..folder.shelf() };
    assert_eq!(shelf.find(DEFAULT_PACK).unwrap().origin, Origin::Home);
    assert_eq!(shelf.find("precision_first_v1").unwrap().origin, Origin::BuiltIn);

    folder.write("default_general_v1.json", home.read("default_general_v1.json"));
    let entry = shelf.find(DEFAULT_PACK).unwrap();
    assert_eq!((entry.origin, entry.seal), (Origin::Folder, Seal::ReportMissing));

    folder.write("default_general_v1.json", "[]");
    assert!(matches!(shelf.find(DEFAULT_PACK), Err(Error::Json { .. })));
}

#[test]
fn a_shelf_lists_each_id_once_and_no_reports() {
    let folder = Folder::with_ratified(&draft());
    built_in(DEFAULT_PACK).copy_to(folder.0.path()).unwrap();
    let expected = [DEFAULT_PACK, "generosity_first_v1", "mine", "precision_first_v1"];
    assert_eq!(Vec::from_iter(folder.shelf().ids().unwrap()), expected);
    assert!(folder.find(DEFAULT_PACK).is_ratified());
    assert!(matches!(folder.shelf().find("absent"), Err(Error::NotFound(_))));
}

#[test]
fn a_mistyped_folder_is_an_error_and_a_home_without_packs_is_not() {
    let absent = Some(Folder::new().0.path().join("absent"));
    let mistyped = Shelf { folder: absent.clone(), home: None };
    assert!(matches!(mistyped.find(DEFAULT_PACK), Err(Error::Io { .. })));
    assert!(Shelf { folder: None, home: absent }.find(DEFAULT_PACK).is_ok());
}

#[test]
fn no_pack_removes_a_boundary_or_passes_one_off_as_enforced() {
    let floor = parse(draft()).unwrap().boundaries();
    assert!(floor.iter().all(|boundary| boundary.enforced));

    let declared = json!([floor[1].id, "never_on_fridays"]);
    let mut boundaries = parse(with(draft(), "/boundary_ids", declared)).unwrap().boundaries();
    let unknown = boundaries.pop().unwrap();
    assert_eq!((unknown.id.as_str(), unknown.enforced), ("never_on_fridays", false));
    assert_eq!(boundaries, floor);
}

#[test]
fn a_safety_pack_loads_but_scores_nothing() {
    let folder = Folder::new();
    let json = with(with(draft(), "/value_axes", json!(null)), "/alignment_threshold", json!(null));
    folder.write(PACK, json.to_string());
    assert!(matches!(folder.find("mine").admit(Mode::Development), Err(Error::NoAxes { .. })));
}
