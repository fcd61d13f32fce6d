//! Commands that describe the program itself, and need no home.

use std::path::PathBuf;

use clap::Args;
use wakeline_core::{Error, Result, schema_bundle, schema_files};

use crate::context::Context;
use crate::{commands, output, parser};

/// Print a script that completes commands in your shell
#[derive(Args)]
pub struct Completions {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

pub fn completions(request: Completions, _: &Context) -> Result<()> {
    let mut script = Vec::new();
    let mut parser = parser::parser(&commands::all());
    clap_complete::generate(request.shell, &mut parser, "wakeline", &mut script);
    output::print(&String::from_utf8_lossy(&script))
}

/// Write the JSON Schema of every request and receipt
#[derive(Args)]
pub struct Schemas {
    /// The folder to write them to
    #[arg(required_unless_present = "bundle")]
    dir: Option<PathBuf>,
    /// Print one schema of all operations
    #[arg(long, conflicts_with = "dir")]
    bundle: bool,
}

pub fn schemas(request: Schemas, _: &Context) -> Result<()> {
    let Some(dir) = request.dir else { return output::json(&schema_bundle()) };
    std::fs::create_dir_all(&dir).map_err(Error::file(&dir))?;
    for (name, schema) in schema_files() {
        let path = dir.join(name);
        std::fs::write(&path, format!("{:#}\n", schema.as_value())).map_err(Error::file(&path))?;
    }
    Ok(())
}
