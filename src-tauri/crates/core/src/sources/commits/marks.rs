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
        for mark in &self.0 {
            text::label("a tool", &mark.tool)?;
            globs(&mark.addresses)?;
            globs(&mark.names)?;
        }
        Ok(())
    }
}

/// What a mark says of the engine. A model outranks a tool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
        let mut rules = Vec::new();
        for mark in own.0.into_iter().chain(built_in.marks) {
            rules.push(Rule {
                addresses: globs(&mark.addresses)?,
                names: globs(&mark.names)?,
                mark,
            });
        }
        Ok(Marks(rules))
    }

    /// The evidence in a co-author's signature, if it is a mark.
    pub fn in_signature(&self, signature: &Signature) -> Option<Evidence> {
        let rule = self.0.iter().find(|rule| rule.signs_as(signature))?;
        let tool = &rule.mark.tool;
        let name = &signature.name;
        // A model's name has a version. Anything else names the tool, or an agent that ran in it.
        let has_version = name.contains(|character: char| character.is_ascii_digit());
        let evidence = match bracketed_after(tool, name) {
            Some(model) if !model.ends_with("context") => Evidence::Model(model.to_owned()),
            None if has_version => Evidence::Model(name.clone()),
            _ => Evidence::Tool(tool.clone()),
        };
        Some(evidence)
    }

    pub fn in_line(&self, line: &str) -> Option<Evidence> {
        for Rule { mark, .. } in &self.0 {
            if mark.trailers.iter().any(|trailer| trailer.eq_ignore_ascii_case(line)) {
                return Some(Evidence::Tool(mark.tool.clone()));
            }
        }
        None
    }

    /// The author's name without a tool's suffix, and that tool.
    pub fn in_author<'n>(&self, name: &'n str) -> Option<(&'n str, Evidence)> {
        for Rule { mark, .. } in &self.0 {
            let Some(suffix) = &mark.author_suffix else { continue };
            let Some(bare) = name.strip_suffix(suffix.as_str()) else { continue };
            let bare = bare.trim_end();
            if !bare.is_empty() {
                return Some((bare, Evidence::Tool(mark.tool.clone())));
            }
        }
        None
    }
}

impl Rule {
    fn signs_as(&self, signature: &Signature) -> bool {
        if signature.email.contains('@') {
            self.addresses.is_match(&signature.email)
        } else {
            self.names.is_match(&signature.name)
        }
    }
}

/// The `MODEL` of a name that reads `TOOL (MODEL)`.
fn bracketed_after<'n>(tool: &str, name: &'n str) -> Option<&'n str> {
    name.strip_prefix(tool)?.strip_prefix(" (")?.strip_suffix(')')
}
