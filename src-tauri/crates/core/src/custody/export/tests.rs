//! Damaged and hostile bundles.

use proptest::prelude::*;
use sha2::{Digest, Sha256};
use wakeline_trail::{ERASURE_KIND, Link, body_digest};

use super::bundle::{Bodies, BundleWriter, FORMAT, Header, checksum_line};
use super::check::{BundleFacts, check};
use crate::kernel::{Code, Head, PeerId, Progress, Result, Time};

const BODY: &str = "{\"text\":\"Héron \\u001b \\\"quoted\\\"\"}";
const SALT: [u8; 16] = [0xab; 16];

/// The bundle of the peer `p_a`: its body, an erased one, a private one, another's, and the erasure.
fn bundle() -> Vec<u8> {
    let digest = body_digest(&SALT, BODY.as_bytes());
    let at = "2026-02-03T14:00:00Z";
    let salt = Some(SALT.as_slice());
    let body = Some(BODY);
    let own = Link {
        seq: 1,
        kind: "record.added",
        version: 1,
        subject: "p_a",
        actor: "p_a",
        tier: "shared",
        at,
        recorded_at: at,
        refs: "{}",
        digest: &digest,
        salt,
        body,
        hash: &[],
    };
    let links = [
        own,
        Link { seq: 2, salt: None, body: None, ..own },
        Link { seq: 3, tier: "private", ..own },
        Link { seq: 4, subject: "p_b", ..own },
        Link { seq: 5, kind: ERASURE_KIND, subject: "team", refs: "{\"seqs\":[2]}", ..own },
    ];
    let mut hash = [0; 32];
    let hashes = links.map(|link| {
        hash = link.hash_after(&hash);
        hash
    });
    let head = Head { seq: 5, hash: hex::encode(hash) };
    let header = Header {
        format: FORMAT.into(),
        exported_at: Time::from_millis(0),
        head,
        peers: Some(vec![PeerId::new("a")]),
    };
    let mut bytes = Vec::new();
    let mut writer = BundleWriter::begin(&mut bytes, header).unwrap();
    links.iter().zip(&hashes).for_each(|(link, hash)| writer.add(&Link { hash, ..*link }).unwrap());
    writer.finish().unwrap();
    bytes
}

fn checked(bytes: &[u8]) -> Result<BundleFacts> {
    check(bytes, None, &Progress::default())
}

/// What a forger does: edits the lines, and writes a checksum that matches them.
fn forged(edit: impl FnOnce(&mut Vec<String>)) -> Vec<u8> {
    let mut lines: Vec<String> =
        String::from_utf8(bundle()).unwrap().lines().map(String::from).collect();
    lines.pop();
    edit(&mut lines);
    let text = lines.join("\n") + "\n";
    (text.clone() + &checksum_line(Sha256::new_with_prefix(&text))).into_bytes()
}

fn broken_at(bytes: &[u8]) -> Option<i64> {
    checked(bytes).err().filter(|error| error.code == Code::ChainBroken)?.seq
}

#[test]
fn a_sound_bundle_accounts_for_every_body() {
    assert_eq!(checked(&bundle()).unwrap().bodies, Bodies { included: 1, withheld: 3, erased: 1 });
    assert!(checked(&forged(|_| ())).is_ok());
}

#[test]
fn what_an_editor_does_to_line_ends_is_named() {
    let sound = String::from_utf8(bundle()).unwrap();
    for (saved, cause) in [
        (sound.trim_end().to_owned(), "lost its line end"),
        (format!("{sound}\n"), "added after the checksum"),
        (sound.replacen('\n', "\n\n", 1), "blank line"),
    ] {
        assert!(checked(saved.as_bytes()).unwrap_err().message.contains(cause), "{cause}");
    }
}

#[test]
fn no_byte_can_change_or_go_missing() {
    let sound = bundle();
    for index in 0..sound.len() {
        // The second mask changes only the case of a hex digit, which decodes to the same value.
        for mask in [0x01, 0x20] {
            let mut bytes = sound.clone();
            bytes[index] ^= mask;
            assert!(checked(&bytes).is_err(), "byte {index} ^ {mask}");
        }
        assert!(checked(&sound[..index]).is_err(), "cut at {index}");
    }
}

#[test]
fn a_new_checksum_hides_nothing() {
    assert_eq!(broken_at(&forged(|lines| lines[1] = lines[1].replace("Héron", "Egret"))), Some(1));
    assert_eq!(
        broken_at(&forged(|lines| lines[3] = lines[3].replace("private", "shared"))),
        Some(3)
    );
    assert_eq!(broken_at(&forged(|lines| lines.swap(2, 3))), Some(2));
    assert_eq!(broken_at(&forged(|lines| drop(lines.remove(4)))), Some(4));
    assert_eq!(broken_at(&forged(|lines| drop(lines.pop()))), Some(5));
}

#[test]
fn a_body_cannot_be_dropped_without_an_erasure() {
    let stripped = forged(|lines| {
        let mut line: serde_json::Value = serde_json::from_str(&lines[1]).unwrap();
        (line["salt"], line["body"]) = Default::default();
        lines[1] = line.to_string();
    });
    assert_eq!(broken_at(&stripped), Some(1));
}

#[test]
fn an_endless_line_is_refused() {
    let endless = std::io::BufReader::new(std::io::repeat(b'['));
    assert_eq!(check(endless, None, &Progress::default()).unwrap_err().code, Code::TooLarge);
}

proptest! {
    #[test]
    fn no_splice_verifies_or_panics(at: prop::sample::Index, removed in 0..40usize, inserted: Vec<u8>) {
        let sound = bundle();
        let mut bytes = bundle();
        let start = at.index(sound.len() + 1);
        bytes.splice(start..sound.len().min(start + removed), inserted);
        prop_assert_eq!(checked(&bytes).is_ok(), bytes == sound);
    }

    #[test]
    fn no_other_value_of_a_field_verifies_or_panics(line in 1..=5usize, field: prop::sample::Index, value in any_value()) {
        let mut changed = false;
        let bytes = forged(|lines| {
            let mut event: serde_json::Map<_, _> = serde_json::from_str(&lines[line]).unwrap();
            let index = field.index(event.len());
            let slot = event.values_mut().nth(index).unwrap();
            changed = std::mem::replace(slot, value.clone()) != value;
            lines[line] = serde_json::to_string(&event).unwrap();
        });
        prop_assert_eq!(checked(&bytes).is_err(), changed);
    }
}

fn any_value() -> impl Strategy<Value = serde_json::Value> {
    prop_oneof![
        Just(serde_json::Value::Null),
        any::<i64>().prop_map(Into::into),
        any::<f64>().prop_map(Into::into),
        any::<String>().prop_map(Into::into),
        any::<Vec<u8>>().prop_map(|bytes| hex::encode(bytes).into()),
        any::<Vec<i8>>().prop_map(Into::into),
    ]
}
