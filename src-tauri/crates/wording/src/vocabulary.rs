//! What each word does in a statement.

use std::collections::HashMap;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Says nothing by itself, as "the" and "will" do.
    Filler,
    /// Says nothing, but the words on its two sides cannot trade places.
    Preposition,
    /// Ends a clause, and with it a negation.
    Break,
    /// Begins a clause, so it ends any that is under way, as "I" does in "after a push I check".
    Speaker,
    Negation,
    /// Negates what follows, in a way of its own, as "skip" and "postpone" do.
    Refusal,
    /// What follows it happens later than the rest.
    Before,
    /// What follows it happens earlier than the rest.
    After,
    /// Changes the meaning wherever it is added, as a number, a symbol or "only" does.
    Exact,
    /// Is so common that it may be added, and tells nothing of the subject.
    Light,
    Content,
}

const CLASSES: [(Class, &str); 10] = [
    (
        Class::Filler,
        "a an the me my our it its they them their this these those am is are be been being was \
         were do does did have has had will shall would should must always each every any all also \
         still just please own as so v version",
    ),
    (Class::Preposition, "of for on in at by with about per via from to"),
    (Class::Break, "and but if when whenever while where because that which who"),
    (Class::Speaker, "i we"),
    (
        Class::Negation,
        "not no never cannot without neither nor none nothing nobody avoid refrain \
         nicht kein keine nie pas jamais nunca nao non",
    ),
    (
        Class::Refusal,
        "skip refuse cancel postpone defer delay forget ignore omit abandon quit stop prevent forbid \
         revert undo",
    ),
    (Class::Before, "before until then"),
    (Class::After, "after once"),
    (
        Class::Exact,
        "only except unless or some few most least more less fewer over under above below first last \
         off down out against may might could can sometimes occasionally rarely seldom hardly barely \
         partly already formerly previously later optional maximum minimum half \
         monday tuesday wednesday thursday friday saturday sunday",
    ),
    (Class::Light, "add write make run use keep get go put set fix update up"),
];

/// The words of a line count as its first.
const SYNONYMS: &str = "
    add added create
    answer reply respond
    ask request
    begin start began
    break broke broken
    build built
    check verify confirm
    config configuration
    database db
    decrease reduce lower shrink
    delete remove drop
    dependency dep
    document documentation doc
    find found
    finish complete
    fix repair mend
    increase raise
    keep kept
    leave left
    make made
    maximum max
    measure profile benchmark
    migrate move
    minimum min
    minute mins
    prefer favour favor
    repository repo
    run ran execute
    second s sec
    send sent
    sweep swept
    tell told notify inform
    to into onto
    upgrade bump
    whole full fully entire
    write wrote written
    2 two
    3 three
    4 four
    5 five
    6 six
    7 seven
    8 eight
    9 nine
    10 ten
    1 one";

/// Two words that do the work of one, or of none.
const PHRASES: [(&str, &str, &str); 18] = [
    ("pull", "request", "pr"),
    ("look", "into", "investigate"),
    ("turn", "on", "enable"),
    ("turn", "off", "disable"),
    ("prior", "to", "before"),
    ("ahead", "of", "before"),
    ("no", "longer", "not"),
    ("used", "to", "formerly"),
    ("instead", "of", "without"),
    ("rather", "than", "without"),
    ("every", "day", "daily"),
    ("every", "week", "weekly"),
    ("need", "to", ""),
    ("have", "to", ""),
    ("going", "to", ""),
    ("promise", "to", ""),
    ("intend", "to", ""),
    ("make", "sure", ""),
];

fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// The one form that stands for a word, for its other forms and for its synonyms.
pub fn base(word: &str) -> String {
    static FIRST_OF_LINE: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
        let mut firsts = HashMap::new();
        for line in SYNONYMS.lines() {
            let stems: Vec<String> = line.split_whitespace().map(stem).collect();
            for other in &stems {
                firsts.insert(other.clone(), stems[0].clone());
            }
        }
        firsts
    });
    let stem = stem(word);
    FIRST_OF_LINE.get(&stem).cloned().unwrap_or(stem)
}

/// The class of a word, by its base.
pub fn class_of(word: &str) -> Class {
    static BY_BASE: LazyLock<HashMap<String, Class>> = LazyLock::new(|| {
        let mut classes = HashMap::new();
        for (class, words) in CLASSES {
            for word in words.split_whitespace() {
                classes.insert(base(word), class);
            }
        }
        classes
    });
    if !word.chars().all(char::is_alphabetic) {
        return Class::Exact;
    }
    BY_BASE.get(word).copied().unwrap_or(Class::Content)
}

/// The word, which may be empty, that stands for these two.
pub fn phrase(first: &str, second: &str) -> Option<&'static str> {
    for (one, two, word) in PHRASES {
        // The stemmer is slow, and no form of these words changes its first letters.
        if !first.starts_with(&one[..2]) || !second.starts_with(two) {
            continue;
        }
        // A word that is listed in a form of its own, as in "used to", matches in that form alone.
        let is_form = first == one
            || (stem(first) == stem(one) && !one.ends_with("ed") && !one.ends_with("ing"));
        if is_form && stem(second) == stem(two) {
            return Some(word);
        }
    }
    None
}
