//! `import jsonl`, in two passes: every line is checked and spooled, and only then is anything written.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::is_future;
use super::labels::{Aliases, CheckedLabel, Holders, Label};
use super::line::{Checker, LINE_LIMIT, LineId, ValidDeed, ValidLine};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, RecordAdded, RecordKind, Recorded};
use crate::record::names;
use crate::team::peers;
use crate::team::tombstones::Trace;

/// How much input is compared with the trail in one read.
const BATCH_BYTES: usize = 256 * 1024;
const LINES_PER_REPORT: u64 = 4096;

/// Take work, past names and handles from any other tool. One bad line imports nothing, and a repeat adds nothing
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ImportJsonl {
    /// Lines of {"peer", "at", "text", "directions"?, "engine"?, "key"?}, or with "name" or "handle" in place of "text". - is standard input
    pub file: PathBuf,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct JsonlImported {
    pub deeds: u64,
    /// Past names and handles that were entered.
    pub names: u64,
    /// Lines that were on the trail already.
    pub repeated: u64,
    /// New lines that were left out because their peer was erased.
    pub erased: u64,
    /// New deeds that are dated over a day ahead. They set neither their peer's engine nor its last activity.
    pub future: u64,
}

/// A line that agrees with the trail, as it waits in the spool.
#[derive(Serialize, Deserialize)]
struct Checked {
    handle: String,
    at: Time,
    labels: Vec<CheckedLabel>,
    deed: Option<CheckedDeed>,
}

#[derive(Serialize, Deserialize)]
struct CheckedDeed {
    key: String,
    /// Masked already, so that no secret reaches the spool.
    recorded: Recorded,
    is_masked: bool,
}

impl Operation for ImportJsonl {
    const NAME: &str = "import.jsonl";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "import jsonl deeds.jsonl";
    type Data = JsonlImported;

    fn run(self, call: &Call) -> Result<JsonlImported> {
        let (spool, lines) = spool(call, &self.file)?;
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
/// The input may be a slow pipe, so no transaction is open while it is read.
fn spool(call: &Call, path: &Path) -> Result<(File, u64)> {
    let mut input = wakeline_host::open_input(path).map_err(Error::file(path))?;
    let mut file = tempfile::tempfile().map_err(spool_failed)?;
    let mut spool = wakeline_host::synced_in_steps(&file);
    let mut checker = Checker::default();
    let mut batch = Batch {
        path,
        lines: Vec::new(),
        bytes: 0,
        holders: Holders::default(),
        aliases: Aliases::default(),
    };
    let mut bytes = Vec::new();
    let mut count = 0;
    for number in 1.. {
        bytes.clear();
        let mut limited = input.by_ref().take(LINE_LIMIT as u64 + 1);
        limited.read_until(b'\n', &mut bytes).map_err(Error::file(path))?;
        if bytes.is_empty() {
            break;
        }
        match checker.check(&bytes) {
            Ok(Some(line)) => {
                batch.lines.push((number, line));
                batch.bytes += bytes.len();
                count += 1;
            }
            Ok(None) => {}
            Err(error) => {
                // The first bad line is the one to name, and it may be in the batch.
                batch.empty_into(call, &mut spool)?;
                return Err(at_line(error, path, number));
            }
        }
        if batch.bytes >= BATCH_BYTES {
            batch.empty_into(call, &mut spool)?;
        }
        if number % LINES_PER_REPORT == 0 {
            call.progress.report(number, None)?;
        }
    }
    batch.empty_into(call, &mut spool)?;
    spool.flush().map_err(spool_failed)?;
    drop(spool);
    file.rewind().map_err(spool_failed)?;
    Ok((file, count))
}

/// Lines that are yet to be compared with the trail.
struct Batch<'a> {
    path: &'a Path,
    /// Each with its number in the input.
    lines: Vec<(u64, ValidLine)>,
    bytes: usize,
    /// Of all the lines so far.
    holders: Holders,
    aliases: Aliases,
}

impl Batch<'_> {
    /// Compares the lines with the trail in one short read, and then spools them.
    fn empty_into(&mut self, call: &Call, spool: &mut impl Write) -> Result<()> {
        let mut checked = Vec::with_capacity(self.lines.len());
        call.read(|reader| {
            for (number, line) in self.lines.drain(..) {
                match compare_with_trail(
                    reader,
                    &mut self.holders,
                    self.aliases.of(reader, &line.handle)?,
                    line,
                ) {
                    Ok(line) => checked.push(line),
                    Err(error) => return Err(at_line(error, self.path, number)),
                }
            }
            Ok(())
        })?;
        self.bytes = 0;
        for line in &checked {
            serde_json::to_writer(&mut *spool, line).map_err(spool_failed)?;
        }
        Ok(())
    }
}

fn compare_with_trail(
    reader: &Reader,
    holders: &mut Holders,
    aliases: &[String],
    line: ValidLine,
) -> Result<Checked> {
    let ValidLine { handle, at, labels, deed } = line;
    let holder = holders.of_line(reader, &handle)?;
    let mut checked = Checked { handle, at, labels: Vec::new(), deed: None };
    for label in labels {
        if let Label::Handle(handle) = &label {
            holders.give(reader, handle, &holder)?;
        }
        checked.labels.push(CheckedLabel::new(reader, &checked.handle, aliases, at, label)?);
    }
    if let Some(deed) = deed {
        checked.deed = Some(compare_deed(reader, aliases, at, deed)?);
    }
    Ok(checked)
}

/// Refuses a deed whose key is on the trail with other content.
fn compare_deed(
    reader: &Reader,
    aliases: &[String],
    at: Time,
    deed: ValidDeed,
) -> Result<CheckedDeed> {
    let ValidDeed { id, old_id, recorded } = deed;
    let mut key = id.retry_key(reader);
    let under_aliases = aliases.iter().map(|alias| id.under(alias, at, &recorded));
    for earlier in old_id.into_iter().chain(under_aliases) {
        let earlier_key = earlier.retry_key(reader);
        if deeds::first_with_key(reader, &earlier_key)?.is_some() {
            key = earlier_key;
            break;
        }
    }
    if matches!(id, LineId::Keyed { .. })
        && let Some(first) = deeds::first_with_key(reader, &key)?
    {
        deeds::expect_same(reader, first, RecordKind::Deed, &recorded, Tier::Shared, Some(at))?;
    }
    let masked = recorded.masked();
    Ok(CheckedDeed { key, is_masked: masked != recorded, recorded: masked })
}

fn at_line(error: Error, path: &Path, number: u64) -> Error {
    let error = error.within(format_args!("{}, line {number}", path.display()));
    let advice = error.hint.as_deref().unwrap_or("Mend the line, and run it again.");
    let hint = format!("Nothing was imported. {advice}");
    error.hint(hint).details(serde_json::json!({"line": number}))
}

impl JsonlImported {
    /// A known key comes first, so that it brings back no erased text.
    fn write(&mut self, writer: &Writer, line: Checked) -> Result<()> {
        let Checked { handle, at, labels, mut deed } = line;
        let mut new_labels = Vec::new();
        for label in labels {
            if !names::is_entered(writer, &label.key)? {
                new_labels.push(label);
            }
        }
        if let Some(CheckedDeed { key, .. }) = &deed
            && deeds::first_with_key(writer, key)?.is_some()
        {
            deed = None;
        }
        if deed.is_none() && new_labels.is_empty() {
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
        for label in new_labels {
            label.write(writer, &peer, at)?;
            self.names += 1;
        }
        let Some(CheckedDeed { key, recorded, is_masked }) = deed else { return Ok(()) };
        let refs = RecordAdded { kind: RecordKind::Deed, key: Some(key), ..RecordAdded::default() };
        writer.append(Draft::new(&peer, refs, recorded).at(at).masked_already())?;
        if is_masked {
            writer.mark_masked();
        }
        self.deeds += 1;
        if is_future(writer, at) {
            self.future += 1;
        }
        Ok(())
    }
}
