//! Takes the record out of its home: a bundle that verifies anywhere, or a page for people to read.

mod bundle;
mod check;
mod report;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

pub use bundle::Bodies;
pub use check::{BundleFacts, check_file};

use self::bundle::{BundleWriter, FORMAT, Header};
use self::report::Report;
use crate::contract::Who;
use crate::kernel::Destination;
use crate::kernel::prelude::*;
use crate::record::names::{self, Page};
use crate::team::peers;

const BUNDLE_EXTENSIONS: &[&str] = &["wakeline", "jsonl", "ndjson"];
const PAGE_EXTENSIONS: &[&str] = &["html", "htm"];

pub struct Exports;

impl Concept for Exports {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Export]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum ExportFormat {
    /// The chain, which `verify --bundle` checks on any machine
    Bundle,
    /// A readable report of the rename history
    Html,
}

/// Write the record to a file, without private bodies
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Export {
    /// Where to write it
    pub file: PathBuf,
    /// Withhold everyone else's bodies too
    #[arg(long)]
    pub peer: Option<String>,
    /// The default is html for a FILE that ends in .html, and else bundle
    #[arg(long)]
    pub format: Option<ExportFormat>,
    /// Replace the file, even if it is no earlier bundle
    #[arg(long)]
    #[serde(default)]
    pub force: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Exported {
    pub file: PathBuf,
    pub format: ExportFormat,
    /// Null for the whole team.
    pub peer: Option<Who>,
    /// How many events were verified on the way.
    pub events: Seq,
    /// The head, as `verify --against` takes it. Hand it over apart from the file.
    pub witness: String,
    /// Null for a report.
    pub bodies: Option<Bodies>,
}

impl Operation for Export {
    const NAME: &str = "export";
    const ACCESS: Access = Access::Member;
    const EXAMPLE: &str = "export heron.wakeline --peer heron";
    type Data = Exported;

    fn run(self, call: &Call) -> Result<Exported> {
        let destination = Destination::of(call, &self.file, self.force || is_bundle(&self.file))?;
        let format = self.format_for(&destination)?;
        destination.write(|draft| {
            call.read_unfiltered(|reader, trail| {
                self.write(reader, trail, format, draft, &destination.file)
            })
        })
    }
}

impl Export {
    fn format_for(&self, destination: &Destination) -> Result<ExportFormat> {
        let is_page = PAGE_EXTENSIONS.contains(&destination.extension().as_str());
        let by_name = if is_page { ExportFormat::Html } else { ExportFormat::Bundle };
        let format = self.format.unwrap_or(by_name);
        match format {
            ExportFormat::Bundle => {
                destination.expect_format("a bundle in JSON Lines", BUNDLE_EXTENSIONS)?
            }
            ExportFormat::Html => destination.expect_format("an HTML page", PAGE_EXTENSIONS)?,
        }
        Ok(format)
    }

    fn write(
        &self,
        reader: &Reader,
        trail: &Unfiltered,
        format: ExportFormat,
        mut out: impl Write,
        file: &Path,
    ) -> Result<Exported> {
        let peer = match &self.peer {
            Some(typed) => Some(peers::who(reader, &peers::resolve(reader, typed)?)?),
            None => None,
        };
        let bodies = match format {
            ExportFormat::Bundle => Some(write_bundle(reader, trail, peer.as_ref(), out, file)?),
            ExportFormat::Html => {
                report(reader, trail, peer.clone())?.write(&mut out).map_err(Error::file(file))?;
                None
            }
        };
        let head = reader.head();
        Ok(Exported {
            file: file.into(),
            format,
            peer,
            events: head.seq,
            witness: head.to_string(),
            bodies,
        })
    }
}

fn is_bundle(file: &Path) -> bool {
    let start = format!("{{\"format\":\"{FORMAT}\"");
    let mut found = vec![0; start.len()];
    file.is_file()
        && File::open(file).and_then(|mut file| file.read_exact(&mut found)).is_ok()
        && found == start.as_bytes()
}

fn write_bundle(
    reader: &Reader,
    trail: &Unfiltered,
    peer: Option<&Who>,
    out: impl Write,
    file: &Path,
) -> Result<Bodies> {
    let head = reader.head();
    let peers = match peer {
        Some(peer) => Some(peers::group(reader, &peer.id)?.to_vec()),
        None => None,
    };
    let header =
        Header { format: FORMAT.into(), exported_at: reader.now(), head: head.clone(), peers };
    let mut bundle = BundleWriter::begin(out, header).map_err(Error::file(file))?;
    trail.verify(|link| {
        bundle.add(link).map_err(Error::file(file))?;
        reader.progress().report_event(link.seq, head.seq)
    })?;
    bundle.finish().map_err(Error::file(file))
}

fn report(reader: &Reader, trail: &Unfiltered, peer: Option<Who>) -> Result<Report> {
    let head = reader.head();
    trail.verify(|link| reader.progress().report_event(link.seq, head.seq))?;
    let everything = Page { offset: 0, limit: head.seq as usize };
    let entries = names::history(reader, peer.as_ref().map(|peer| &peer.id), everything)?.entries;
    Ok(Report { peer, head, exported_at: reader.now(), entries })
}
