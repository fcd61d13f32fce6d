//! `persona init`: a valid persona, committed.

use std::fs;
use std::path::{Path, PathBuf};

use wakeline_git::{Git, Repository, Tree};

use super::checkpoint::{self, File};
use super::cycle::Standing;
use super::events::{Binding, Created};
use super::manifest::{
    CHECKPOINTS, Format, GitIdentity, MANIFEST, Manifest, Mode, ModelBinding, Organ,
};
use super::pinned::{Pinned, landing_in, repository_at};
use super::{endpoints, wake};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::team::peers;

const BRAIN: &str = "brain.md";

/// Give a peer a brain and checkpoints in a Git repository
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InitPersona {
    /// The repository's root. A folder that is not one becomes one
    pub dir: PathBuf,
    /// The peer's handle. A new handle makes a peer
    #[arg(long, value_name = "HANDLE")]
    pub peer: String,
    /// The person who answers for its commits
    #[arg(long, value_name = "NAME")]
    pub human: String,
    /// The base URL of an OpenAI-compatible API, which mostly ends in /v1
    #[arg(long, value_name = "URL")]
    pub endpoint: String,
    /// The model's id at that endpoint
    #[arg(long, value_name = "M")]
    pub model: String,
    /// Who serves the model [default: openai-compatible]
    #[arg(long, value_name = "ID")]
    pub provider: Option<String>,
    /// The address on its commits [default: HANDLE@persona.invalid]
    #[arg(long, value_name = "ADDRESS")]
    pub email: Option<String>,
    /// A committed file or folder that it may read, besides brain.md and its checkpoint
    #[arg(long, value_name = "PATH")]
    #[serde(default)]
    pub allow: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct PersonaCreated {
    pub peer: Who,
    #[serde(flatten)]
    pub binding: Binding,
    #[serde(flatten)]
    pub standing: Standing,
}

impl Operation for InitPersona {
    const NAME: &str = "persona.init";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "persona init wren --peer wren --human Ada --endpoint http://127.0.0.1:8080/v1 --model qwen3";
    type Data = PersonaCreated;

    fn run(self, call: &Call) -> Result<PersonaCreated> {
        let manifest = self.manifest()?;
        let repository = repository_for(&self.dir)?;
        let landing = landing_in(&repository)?;
        let parent = repository.git.head()?;
        let files = new_files(&repository, parent.as_deref(), &manifest)?;
        let subject = format!("Create the persona {}", manifest.persona_id);
        let pending =
            checkpoint::compose(call, &repository, parent.as_deref(), &manifest, &subject, &files)?;
        // Read back as a wake would read it, before anything refers to the commit.
        let pinned = Pinned::load(repository, pending.commit.clone())?;
        let record = |writer: &Writer| {
            let peer = wake::peer_of(writer, &manifest)?;
            writer.append(Draft::new(&peer, Created {}, pinned.binding()))?;
            peers::who(writer, &peer)
        };
        let peer = landing.stage(&pending).map_err(Error::from).and_then(|()| {
            // A persona that the trail refuses must leave no commit.
            call.rehearse(record)?;
            landing.advance(&pending)?;
            call.write(record)
        });
        landing.settle(&pending)?;
        Ok(PersonaCreated { peer: peer?, binding: pinned.binding(), standing: Standing::AT_REST })
    }
}

impl InitPersona {
    fn manifest(&self) -> Result<Manifest> {
        let handle = text::label("the handle", &self.peer)?;
        let address = || format!("{}@persona.invalid", handle.replace([' ', '@'], "-"));
        let mut path_allowlist = vec![BRAIN.to_owned()];
        for path in &self.allow {
            path_allowlist.push(path.trim().trim_start_matches("./").to_owned());
        }
        path_allowlist.push(format!("{CHECKPOINTS}/"));
        let manifest = Manifest {
            schema: Format::V1,
            responsible_human: text::label("the responsible human", &self.human)?,
            git_identity: GitIdentity {
                name: handle.clone(),
                email: self.email.clone().unwrap_or_else(address),
            },
            model_binding: ModelBinding {
                provider_id: text::label(
                    "the provider",
                    self.provider.as_deref().unwrap_or("openai-compatible"),
                )?,
                model_id: text::label("the model", &self.model)?,
                endpoint: endpoints::parse("the endpoint", &self.endpoint)?.to_string(),
            },
            brain_entry: BRAIN.into(),
            current_checkpoint: checkpoint::first(&handle).0,
            organs: vec![Organ { organ_id: "facts".into(), mode: Mode::ReadOnly, path_allowlist }],
            persona_id: handle,
        };
        manifest.check()?;
        Ok(manifest)
    }
}

fn repository_for(dir: &Path) -> Result<Repository> {
    fs::create_dir_all(dir).map_err(Error::file(dir))?;
    if !dir.join(".git").exists() && !dir.join("HEAD").exists() {
        Git::at(dir).run(["init", "--quiet"])?;
    }
    repository_at(dir)
}

/// A brain that is there already is kept as it is.
fn new_files(
    repository: &Repository,
    parent: Option<&str>,
    manifest: &Manifest,
) -> Result<Vec<File>> {
    let committed = match parent {
        Some(parent) => repository.git.tree(parent, &[MANIFEST, BRAIN])?,
        None => Tree::default(),
    };
    if committed.contains_key(MANIFEST) {
        let error = Code::Conflict
            .because(format!("{} already holds a persona", repository.root().display()));
        return Err(
            error.hint("Wake it with `wakeline persona wake`, or edit its manifest and commit.")
        );
    }
    let mut files =
        vec![checkpoint::json_file(MANIFEST, manifest), checkpoint::first(&manifest.persona_id)];
    if !committed.contains_key(BRAIN) {
        let path = repository.root().join(BRAIN);
        let brain = if path.exists() {
            fs::read(&path).map_err(Error::file(&path))?
        } else {
            first_brain(manifest)
        };
        files.push((BRAIN.into(), brain));
    }
    Ok(files)
}

fn first_brain(Manifest { persona_id, responsible_human, .. }: &Manifest) -> Vec<u8> {
    format!("# {persona_id}\n\nThe human responsible for {persona_id} is {responsible_human}.\n")
        .into_bytes()
}
