//! Engine marks: what a tool leaves in a commit. A mark is evidence of the author's engine, and never a peer.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use wakeline_git::Signature;

use crate::kernel::prelude::*;

#[derive(Default, Deserialize)]
pub struct MarkTable(Vec<Mark>);

#[derive(Deserialize)]
struct Mark {
    /// Stands for the engine where the mark names no model.
    tool: String,
    /// Globs of the addresses that it signs a co-author line with.
    #[serde(default)]
    addresses: Vec<String>,
    /// Globs of its names, for a co-author line that has no proper address.
    #[serde(default)]
    names: Vec<String>,
    /// Whole lines that it adds.
    #[serde(default)]
    trailers: Vec<String>,
    /// What it appends to the author's name.
    author_suffix: Option<String>,
}

impl Setting for MarkTable {
    const KEY: &str = "marks";

    fn check(&self) -> Result<()> {
        self.0.iter().try_for_each(|mark| {
            text::label("a tool", &mark.tool)?;
            globs(&mark.addresses).and(globs(&mark.names)).map(drop)
        })
    }
}

/// What a mark says of the engine. A model outranks a tool.
#[derive(Clone, Debug, PartialEq)]
pub enum Evidence {
    Tool(String),
    Model(String),
}

pub struct Marks(Vec<Rule>);

struct Rule {
    mark: Mark,
    addresses: GlobSet,
    names: GlobSet,
}

fn globs(patterns: &[String]) -> Result<GlobSet> {
    let invalid = |cause: globset::Error| Code::Invalid.because(cause.to_string());
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        set.add(GlobBuilder::new(pattern).case_insensitive(true).build().map_err(invalid)?);
    }
    set.build().map_err(invalid)
}

impl Marks {
    /// The operator's marks, then the built-in ones.
    pub fn new(own: MarkTable) -> Result<Marks> {
        #[derive(Deserialize)]
        struct BuiltIn {
            marks: Vec<Mark>,
        }
        let built_in: BuiltIn =
            toml_edit::de::from_str(include_str!("marks.toml")).expect("the table is tested");
        let rule = |mark: Mark| {
            Ok(Rule { addresses: globs(&mark.addresses)?, names: globs(&mark.names)?, mark })
        };
        own.0.into_iter().chain(built_in.marks).map(rule).collect::<Result<_>>().map(Marks)
    }

    /// The evidence in a co-author's signature, if it is a mark.
    pub fn in_signature(&self, Signature { name, email }: &Signature) -> Option<Evidence> {
        let matches = |rule: &&Rule| {
            if email.contains('@') {
                rule.addresses.is_match(email)
            } else {
                rule.names.is_match(name)
            }
        };
        let tool = &self.0.iter().find(matches)?.mark.tool;
        let bracketed = name
            .strip_prefix(tool.as_str())
            .and_then(|rest| rest.strip_prefix(" (")?.strip_suffix(')'));
        Some(match bracketed {
            Some(model) if !model.ends_with("context") => Evidence::Model(model.to_owned()),
            // A model's name has a version. Anything else names the tool, or an agent that ran in it.
            None if name.contains(|character: char| character.is_ascii_digit()) => {
                Evidence::Model(name.clone())
            }
            _ => Evidence::Tool(tool.clone()),
        })
    }

    pub fn in_line(&self, line: &str) -> Option<Evidence> {
        let leaves = |rule: &&Rule| {
            rule.mark.trailers.iter().any(|trailer| trailer.eq_ignore_ascii_case(line))
        };
        self.0.iter().find(leaves).map(|rule| Evidence::Tool(rule.mark.tool.clone()))
    }

    /// The author's name without a tool's suffix, and that tool.
    pub fn in_author<'n>(&self, name: &'n str) -> Option<(&'n str, Evidence)> {
        self.0.iter().find_map(|Rule { mark, .. }| {
            let bare = name.strip_suffix(mark.author_suffix.as_deref()?)?.trim_end();
            (!bare.is_empty()).then(|| (bare, Evidence::Tool(mark.tool.clone())))
        })
    }
}
