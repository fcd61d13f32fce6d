//! Takes the record out of its home: a bundle that verifies anywhere, or a page for people to read.

mod bundle;
mod check;
mod report;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

pub use bundle::Bodies;
pub use check::{BundleFacts, check_file};
use tempfile::NamedTempFile;

use self::bundle::{BundleWriter, FORMAT, Header};
use self::report::Report;
use crate::kernel::prelude::*;
use crate::names::{self, Page};
use crate::peers::{self, Who};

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
        let file = std::path::absolute(&self.file).map_err(Error::file(&self.file))?;
        let is_page =
            file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("html"));
        let format =
            self.format.unwrap_or(if is_page { ExportFormat::Html } else { ExportFormat::Bundle });
        // It takes the file's place only when it is whole.
        let replace = self.force || is_bundle(&file);
        let mut draft = BufWriter::new(draft_beside(&file, call.app.home(), replace)?);
        let exported = call.read(|reader| {
            let peer = self
                .peer
                .map(|peer| peers::who(reader, &peers::resolve(reader, &peer)?))
                .transpose()?;
            let bodies = match format {
                ExportFormat::Bundle => {
                    Some(write_bundle(reader, peer.as_ref(), &mut draft, &file)?)
                }
                ExportFormat::Html => report(reader, peer.clone())?
                    .write(&mut draft)
                    .map_err(Error::file(&file))
                    .map(|()| None)?,
            };
            let head = reader.head();
            Ok(Exported {
                file: file.clone(),
                format,
                peer,
                events: head.seq,
                witness: head.to_string(),
                bodies,
            })
        })?;
        let keep = || {
            let draft = draft.into_inner()?;
            draft.as_file().sync_all()?;
            Ok(draft.persist(&file)?)
        };
        keep().map_err(Error::file(&file))?;
        Ok(exported)
    }
}

/// A file that takes the place of `file` once it is persisted.
pub(crate) fn draft_beside(file: &Path, home: &Path, replace: bool) -> Result<NamedTempFile> {
    let folder = file.parent().unwrap_or(file);
    let real = |path: &Path| path.canonicalize().map_err(Error::file(path));
    if real(folder)?.starts_with(real(home)?) {
        let error = Code::Invalid.because("an export cannot go inside the home, where it could replace the trail or outlive an erasure");
        return Err(error.hint("Choose another folder."));
    }
    if file.exists() && !file.is_file() {
        return Err(Code::Invalid
            .because("it exists, and is not a plain file")
            .within(file.display()));
    }
    if !replace {
        expect_vacant(file)?;
    }
    NamedTempFile::new_in(folder).map_err(Error::file(file))
}

/// An empty file, such as `mktemp` makes, holds nothing to lose.
pub(crate) fn expect_vacant(file: &Path) -> Result<()> {
    if file.metadata().is_ok_and(|metadata| metadata.len() > 0) {
        let error = Code::Conflict.because("the file exists").within(file.display());
        return Err(error.hint("Choose another name, or pass --force to replace it."));
    }
    Ok(())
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
    peer: Option<&Who>,
    out: impl Write,
    file: &Path,
) -> Result<Bodies> {
    let head = reader.head();
    let peers = peer.map(|peer| peers::members(reader, &peer.id)).transpose()?;
    let header =
        Header { format: FORMAT.into(), exported_at: reader.now(), head: head.clone(), peers };
    let mut bundle = BundleWriter::begin(out, header).map_err(Error::file(file))?;
    reader.verify(None, |link| {
        bundle.add(link).map_err(Error::file(file))?;
        reader.call.progress.report_event(link.seq, head.seq)
    })?;
    bundle.finish().map_err(Error::file(file))
}

fn report(reader: &Reader, peer: Option<Who>) -> Result<Report> {
    let head = reader.head();
    reader.verify(None, |link| reader.call.progress.report_event(link.seq, head.seq))?;
    let everything = Page { offset: 0, limit: head.seq as usize };
    let entries = names::history(reader, peer.as_ref().map(|peer| &peer.id), everything)?.entries;
    Ok(Report { peer, head, exported_at: reader.now(), entries })
}
