//! Two passes: every line is checked and spooled, and only then is anything written.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::is_future;
use crate::kernel::prelude::*;
use crate::record::deeds::{self, RecordAdded, RecordKind, Recorded};
use crate::team::peers;
use crate::team::tombstones::Trace;

const LINE_LIMIT: usize = 1024 * 1024;
const LINES_PER_REPORT: u64 = 4096;

/// Take deeds from any other tool. One bad line imports nothing, and a repeat adds nothing
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ImportJsonl {
    /// Lines of {"peer", "at", "text", "directions"?, "engine"?, "key"?}, or - for standard input
    pub file: PathBuf,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct JsonlImported {
    pub deeds: u64,
    /// Lines that were on the trail already.
    pub repeated: u64,
    /// New lines that were left out because their peer was erased.
    pub erased: u64,
    /// New deeds that are dated over a day ahead. Each counts as its peer's latest until then.
    pub future: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with peer, at and text")]
struct Line {
    peer: String,
    at: Time,
    text: String,
    directions: Option<Vec<String>>,
    engine: Option<String>,
    key: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Checked {
    handle: String,
    at: Time,
    key: String,
    recorded: Recorded,
}

impl Operation for ImportJsonl {
    const NAME: &str = "import.jsonl";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "import jsonl deeds.jsonl";
    type Data = JsonlImported;

    fn run(self, call: &Call) -> Result<JsonlImported> {
        let (spool, lines) = call.read(|reader| spool(reader, &self.file))?;
        let mut imported = JsonlImported::default();
        let spooled = serde_json::Deserializer::from_reader(BufReader::new(spool)).into_iter();
        let checked = spooled.map(|line| line.map_err(spool_failed));
        call.write_each(checked, lines, |writer, line| imported.write(writer, line))?;
        Ok(imported)
    }
}

fn spool_failed(cause: impl std::fmt::Display) -> Error {
    Code::Unavailable
        .because(format!("the temporary folder could not hold the checked lines: {cause}"))
}

/// The checked lines in a file that has no name, and how many there are.
fn spool(reader: &Reader, path: &Path) -> Result<(File, u64)> {
    let mut input = wakeline_host::open_input(path).map_err(Error::file(path))?;
    let mut file = tempfile::tempfile().map_err(spool_failed)?;
    let mut spool = wakeline_host::synced_in_steps(&file);
    let (mut checker, mut bytes, mut count) = (Checker::default(), Vec::new(), 0);
    for number in 1.. {
        bytes.clear();
        if input
            .by_ref()
            .take(LINE_LIMIT as u64 + 1)
            .read_until(b'\n', &mut bytes)
            .map_err(Error::file(path))?
            == 0
        {
            break;
        }
        let placed = |error: Error| {
            let error = error.within(format_args!("{}, line {number}", path.display()));
            let hint =
                error.hint.clone().unwrap_or_else(|| "Mend the line, and run it again.".into());
            error
                .hint(format!("Nothing was imported. {hint}"))
                .details(serde_json::json!({"line": number}))
        };
        if let Some(checked) = checker.check(reader, &bytes).map_err(placed)? {
            serde_json::to_writer(&mut spool, &checked).map_err(spool_failed)?;
            count += 1;
        }
        if number % LINES_PER_REPORT == 0 {
            reader.progress().report(number, None)?;
        }
    }
    spool.flush().map_err(spool_failed)?;
    drop(spool);
    file.rewind().map_err(spool_failed)?;
    Ok((file, count))
}

/// Short, so that a million lines fit in memory.
type Fingerprint = [u8; 12];

fn fingerprint(value: &impl Serialize) -> Fingerprint {
    let digest = Sha256::digest(serde_json::to_vec(value).expect("a line is plain data"));
    std::array::from_fn(|index| digest[index])
}

#[derive(Default)]
struct Checker {
    /// The content that each key came with.
    keyed: HashMap<Fingerprint, Fingerprint>,
    /// How often each line without a key has occurred. Two equal lines are two deeds, in every import.
    unkeyed: HashMap<Fingerprint, u32>,
}

impl Checker {
    fn check(&mut self, reader: &Reader, bytes: &[u8]) -> Result<Option<Checked>> {
        if bytes.len() > LINE_LIMIT {
            return Err(
                Code::TooLarge.because(format!("the line is over the limit of {LINE_LIMIT} bytes"))
            );
        }
        let json = text::decode(bytes)?.trim();
        if json.is_empty() {
            return Ok(None);
        }
        // The parser counts lines too, and to it every line is the first.
        let invalid = |cause: serde_json::Error| {
            Code::Invalid.because(cause.to_string().replace("line 1 column", "column"))
        };
        // Serde would take an array's items for the fields in their order.
        if json.starts_with('[') {
            return Err(Code::Invalid.because("each line must be an object, and this is an array"));
        }
        let line: Line = serde_json::from_str(json).map_err(invalid)?;
        let handle = peers::valid_handle(&line.peer)?;
        let recorded = Recorded::new(
            &line.text,
            &line.directions.unwrap_or_default(),
            line.engine.as_deref(),
        )?;
        let owner = handle.to_ascii_lowercase();
        let content = fingerprint(&(&owner, line.at, &recorded));
        let key = match line.key.map(|key| text::label("the key", &key)).transpose()? {
            Some(key) => {
                if *self.keyed.entry(fingerprint(&(&owner, &key))).or_insert(content) != content {
                    return Err(Code::Conflict.because(format!(
                        "an earlier line has the key {key:?}, with other content"
                    )));
                }
                reader.keyed("imported key", &[&owner, &key])
            }
            None => {
                let occurrence =
                    self.unkeyed.entry(content).and_modify(|count| *count += 1).or_default();
                reader.keyed("imported line", &[&hex::encode(content), &occurrence.to_string()])
            }
        };
        if let Some(first) = deeds::first_with_key(reader, &key)? {
            deeds::expect_same(
                reader,
                first,
                RecordKind::Deed,
                &recorded,
                Tier::Shared,
                Some(line.at),
            )?;
        }
        Ok(Some(Checked { handle, at: line.at, key, recorded }))
    }
}

impl JsonlImported {
    /// A known key comes first, so that it brings back no erased text.
    fn write(
        &mut self,
        writer: &Writer,
        Checked { handle, at, key, recorded }: Checked,
    ) -> Result<()> {
        if deeds::first_with_key(writer, &key)?.is_some() {
            self.repeated += 1;
            return Ok(());
        }
        let peer = match peers::by_id_or_handle(writer, &handle)? {
            Some(member) if !member.erased => member.id,
            None if !Trace::Handle(&handle).is_erased(writer)? => {
                peers::born(writer, &handle, &handle, Some(at))?
            }
            _ => {
                self.erased += 1;
                return Ok(());
            }
        };
        let refs =
            RecordAdded { kind: RecordKind::Deed, key: Some(key), wake: None, repository: None };
        writer.append(Draft::new(&peer, refs, recorded).at(at))?;
        self.deeds += 1;
        self.future += u64::from(is_future(writer, at));
        Ok(())
    }
}
