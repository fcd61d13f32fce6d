//! Verifies a bundle from its own bytes, with no home.

use std::collections::BTreeSet;
use std::io::{BufRead, Read};
use std::path::Path;

use sha2::{Digest, Sha256};
use wakeline_trail::{ERASURE_KIND, Erasure, Verifier};

use super::bundle::{Bodies, FORMAT, Header, Line, checksum_line};
use crate::kernel::prelude::*;
use crate::kernel::{Head, Progress};

const HEADER_LIMIT: u64 = 1024 * 1024;
const LINE_LIMIT: u64 = 32 * 1024 * 1024;
const HINT: &str = "The bundle differs from what was exported. Ask for a new copy.";

/// What a sound bundle holds.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BundleFacts {
    pub head: Head,
    pub exported_at: Time,
    /// The peers whose bodies it carries. Null for the whole team.
    pub peers: Option<Vec<PeerId>>,
    pub bodies: Bodies,
}

pub fn check_file(path: &Path, witness: Option<Head>, progress: &Progress) -> Result<BundleFacts> {
    let input = wakeline_host::open_input(path).map_err(Error::file(path))?;
    check(input, witness, progress).map_err(|error| match error.code {
        Code::ChainBroken => error.hint(HINT).within(path.display()),
        Code::Cancelled => error,
        _ => error.within(path.display()),
    })
}

pub(super) fn check(
    input: impl BufRead,
    witness: Option<Head>,
    progress: &Progress,
) -> Result<BundleFacts> {
    let mut lines = Lines { input, line: Vec::new(), read: Sha256::new() };
    let header = parse_header(lines.next(HEADER_LIMIT)?)?;
    let mut verifier = Verifier::against(witness);
    let mut bodies = Bodies::default();
    // An erasure event comes after the bodies that it accounts for.
    let mut unexplained = BTreeSet::new();
    for seq in 1..=header.head.seq {
        let line = lines.next(LINE_LIMIT)?;
        let line: Line = serde_json::from_slice(line).map_err(|_| match line {
            b"\n" => broken(seq, "is missing: a blank line is in its place"),
            [.., b'\n'] => broken(seq, "is missing or unreadable"),
            _ => broken(seq, "is missing: the end of the bundle was cut off"),
        })?;
        let link = line.link();
        verifier.check(&link, true)?;
        let withheld = header.withholds(&link);
        bodies.count(link.body.is_some(), withheld);
        if link.body.is_none() && !withheld {
            unexplained.insert(seq);
        }
        if link.kind == ERASURE_KIND {
            let erasure: Erasure = serde_json::from_str(link.refs)
                .map_err(|_| broken(seq, "is not a readable erasure"))?;
            for erased in &erasure.seqs {
                unexplained.remove(erased);
            }
        }
        progress.report_event(seq, header.head.seq)?;
    }
    verifier.finish(&header.head)?;
    if let Some(&seq) = unexplained.first() {
        return Err(broken(seq, "lost its body, and no erasure event accounts for that"));
    }
    let checksum = checksum_line(lines.read.clone());
    let last = lines.next(LINE_LIMIT)?;
    let fault = if last == checksum.trim_end().as_bytes() {
        Some("the last line has lost its line end")
    } else if last != checksum.as_bytes() {
        Some("the last line is not the checksum of the lines before it")
    } else if !lines.next(LINE_LIMIT)?.is_empty() {
        Some("a line was added after the checksum")
    } else {
        None
    };
    if let Some(fault) = fault {
        return Err(Code::ChainBroken
            .because(format!("the events are sound, but {fault}"))
            .at_seq(0));
    }
    Ok(BundleFacts {
        head: header.head,
        exported_at: header.exported_at,
        peers: header.peers,
        bodies,
    })
}

fn broken(seq: Seq, fault: &'static str) -> Error {
    wakeline_trail::Error::ChainBroken { seq, fault }.into()
}

fn parse_header(line: &[u8]) -> Result<Header> {
    #[derive(Deserialize)]
    struct Format {
        format: String,
    }
    if line.ends_with(b"\r\n") || line.starts_with("\u{feff}".as_bytes()) {
        let error = Code::Invalid
            .because("it was saved again as text, with CRLF line ends or a byte-order mark");
        return Err(error.hint("A bundle is checked byte for byte. Copy it as a binary file."));
    }
    let foreign = || {
        Code::Invalid
            .because("not a Wakeline bundle, or its first line is damaged")
            .hint("`wakeline export` writes one.")
    };
    let Format { format } = serde_json::from_slice(line).map_err(|_| foreign())?;
    if !format.starts_with("wakeline.bundle/") {
        return Err(foreign());
    }
    if format != FORMAT {
        let cause = format!("this build reads {FORMAT}, not {:?}", text::headline(&format));
        return Err(Code::Unavailable.because(cause).hint("Upgrade Wakeline."));
    }
    match serde_json::from_slice::<Header>(line) {
        Ok(header) if header.head.seq > 0 => Ok(header),
        _ => Err(foreign()),
    }
}

struct Lines<R> {
    input: R,
    line: Vec<u8>,
    read: Sha256,
}

impl<R: BufRead> Lines<R> {
    /// The next line with its line end, which is empty at the end of the input.
    fn next(&mut self, limit: u64) -> Result<&[u8]> {
        self.line.clear();
        let read = self.input.by_ref().take(limit + 1).read_until(b'\n', &mut self.line);
        let length = read.map_err(|cause| Code::Unavailable.because(cause.to_string()))?;
        if length as u64 > limit {
            return Err(
                Code::TooLarge.because(format!("a line is over the limit of {limit} bytes"))
            );
        }
        self.read.update(&self.line);
        Ok(&self.line)
    }
}
