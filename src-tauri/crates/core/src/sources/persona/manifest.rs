//! `.hololake/persona/manifest.json`: who a persona is, and what its one organ may read.

use wakeline_git::Signature;
use wakeline_model::Endpoint;

use crate::kernel::prelude::*;

pub const MANIFEST: &str = ".hololake/persona/manifest.json";
pub const CHECKPOINTS: &str = ".hololake/persona/checkpoints";
const MOST_ALLOWED_PATHS: usize = 200;

/// A persona, as its repository describes it. Paths run from the repository's root, with `/`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "PersonaManifest")]
pub struct Manifest {
    pub schema: Format,
    /// A handle of the peer that this repository wakes.
    pub persona_id: String,
    /// The person who answers for the persona's commits.
    pub responsible_human: String,
    pub git_identity: GitIdentity,
    pub model_binding: ModelBinding,
    /// The file that the persona reads first.
    pub brain_entry: String,
    /// The checkpoint that the next cycle starts from. Each cycle moves this pointer.
    pub current_checkpoint: String,
    #[schemars(length(equal = 1))]
    pub organs: Vec<Organ>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub enum Format {
    #[serde(rename = "hololake.persona/v1")]
    V1,
}

/// The persona's own name and address, which its commits carry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GitIdentity {
    pub name: String,
    pub email: String,
}

/// The model that a wake is pinned to. It names no key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ModelBinding {
    pub provider_id: String,
    pub model_id: String,
    /// The base URL of an OpenAI-compatible API, which mostly ends in `/v1`.
    pub endpoint: String,
}

/// What a persona can do: read these paths, and nothing else.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Organ {
    pub organ_id: String,
    pub mode: Mode,
    /// Files, and folders with all that they hold.
    #[schemars(length(min = 1, max = MOST_ALLOWED_PATHS))]
    pub path_allowlist: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum Mode {
    ReadOnly,
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Result<Manifest> {
        let read = || {
            let manifest: Manifest = serde_json::from_str(text::decode(bytes)?)
                .map_err(|cause| Code::Invalid.because(cause.to_string()))?;
            manifest.check()?;
            Ok(manifest)
        };
        read().map_err(|error: Error| error.within(MANIFEST))
    }

    pub fn check(&self) -> Result<()> {
        let [organ] = &self.organs[..] else {
            return Err(invalid("organs", "must hold exactly one read-only organ"));
        };
        if !(1..=MOST_ALLOWED_PATHS).contains(&organ.path_allowlist.len()) {
            return Err(invalid(
                "pathAllowlist",
                &format!("must hold 1 to {MOST_ALLOWED_PATHS} paths"),
            ));
        }
        for (field, value) in [
            ("personaId", &self.persona_id),
            ("responsibleHuman", &self.responsible_human),
            ("modelBinding.providerId", &self.model_binding.provider_id),
            ("modelBinding.modelId", &self.model_binding.model_id),
            ("organId", &organ.organ_id),
        ] {
            text::label(field, value)?;
            if value.trim() != value {
                return Err(invalid(field, "starts or ends with white space"));
            }
        }
        self.git_identity.check()?;
        self.model_binding.endpoint()?;
        for (field, path) in self.paths() {
            check_path(field, path)?;
        }
        for (field, path) in self.required_files() {
            if !self.allows(path) {
                return Err(invalid("pathAllowlist", &format!("must include {field} {path:?}")));
            }
        }
        Ok(())
    }

    pub fn organ(&self) -> &Organ {
        &self.organs[0]
    }

    /// Every path with its field's name: the brain entry, the checkpoint, then the allowlist.
    pub fn paths(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let allowed = self.allowed_paths().map(|path| ("pathAllowlist", path));
        self.required_files().into_iter().chain(allowed)
    }

    /// The two files that every cycle reads, each with its field's name.
    pub fn required_files(&self) -> [(&'static str, &str); 2] {
        [("brainEntry", &self.brain_entry), ("currentCheckpoint", &self.current_checkpoint)]
    }

    fn allowed_paths(&self) -> impl Iterator<Item = &str> {
        self.organ().path_allowlist.iter().map(|path| path.strip_suffix('/').unwrap_or(path))
    }

    pub fn allows(&self, path: &str) -> bool {
        self.allowed_paths().any(|allowed| is_within(path, allowed))
    }

    /// Points at another checkpoint, and keeps it on the allowlist.
    pub fn pointing_at(&self, checkpoint: &str) -> Manifest {
        let mut next = Manifest { current_checkpoint: checkpoint.to_owned(), ..self.clone() };
        if !self.allows(checkpoint) {
            let allowlist = &mut next.organs[0].path_allowlist;
            allowlist.retain(|path| *path != self.current_checkpoint || *path == self.brain_entry);
            allowlist.push(checkpoint.to_owned());
        }
        next
    }

    pub fn signature(&self) -> Signature {
        Signature { name: self.git_identity.name.clone(), email: self.git_identity.email.clone() }
    }
}

impl GitIdentity {
    /// Git would drop these characters, and commit under another identity than the manifest's.
    fn check(&self) -> Result<()> {
        for (field, value) in [("gitIdentity.name", &self.name), ("gitIdentity.email", &self.email)]
        {
            text::label(field, value)?;
            let is_dropped = |edge: char| edge.is_whitespace() || ",:;\"'\\".contains(edge);
            if value.contains(['<', '>']) || value.trim_matches(is_dropped) != value {
                return Err(invalid(
                    field,
                    "holds an angle bracket, or starts or ends with punctuation",
                ));
            }
        }
        match self.email.split_once('@') {
            Some((user, host))
                if !user.is_empty() && !host.is_empty() && !self.email.contains(' ') =>
            {
                Ok(())
            }
            _ => Err(invalid("gitIdentity.email", "is not an address")),
        }
    }
}

impl ModelBinding {
    pub fn endpoint(&self) -> Result<Endpoint> {
        super::endpoints::parse("modelBinding.endpoint", &self.endpoint)
    }
}

/// Whether `path` is `folder` or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The rules are the same on every platform, so a manifest that is safe on one is safe on all.
fn check_path(field: &str, path: &str) -> Result<()> {
    // File systems that ignore case, or trailing dots, have other spellings of `.git`.
    let is_git = |step: &str| {
        [".git", "git~1"]
            .iter()
            .any(|git| step.trim_end_matches(['.', ' ']).eq_ignore_ascii_case(git))
    };
    let fault = if path.starts_with('/') || path.get(1..2) == Some(":") {
        "is an absolute path"
    } else if path.split(['/', '\\']).any(|step| step == "..") {
        "leaves the repository through `..`"
    } else if path.split(['/', '\\']).any(is_git) {
        "enters .git"
    } else if path.contains(|character: char| character.is_control() || character == '\\')
        || path.split('/').any(|step| matches!(step, "" | "."))
    {
        "is not a plain path such as notes/today.md"
    } else {
        text::label(field, path)?;
        return Ok(());
    };
    Err(invalid(field, &format!("{:?} {fault}", text::headline(path))))
}

fn invalid(field: &str, fault: &str) -> Error {
    Code::Invalid.because(format!("{field} {fault}"))
}
