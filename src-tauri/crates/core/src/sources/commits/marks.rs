//! Engine marks: what a tool leaves in a commit. A mark is evidence of the author's engine, and never a peer.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use wakeline_git::Signature;

use crate::kernel::prelude::*;
use crate::record::engines::has_listed_family;
use crate::team::peers::github_login;

#[derive(Default, Deserialize)]
pub struct MarkTable(Vec<Mark>);

#[derive(Deserialize)]
struct Mark {
    /// Stands for the engine where the mark names no model.
    tool: String,
    /// Globs of the addresses that it signs with.
    #[serde(default)]
    addresses: Vec<String>,
    /// Its accounts on GitHub, whose no-reply addresses it signs with.
    #[serde(default)]
    accounts: Vec<String>,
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
        let evidence = match bracketed_after(tool, name) {
            Some(model) if !model.ends_with("context") => Evidence::Model(model.to_owned()),
            None if has_version(name) => Evidence::Model(name.clone()),
            _ => Evidence::Tool(tool.clone()),
        };
        Some(evidence)
    }

    /// The evidence in a signature that is the tool's own. An agent that signs with a name of its own
    /// and a tool's address is a peer.
    pub fn in_own_signature(&self, signature: &Signature) -> Option<Evidence> {
        let rule = self.0.iter().find(|rule| rule.has_address(&signature.email))?;
        if rule.is_called(&signature.name) || has_listed_family(&signature.name) {
            return self.in_signature(signature);
        }
        None
    }

    /// The evidence in the value of `Assisted-by`, which tools and projects write in several forms.
    /// It may name a person instead.
    pub fn in_assistance(&self, value: &str) -> Option<Evidence> {
        let signature = Signature::parse(value);
        let named = signature.as_ref().map_or(value, |signature| signature.name.as_str());
        let known_tool = |name: &str| self.0.iter().find(|rule| rule.is_called(name));
        let model = |name: &str| Some(Evidence::Model(name.trim().to_owned()));
        if let Some((name, tool)) = named.split_once(" via ") {
            let is_model =
                known_tool(tool).is_some() || has_listed_family(name) || has_version(name);
            return if is_model { model(name) } else { None };
        }
        if let Some(signature) = &signature {
            return self.in_signature(signature);
        }
        if let Some((_tool, name)) = named.strip_suffix(')').and_then(|open| open.split_once(" ("))
            && has_listed_family(name)
        {
            return model(name.trim_start_matches("model:"));
        }
        if let Some((tool, rest)) = named.split_once(':') {
            // An id may be followed by a list of other tools, and a name for people has spaces.
            let id = rest.split_whitespace().next()?;
            return match known_tool(tool) {
                _ if has_version(id) => model(id),
                _ if has_listed_family(rest) => model(rest),
                Some(rule) => Some(Evidence::Tool(rule.mark.tool.clone())),
                None => model(id),
            };
        }
        if has_listed_family(named) && has_version(named) {
            return model(named);
        }
        let rule = self.0.iter().find(|rule| rule.has_name(named))?;
        Some(Evidence::Tool(rule.mark.tool.clone()))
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
            self.has_address(&signature.email)
        } else {
            self.names.is_match(&signature.name)
        }
    }

    fn has_address(&self, email: &str) -> bool {
        let is_account = |login: String| {
            self.mark.accounts.iter().any(|account| account.eq_ignore_ascii_case(&login))
        };
        self.addresses.is_match(email) || github_login(email).is_some_and(is_account)
    }

    fn has_name(&self, name: &str) -> bool {
        self.names.is_match(name) || self.mark.tool.eq_ignore_ascii_case(name)
    }

    /// Like [`Rule::has_name`], but other words may stand around the tool's, as in `Cursor Agent`.
    fn is_called(&self, name: &str) -> bool {
        let spaced = |words: &str| format!(" {} ", text::normalised(words));
        self.has_name(name) || spaced(name).contains(&spaced(&self.mark.tool))
    }
}

fn has_version(name: &str) -> bool {
    name.contains(|character: char| character.is_ascii_digit())
}

/// The `MODEL` of a name that reads `TOOL (MODEL)`.
fn bracketed_after<'n>(tool: &str, name: &'n str) -> Option<&'n str> {
    let (before, model) = name.strip_suffix(')')?.split_once(" (")?;
    if before.eq_ignore_ascii_case(tool) { Some(model) } else { None }
}
