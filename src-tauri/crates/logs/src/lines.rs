//! Streams a file of JSON lines through a parser, from where the last reading stopped.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::Duration;

use ruzstd::decoding::StreamingDecoder;

use crate::reading::{Findings, Unreadable};
use crate::{Cursor, Reading, Session};

/// Images and tool output make long lines. A longer one than this is not held in memory.
pub(crate) const LONGEST_LINE: u64 = 32 << 20;
const BUFFER_BYTES: usize = 64 << 10;
/// Nobody is still writing the last line of a file that has not changed for so long.
const SETTLED: Duration = Duration::from_secs(60);

/// What a last line without its newline is taken for.
#[derive(Clone, Copy, PartialEq)]
enum OpenEnd {
    /// It is left for next time.
    BeingWritten,
    /// It is whole, or torn for good.
    Final,
}

impl OpenEnd {
    fn of(file: &File) -> io::Result<OpenEnd> {
        let is_settled = file.metadata()?.modified()?.elapsed().is_ok_and(|age| age >= SETTLED);
        Ok(if is_settled { OpenEnd::Final } else { OpenEnd::BeingWritten })
    }
}

/// A kind of line that later lines depend on. The latest of each kind is read again on resuming,
/// which spares storing the parser's state and the text in it.
#[derive(Clone, Copy)]
pub(crate) struct Bookmark(pub usize);

pub(crate) trait LineParser {
    fn parse(
        &mut self,
        line: &[u8],
        findings: &mut Findings,
    ) -> Result<Option<Bookmark>, Unreadable>;

    /// The session that the lines have shown, as yet without responses.
    fn into_session(self) -> Option<Session>;
}

pub(crate) fn read(
    path: &Path,
    saved: &Cursor,
    mut parser: impl LineParser,
) -> io::Result<Reading> {
    let mut file = File::open(path)?;
    if saved.is_at_end(&file)? {
        return Ok(Reading::unchanged(saved));
    }
    let mut findings = Findings::default();
    let mut cursor = Cursor::default();
    if path.extension().is_some_and(|extension| extension == "zst") {
        file.rewind()?;
        let plain = StreamingDecoder::new(BufReader::new(&file)).map_err(io::Error::other)?;
        parse_lines(plain, OpenEnd::Final, &mut cursor, &mut parser, &mut findings)?;
        // A compressed file is never added to.
        cursor.bookmarks.clear();
        cursor.move_to(&file, file.metadata()?.len())?;
    } else {
        if saved.fits(&file)? {
            cursor = saved.clone();
            parse_bookmarks(&file, &cursor, &mut parser)?;
        }
        file.seek(SeekFrom::Start(cursor.offset))?;
        // Only as far as it reaches now, since it may begin to grow again.
        let unread = file.metadata()?.len().saturating_sub(cursor.offset);
        parse_lines(
            (&file).take(unread),
            OpenEnd::of(&file)?,
            &mut cursor,
            &mut parser,
            &mut findings,
        )?;
        cursor.move_to(&file, cursor.offset)?;
    }
    let mut sessions = Vec::new();
    if let Some(session) = parser.into_session() {
        sessions.push(findings.fill(session));
    } else if !findings.story.prompts.is_empty() && cursor.skipped == saved.skipped {
        // The first response will name the session, and its prompt is read again then.
        return Ok(Reading::unchanged(saved));
    }
    Ok(Reading { sessions, cursor })
}

fn parse_bookmarks(file: &File, cursor: &Cursor, parser: &mut impl LineParser) -> io::Result<()> {
    let mut offsets: Vec<u64> = cursor.bookmarks.iter().flatten().copied().collect();
    offsets.sort_unstable();
    let mut reader = BufReader::new(file);
    let mut line = Vec::new();
    for offset in offsets {
        reader.seek(SeekFrom::Start(offset))?;
        let mut read_before = reader.by_ref().take(cursor.offset - offset);
        next_line(&mut read_before, OpenEnd::Final, &mut line)?;
        // Its responses were taken the first time.
        if parser.parse(record_in(&line), &mut Findings::default()).is_err() {
            return Err(io::Error::other("the log was changed in the middle"));
        }
    }
    Ok(())
}

fn parse_lines(
    source: impl Read,
    open_end: OpenEnd,
    cursor: &mut Cursor,
    parser: &mut impl LineParser,
    findings: &mut Findings,
) -> io::Result<()> {
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, source);
    let mut line = Vec::new();
    while let Some(length) = next_line(&mut reader, open_end, &mut line)? {
        let parsed = match record_in(&line) {
            _ if length > LONGEST_LINE => Err(Unreadable),
            [] => Ok(None),
            record @ [b'{', .., b'}'] => parser.parse(record, findings),
            _ => Err(Unreadable),
        };
        match parsed {
            Ok(Some(Bookmark(kind))) => {
                cursor.bookmarks.resize(cursor.bookmarks.len().max(kind + 1), None);
                cursor.bookmarks[kind] = Some(cursor.offset);
            }
            Ok(None) => {}
            Err(Unreadable) => cursor.skipped += 1,
        }
        cursor.offset += length;
    }
    Ok(())
}

/// Without its line end, or the byte-order mark that some editors put before a file's first line.
pub(crate) fn record_in(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

/// Reads a line, and gives its length in the file. Only the end of a huge one is kept.
fn next_line(
    reader: &mut impl BufRead,
    open_end: OpenEnd,
    line: &mut Vec<u8>,
) -> io::Result<Option<u64>> {
    let mut length = 0;
    loop {
        line.clear();
        let read = reader.by_ref().take(LONGEST_LINE).read_until(b'\n', line)? as u64;
        length += read;
        if line.ends_with(b"\n") {
            return Ok(Some(length));
        }
        if read < LONGEST_LINE {
            return Ok(Some(length).filter(|length| *length > 0 && open_end == OpenEnd::Final));
        }
    }
}
