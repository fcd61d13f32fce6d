//! The two commands that carry the record to another machine.

use std::fs::File;

use wakeline_core::export::Export;
use wakeline_core::history::Verify;
use wakeline_core::{Code, Error, Result};
use wakeline_host::{Host, System};

use crate::context::{Context, progress_bar};
use crate::{output, render};

/// A reviewer's machine has no home, and checking a bundle does not make one.
pub fn verify(request: Verify, context: &Context) -> Result<()> {
    let of_bundle = request.without_home(System.now().into(), &progress_bar())?;
    context.show(&of_bundle.map_or_else(|| context.run(request), Ok)?, render::history::verified)
}

pub fn export(request: Export, context: &Context) -> Result<()> {
    if request.file.as_os_str() != "-" {
        return context.show(&context.run(request)?, render::export::exported);
    }
    if context.json {
        return Err(Code::Invalid
            .because("standard output cannot take both the export and its receipt")
            .hint("Name a file, or leave out --json."));
    }
    let scratch = tempfile::tempdir().map_err(Error::file(&std::env::temp_dir()))?;
    let file = context.run(Export { file: scratch.path().join("export"), ..request })?.data.file;
    output::copy(File::open(&file).map_err(Error::file(&file))?)
}
