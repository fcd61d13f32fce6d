//! A clone on another machine, which is known by what that machine says of it.

use sha2::{Digest, Sha256};
use wakeline_git::Repository;

use super::RepositoryLocated;
use super::folders::{add_named, by_key, first_commit_key};
use crate::kernel::prelude::*;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RemoteClone {
    name: String,
    /// Its main folder over there.
    pub folder: String,
    /// Tells apart the containers that share a key, and have the same folders.
    host: Option<String>,
    /// The digest of where it was cloned from.
    origin: Option<String>,
    /// What clones of one repository have in common. None before there is one, or if Git was too slow.
    pub first_commit: Option<String>,
}

impl RemoteClone {
    /// On the machine that has it.
    pub fn observe(repository: &Repository) -> RemoteClone {
        let address = repository.git.origin_url().and_then(|url| address_of(&url));
        // A shallow clone's history begins wherever it was cut.
        let mut first_commit = None;
        if address.is_none() || !repository.common_dir.join("shallow").exists() {
            first_commit = repository.git.first_commit("HEAD").unwrap_or_default();
        }
        RemoteClone {
            name: repository.name(),
            folder: repository.main_folder().to_string_lossy().into_owned(),
            host: wakeline_host::host_name(),
            origin: address.map(|address| hex::encode(Sha256::digest(address))),
            first_commit,
        }
    }

    /// Stands for this clone on that machine, wherever text may not be kept.
    pub fn key(&self, db: &Db, machine: &str) -> String {
        db.keyed("remote clone", &[machine, self.host.as_deref().unwrap_or_default(), &self.folder])
    }

    /// All that it can be recognised by, the surest last.
    fn keys(&self, db: &Db, machine: &str) -> Vec<String> {
        let mut keys = vec![self.key(db, machine)];
        if let Some(origin) = &self.origin {
            keys.push(db.keyed("origin", &[origin]));
        }
        if let Some(first) = &self.first_commit {
            keys.push(first_commit_key(db, first));
        }
        keys
    }

    /// The id of its repository, unless that is new.
    pub fn known(&self, db: &Db, machine: &str) -> Result<Option<RepositoryId>> {
        for key in self.keys(db, machine).iter().rev() {
            if let Some(id) = by_key(db, key)? {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// The id of its repository, which is added if it is new.
    pub fn register(&self, writer: &Writer, machine: &str) -> Result<RepositoryId> {
        let id = match self.known(writer, machine)? {
            Some(id) => id,
            None => add_named(writer, text::label("the repository's name", &self.name)?)?,
        };
        let keys = self.keys(writer, machine);
        let mut holders = Vec::new();
        for key in &keys {
            holders.push(by_key(writer, key)?);
        }
        if holders.iter().any(|holder| holder.as_ref() != Some(&id)) {
            let located = RepositoryLocated { keys, watched: None, elsewhere: true };
            let text = text::headline(&format!("{machine}:{}", self.folder));
            writer.append(Draft::new(&id, located, Text { text }))?;
        }
        Ok(id)
    }
}

/// A URL's host and path, which are the same by SSH and by HTTPS. None for a plain path.
fn address_of(url: &str) -> Option<String> {
    let address = match url.split_once("://") {
        Some((_, rest)) => rest.to_owned(),
        // As in `git@host:path`. One letter before the colon is a drive.
        None if url.find(':')? > 1 => url.replacen(':', "/", 1),
        None => return None,
    };
    let (authority, path) = address.split_once('/')?;
    let host = authority.rsplit('@').next()?.to_lowercase();
    Some(format!("{host}/{}", path.trim_matches('/').trim_end_matches(".git")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_is_the_same_by_any_protocol_and_user() {
        for url in [
            "git@example.com:ada/shop.git",
            "ssh://git@example.com/ada/shop",
            "https://ada:secret@Example.com/ada/shop.git/",
        ] {
            assert_eq!(address_of(url).as_deref(), Some("example.com/ada/shop"), "{url}");
        }
        assert_eq!(address_of("../shop"), None);
        assert_eq!(address_of("C:/code/shop"), None);
    }
}
