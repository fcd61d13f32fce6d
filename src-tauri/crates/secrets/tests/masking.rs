//! Made-up secrets are masked, and ordinary text is kept.

use fastrand::Rng;
use wakeline_secrets::{mask, mask_name};

const SEED: u64 = 2026;
const SAMPLES_PER_FORM: usize = 20;
/// A secret has leaked if this many of its characters survive in a row.
const TELLING_LENGTH: usize = 6;

const DIGITS: &str = "0123456789";
const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

fn pick(rng: &mut Rng, alphabets: &[&str], length: usize) -> String {
    let alphabet = alphabets.concat().into_bytes();
    (0..length).map(|_| char::from(alphabet[rng.usize(..alphabet.len())])).collect()
}

/// Letters that can be spoken, as a person would choose.
fn word(rng: &mut Rng) -> String {
    let mut word = String::new();
    for _ in 0..rng.usize(3..=5) {
        word += &pick(rng, &["bdfgklmnprstvz"], 1);
        word += &pick(rng, &["aeiou"], 1);
    }
    word
}

fn made_up(rng: &mut Rng, slot: &str) -> String {
    let (kind, length) = slot.split_once(' ').unwrap_or((slot, "0"));
    let length = length.parse().expect("a slot's length is a number");
    match kind {
        "alnum" => pick(rng, &[LOWER, UPPER, DIGITS], length),
        "base32" => pick(rng, &[UPPER, "234567"], length),
        "base64" => pick(rng, &[LOWER, UPPER, DIGITS, "+/"], length),
        "digits" => pick(rng, &[DIGITS], length),
        "hex" => pick(rng, &[DIGITS, "abcdef"], length),
        "letters" => pick(rng, &[LOWER, UPPER], length),
        "lower" => pick(rng, &[LOWER, DIGITS], length),
        "symbols" => pick(rng, &[LOWER, UPPER, DIGITS, "!@#$%^&*()-_=+"], length),
        "url64" => pick(rng, &[LOWER, UPPER, DIGITS, "-_"], length),
        "uuid" => [8, 4, 4, 4, 12].map(|length| pick(rng, &[DIGITS, "abcdef"], length)).join("-"),
        "word" => word(rng),
        "phrase" => [word(rng), word(rng), word(rng)].join("-"),
        "password" => match rng.usize(..3) {
            0 => format!("{}{}", word(rng), rng.usize(10..10_000)),
            1 => format!("{}{}{}!", pick(rng, &[UPPER], 1), word(rng), rng.usize(..100)),
            _ => pick(rng, &[LOWER, UPPER, DIGITS], 16),
        },
        _ => panic!("forms.txt has a slot of the unknown kind {kind}"),
    }
}

struct Sample {
    text: String,
    secrets: Vec<String>,
}

impl Sample {
    fn of(rng: &mut Rng, form: &str) -> Sample {
        let form = form.replace('⏎', "\n");
        let mut sample = Sample { text: String::new(), secrets: Vec::new() };
        // Split at the slots' brackets, every second piece is a slot.
        for (index, piece) in form.split(['«', '»']).enumerate() {
            if index % 2 == 0 {
                sample.text += piece;
            } else {
                let secret = made_up(rng, piece);
                sample.text += &secret;
                sample.secrets.push(secret);
            }
        }
        sample
    }

    fn leaks_into(&self, masked: &str) -> bool {
        self.secrets.iter().any(|secret| {
            let length = TELLING_LENGTH.min(secret.len());
            (0..=secret.len() - length).any(|start| masked.contains(&secret[start..start + length]))
        })
    }
}

fn lines_of(file: &'static str) -> Vec<&'static str> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with("# ")).collect()
}

#[test]
#[expect(clippy::print_stdout, reason = "`--nocapture` shows the score")]
fn at_least_95_in_100_made_up_secrets_are_masked() {
    let forms = lines_of(include_str!("forms.txt"));
    assert!(forms.len() >= 100);
    let mut rng = Rng::with_seed(SEED);
    let mut leaked = 0;
    for form in &forms {
        let mut leaks = Vec::new();
        for _ in 0..SAMPLES_PER_FORM {
            let sample = Sample::of(&mut rng, form);
            let text = format!("Before.\n{}\nAfter.", sample.text);
            let masked = mask(&text);
            assert!(masked.starts_with("Before.\n") && masked.ends_with("\nAfter."), "{masked}");
            if sample.leaks_into(&masked) {
                leaks.push(masked.into_owned());
            }
        }
        if let Some(example) = leaks.first() {
            println!("{} of {SAMPLES_PER_FORM} leak, as in {example:?}", leaks.len());
        }
        leaked += leaks.len();
    }
    let total = forms.len() * SAMPLES_PER_FORM;
    println!("{} of {total} are masked, in {} forms", total - leaked, forms.len());
    assert!(leaked * 100 <= total * 5);
}

#[test]
fn ordinary_text_is_kept() {
    let mut changed = Vec::new();
    for line in lines_of(include_str!("ordinary.txt")) {
        let text = line.replace('⏎', "\n");
        let masked = mask(&text);
        if masked != text {
            changed.push(masked.into_owned());
        }
    }
    assert!(changed.is_empty(), "{changed:#?}");
}

#[test]
fn only_the_secret_goes() {
    let mut rng = Rng::with_seed(SEED);
    for form in [
        "DB_PASS=«password» npm start",
        "Ran it with --password «password», twice.",
        "token: `«alnum 32»` (für später)",
        "https://«hex 40»@git.example.com/acme/shop.git",
        "postgres://app:«password»@db.example.com/shop",
        "https://example.com/items?api_key=«alnum 32»&page=2",
        "postgres://app:«alnum 9»/«alnum 9»@db.example.com/shop",
        "const apiKey =⏎  \"«alnum 64»\";",
        "DB_PASS:\u{a0}«password»",
        "password：«password»，请修复",
        "Server=db;Password=«password»;Encrypt=true",
        r#"{"password": "«symbols 14»", "user": "app"}"#,
        "Post to https://hooks.slack.com/services/«alnum 24».",
    ] {
        let (before, rest) = form.split_once('«').unwrap();
        let (_, after) = rest.rsplit_once('»').unwrap();
        let wanted = format!("{before}[masked]{after}").replace('⏎', "\n");
        assert_eq!(mask(&Sample::of(&mut rng, form).text), wanted);
    }
    let cut_short = "-----BEGIN PRIVATE KEY-----⏎«base64 64»⏎That is all it printed.";
    assert_eq!(mask(&Sample::of(&mut rng, cut_short).text), "[masked]\nThat is all it printed.");
}

#[test]
fn a_name_loses_only_an_unmistakable_credential() {
    for name in [
        "sk-1234567-fix-login-loop",
        "sk-S3toGCS-migration-plan",
        "sk-learn-compatible-estimators/**",
        "feature/sk-3fa9c0d1-retry-the-upload",
        "/data/token=3fa9c0d1e2b4/part-0001.parquet",
        "fixtures/password=hunter22.txt",
        "target/debug/deps/hf_hub_downloader-3fa9c0d1e2b4a6c8.d",
    ] {
        assert_eq!(mask_name(name), name);
    }
    let mut rng = Rng::with_seed(SEED);
    for form in ["ghp_«alnum 36»", "/tmp/sk-ant-api03-«url64 95»", "https://ci:«password»@host/a"]
    {
        let sample = Sample::of(&mut rng, form);
        assert!(!sample.leaks_into(&mask_name(&sample.text)), "{form}");
    }
}

/// Text is masked again whenever it is copied or compared.
#[test]
fn masking_any_text_twice_changes_nothing_more() {
    let mut lines = lines_of(include_str!("forms.txt"));
    lines.extend(lines_of(include_str!("ordinary.txt")));
    let mut rng = Rng::with_seed(SEED);
    for _ in 0..5_000 {
        let mut text = String::new();
        for _ in 0..4 {
            let form = lines[rng.usize(..lines.len())];
            let line = Sample::of(&mut rng, form).text;
            let cut = line.floor_char_boundary(rng.usize(..=line.len()));
            text += if rng.bool() { &line[..cut] } else { &line[cut..] };
            text += ["", "", " ", "\n", "é", "→", "\\", "\""][rng.usize(..8)];
        }
        let masked = mask(&text);
        assert_eq!(mask(&masked), masked, "{text:?}");
    }
}
