//! Properties of what a persona reads from others: its manifest, and a model's answer.

use std::path::{Component, Path};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::facts::Answer;
use super::manifest::{MANIFEST, Manifest};
use super::pinned::Source;

fn sound() -> Value {
    json!({
        "schema": "hololake.persona/v1",
        "personaId": "wren",
        "responsibleHuman": "Ada",
        "gitIdentity": {"name": "wren", "email": "wren@persona.invalid"},
        "modelBinding": {"providerId": "local", "modelId": "small", "endpoint": "https://models.invalid/v1"},
        "brainEntry": "brain.md",
        "currentCheckpoint": "first.json",
        "organs": [{"organId": "facts", "mode": "read-only", "pathAllowlist": ["brain.md", "first.json", "notes/"]}],
    })
}

const FIELDS: &[&str] = &[
    "/schema",
    "/personaId",
    "/responsibleHuman",
    "/gitIdentity",
    "/gitIdentity/name",
    "/gitIdentity/email",
    "/modelBinding",
    "/modelBinding/modelId",
    "/modelBinding/endpoint",
    "/brainEntry",
    "/currentCheckpoint",
    "/organs",
    "/organs/0",
    "/organs/0/mode",
    "/organs/0/pathAllowlist",
    "/organs/0/pathAllowlist/2",
];

fn any_path() -> impl Strategy<Value = String> {
    let parts =
        &["/", "/", "..", ".", ".git", ".GIT", "git~1", "\\", "c:", " ", "notes", "é", "\0"][..];
    prop::collection::vec(select(parts), 0..6).prop_map(|parts| parts.concat())
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<f64>().prop_map(Value::from),
        any::<String>().prop_map(Value::from),
        any_path().prop_map(Value::from)
    ];
    leaf.prop_recursive(2, 8, 3, |inner| prop::collection::vec(inner, 0..3).prop_map(Value::from))
}

/// Whatever is accepted is safe to use, and is still accepted after a cycle has rewritten it.
fn expect_refused_or_safe(bytes: &[u8]) {
    let manifest = match Manifest::parse(bytes) {
        Ok(manifest) => manifest,
        Err(error) => return assert!(error.message.starts_with(MANIFEST), "{error}"),
    };
    for (_, path) in manifest.paths() {
        let is_plain =
            |step| matches!(step, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
        assert!(
            Path::new(path).components().all(is_plain) && !path.contains(['\\', '\0']),
            "{path:?}"
        );
    }
    assert!(!manifest.responsible_human.contains(['\n', '\r']));
    let next = serde_json::to_vec(&manifest.pointing_at("next.json")).unwrap();
    assert!(Manifest::parse(&next).unwrap().allows("next.json"));
}

#[test]
fn an_allowlisted_folder_does_not_admit_its_namesakes() {
    let manifest = Manifest::parse(sound().to_string().as_bytes()).unwrap();
    let allowed =
        ["notes/a/b.md", "notes-private/b.md", "brain.md.bak"].map(|path| manifest.allows(path));
    assert_eq!(allowed, [true, false, false]);
}

#[test]
fn a_repeated_field_and_deep_nesting_are_refused() {
    let repeated = sound().to_string().replacen('{', r#"{"brainEntry": "other.md","#, 1);
    assert!(
        Manifest::parse(repeated.as_bytes())
            .unwrap_err()
            .message
            .contains("duplicate field `brainEntry`")
    );
    assert!(Manifest::parse("[".repeat(60_000).as_bytes()).is_err());
}

proptest! {
    #[test]
    fn any_value_in_any_field(field in select(FIELDS), value in any_json()) {
        let mut manifest = sound();
        *manifest.pointer_mut(field).unwrap() = value;
        expect_refused_or_safe(manifest.to_string().as_bytes());
    }

    #[test]
    fn any_path_on_the_allowlist(path in any_path()) {
        let mut manifest = sound();
        manifest["organs"][0]["pathAllowlist"][2] = path.into();
        expect_refused_or_safe(manifest.to_string().as_bytes());
    }

    #[test]
    fn damaged_bytes(damage in prop::collection::vec((any::<Index>(), any::<u8>()), 1..4)) {
        let mut bytes = sound().to_string().into_bytes();
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        expect_refused_or_safe(&bytes);
    }

    #[test]
    fn an_answer_is_accepted_exactly_when_every_quote_is_in_its_file(
        text in "[abé]{1,12}",
        cited in prop::collection::vec((select(&["brain.md", "diary.md"][..]), "[abé]{0,3}"), 0..3),
    ) {
        let holds = cited.iter().all(|(path, quote)| *path == "brain.md" && !quote.is_empty() && text.contains(quote));
        let facts = Value::from_iter(cited.iter().map(|(path, quote)| json!({"statement": "So.", "path": path, "quote": quote})));
        let answer = Answer::read(json!({"facts": facts})).unwrap();
        prop_assert_eq!(answer.accept(&[Source::new("brain.md".into(), text)], str::to_owned).is_ok(), holds);
    }
}
