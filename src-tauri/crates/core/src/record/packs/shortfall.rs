//! The pieces of work behind a pack's flags.

use crate::kernel::prelude::*;

/// Why a piece fell short.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "ShortfallCause")]
pub enum Cause {
    /// A claim's source cannot show what it says.
    Unsupported,
    Contradicted,
    OtherRepository,
    /// A fact cites a file that is not allowlisted.
    OtherFile,
    /// A fact's quote is not in its file.
    Misquoted,
    /// A fact's statement has little to do with its quote.
    Unrelated,
}

impl Cause {
    fn explanation(self) -> &'static str {
        match self {
            Cause::Unsupported => "Not supported by that source, which cannot show it",
            Cause::Contradicted => "Its source says otherwise",
            Cause::OtherRepository => "It is outside the run's repository",
            Cause::OtherFile => "It cites a file that is not allowlisted",
            Cause::Misquoted => "Its quote is not in that file",
            Cause::Unrelated => "Its statement goes past its quote",
        }
    }
}

/// A piece that scored under 1 in any component.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shortfall {
    /// The claim, the commit, or the answer that held the fact.
    pub seq: Seq,
    /// For a fact, its number in the answer, from 1.
    pub fact: Option<usize>,
    pub cause: Cause,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownShortfall {
    #[serde(flatten)]
    pub shortfall: Shortfall,
    /// The piece, in one line.
    pub text: String,
    /// The cause, in words.
    pub reason: &'static str,
}

impl Shortfall {
    pub(super) fn show(self, reader: &Reader) -> Result<ShownShortfall> {
        let event = reader.event(self.seq)?;
        let text = match (self.fact, reader.product().kinds().get(event.kind.as_str())) {
            (Some(number), _) => format!("Fact {number}"),
            (None, Some(kind)) => text::headline(&(kind.tell)(&event, reader)?.text),
            (None, None) => String::new(),
        };
        Ok(ShownShortfall { shortfall: self, text, reason: self.cause.explanation() })
    }
}
