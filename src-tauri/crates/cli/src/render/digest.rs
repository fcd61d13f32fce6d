//! The digest, as the Markdown that it is copied as, so that it can be piped too.

use wakeline_core::views::digest::Digest;

use crate::page::{Page, STRONG, styled};

pub fn digest(digest: &Digest, page: &mut Page) {
    for line in digest.text.lines() {
        if line.starts_with('#') {
            page.line(styled(line, STRONG));
        } else {
            page.line(line);
        }
    }
}
