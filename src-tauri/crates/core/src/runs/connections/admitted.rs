//! Keeps a run connected after its folder is gone.
//!
//! An agent may remove its own work tree, or the operator may move the repository, and then nothing
//! leads from the folder to its connection. So each conversation that was let in leaves a note of that.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sha2::{Digest, Sha256};
use wakeline_harness::{Harness, Moment, Payload};
use wakeline_host::create_private_dir;

use super::gate::{Entrance, find_entrance};
use super::registry::Registry;
use crate::kernel::prelude::*;

/// For a run that sent no end hook. One that is still alive writes its note again.
const KEPT: Span = Span::days(7);

/// Like [`find_entrance`], for the hook of a run that started in `dir`.
pub fn find_hooks_entrance(
    homes: &[PathBuf],
    harnesses: &[Harness],
    dir: &Path,
    payload: &Payload,
    now: Time,
) -> Option<Entrance> {
    let mut entrance = find_entrance(homes, harnesses, dir);
    if entrance.is_none() && !dir.exists() {
        entrance = homes.iter().find_map(|home| noted_entrance(home, payload));
    }
    let mut entrance = entrance?;
    if let (Some(id), Some(folder)) = (&entrance.id, entrance.moved_to.take())
        && let Err(error) = Registry::note_move(&entrance.home, id, &folder)
    {
        tracing::debug!("the repository's new place was not noted: {error}");
    }
    if let Err(cause) = update_note(&entrance, payload, now) {
        tracing::debug!("this run is heard only while its folder exists: {cause}");
    }
    Some(entrance)
}

/// It holds the id of the conversation's connection.
fn note_file(home: &Path, payload: &Payload) -> Option<PathBuf> {
    let conversation = format!("{} {}", payload.harness, payload.session.as_ref()?);
    Some(notes_folder(home).join(hex::encode(Sha256::digest(conversation))))
}

fn notes_folder(home: &Path) -> PathBuf {
    home.join("locks").join("admitted")
}

fn noted_entrance(home: &Path, payload: &Payload) -> Option<Entrance> {
    let id = fs::read_to_string(note_file(home, payload)?).ok()?;
    let registry = Registry::read(home).ok()?;
    let connection = registry.with_id(&id)?;
    Some(Entrance {
        home: home.to_owned(),
        harness: connection.harness,
        peer: connection.peer.clone(),
        plain_root: None,
        id: Some(id),
        moved_to: None,
    })
}

fn update_note(entrance: &Entrance, payload: &Payload, now: Time) -> io::Result<()> {
    // A folder outside Git is known by its path, which needs no note.
    let Some(id) = &entrance.id else { return Ok(()) };
    let Some(note) = note_file(&entrance.home, payload) else { return Ok(()) };
    if payload.moment == Moment::Ended {
        return fs::remove_file(note);
    }
    if note.exists() {
        return Ok(());
    }
    let folder = notes_folder(&entrance.home);
    create_private_dir(&folder)?;
    fs::write(note, id)?;
    remove_old_notes(&folder, now)
}

fn remove_old_notes(folder: &Path, now: Time) -> io::Result<()> {
    for note in fs::read_dir(folder)? {
        let note = note?;
        let written = jiff::Timestamp::try_from(note.metadata()?.modified()?);
        if written.is_ok_and(|written| Time::from(written) + KEPT < now) {
            fs::remove_file(note.path())?;
        }
    }
    Ok(())
}
