//! How far a log has been read.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const SAMPLE_BYTES: u64 = 512;

/// It holds no text from the log, so there is nothing in it to erase. The default is the start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cursor {
    /// Bytes of a file. In a database, the time of the latest change.
    pub(crate) offset: u64,
    pub(crate) digest: String,
    /// Where the lines are that the parser must see again before it can go on.
    pub(crate) bookmarks: Vec<Option<u64>>,
    /// The torn, huge and unknown records of the whole log so far.
    pub skipped: u64,
}

impl Cursor {
    /// Whether the file still has the bytes that were read.
    pub(crate) fn fits(&self, file: &File) -> io::Result<bool> {
        Ok(self.offset <= file.metadata()?.len() && self.digest == digest(file, self.offset)?)
    }

    /// Whether it is at the end of this very file.
    pub(crate) fn is_at_end(&self, file: &File) -> io::Result<bool> {
        Ok(self.offset == file.metadata()?.len() && self.fits(file)?)
    }

    pub(crate) fn move_to(&mut self, file: &File, offset: u64) -> io::Result<()> {
        self.offset = offset;
        self.digest = digest(file, offset)?;
        Ok(())
    }
}

/// Of the file's first bytes and of those before `offset`. A rewrite can keep the size and the time.
fn digest(mut file: &File, offset: u64) -> io::Result<String> {
    let length = offset.min(SAMPLE_BYTES);
    let mut sample = Vec::new();
    for start in [0, offset - length] {
        file.seek(SeekFrom::Start(start))?;
        file.take(length).read_to_end(&mut sample)?;
    }
    Ok(hex::encode(&Sha256::digest(&sample)[..16]))
}
