//! Lets `-` stand for standard input or output where an operation needs a real file.

use std::fs::File;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use wakeline_core::{Code, Error, Operation, Result};

use crate::command::{Command, custom};
use crate::context::Context;
use crate::output;
use crate::page::Page;

/// An operation that writes `file`, which may be standard output.
pub fn writing<O: Operation + 'static>(
    file: fn(&mut O) -> &mut PathBuf,
    render: fn(&O::Data, &mut Page),
) -> Command {
    custom(O::NAME, O::EXAMPLE, move |mut request: O, context: &Context| {
        if file(&mut request).as_os_str() != "-" {
            return context.show(&context.run(request)?, render);
        }
        if context.json {
            return Err(Code::Invalid
                .because("standard output cannot take both the file and its receipt")
                .hint("Name a file, or leave out --json."));
        }
        let scratch = tempfile::tempdir().map_err(Error::file(&std::env::temp_dir()))?;
        let written = scratch.path().join("output");
        file(&mut request).clone_from(&written);
        context.run(request)?;
        output::copy(File::open(&written).map_err(Error::file(&written))?)
    })
}

/// A copy of standard input, if that is what `file` names.
pub fn spooled(file: &Path) -> Result<Option<NamedTempFile>> {
    if file.as_os_str() != "-" {
        return Ok(None);
    }
    let folder = std::env::temp_dir();
    let mut copy = NamedTempFile::new().map_err(Error::file(&folder))?;
    std::io::copy(&mut std::io::stdin().lock(), &mut copy).map_err(Error::file(&folder))?;
    Ok(Some(copy))
}
