//! A marked run of lines that Wakeline keeps in a text file of someone else's.

use std::ops::Range;

use super::Parsed;

pub struct Block {
    begin: String,
    end: String,
}

impl Block {
    pub fn markdown() -> Self {
        Self { begin: "<!-- wakeline:begin -->".into(), end: "<!-- wakeline:end -->".into() }
    }

    /// For files whose comments start with `#`.
    pub fn commented(name: &str) -> Self {
        Self { begin: format!("# wakeline:begin {name}"), end: format!("# wakeline:end {name}") }
    }

    /// Replaces the block's lines with `body`, or appends the block after a blank line.
    pub fn put(&self, text: &str, body: &str) -> Parsed<String> {
        let block = format!("{}\n{}\n{}", self.begin, body.trim_end(), self.end);
        Ok(match self.find(text)? {
            Some(at) => format!("{}{block}{}", &text[..at.start], &text[at.end..]),
            None if text.is_empty() => format!("{block}\n"),
            None if text.ends_with('\n') => format!("{text}\n{block}\n"),
            None => format!("{text}\n\n{block}"),
        })
    }

    /// Undoes [`Self::put`].
    pub fn remove(&self, text: &str) -> Parsed<String> {
        let Some(at) = self.find(text)? else { return Ok(text.to_owned()) };
        let (before, after) = (&text[..at.start], &text[at.end..]);
        Ok(match before.strip_suffix("\n\n") {
            Some(before) => format!("{before}{after}"),
            None => format!("{before}{}", after.trim_start_matches('\n')),
        })
    }

    pub fn find(&self, text: &str) -> Parsed<Option<Range<usize>>> {
        let (begins, ends) = (lines_at(text, &self.begin), lines_at(text, &self.end));
        match (begins.as_slice(), ends.as_slice()) {
            ([], []) => Ok(None),
            (&[begin], &[end]) if begin < end => Ok(Some(begin..end + self.end.len())),
            _ => Err(format!("the lines `{}` and `{}` are not one pair", self.begin, self.end)),
        }
    }
}

/// Where `marker` stands alone on a line.
fn lines_at(text: &str, marker: &str) -> Vec<usize> {
    let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
    starts.filter(|&at| text[at..].lines().next().map(str::trim_end) == Some(marker)).collect()
}
