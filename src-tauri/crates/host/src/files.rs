//! Files and paths, where the systems differ or a write has to be durable.

use std::ffi::OsString;
use std::fs::{DirBuilder, File, Metadata};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Whether a watcher hears of each write. macOS is silent until the writer closes the file, and
/// Windows until it reaches the disk.
pub const TELLS_OF_EVERY_WRITE: bool = cfg!(target_os = "linux");

/// The home that a user has when they name none.
pub fn default_home() -> Option<PathBuf> {
    let folder = directories::BaseDirs::new()?.data_local_dir().join("wakeline");
    // On Windows the installer puts the programs in that very folder.
    Some(if cfg!(windows) { folder.join("home") } else { folder })
}

/// Creates a folder that only its owner can enter. An existing one is left as it is.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(|cause| match cause.kind() {
        io::ErrorKind::AlreadyExists => io::ErrorKind::NotADirectory.into(),
        _ => cause,
    })
}

/// Creates a new file that only its owner can read.
pub fn create_private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

/// Who may use a file that [`replace_file`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileMode {
    /// Its owner alone.
    Private,
    /// Whoever could before. The umask decides for a new file.
    Plain,
    /// The same, and a new file can be run.
    Program,
}

/// Writes a file durably. A reader sees the old content or the new, never a part.
pub fn replace_file(path: &Path, content: &[u8], mode: FileMode) -> io::Result<()> {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(match mode {
        FileMode::Private => 0o600,
        FileMode::Plain => 0o666,
        FileMode::Program => 0o777,
    }));
    let mut file = builder.tempfile_in(path.parent().unwrap_or(path))?;
    if mode != FileMode::Private
        && let Ok(old) = path.metadata()
    {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(content)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// A buffered writer for a large file. Writing all of it out at once would hold up every other sync on its disk.
pub fn synced_in_steps(file: &File) -> impl Write {
    BufWriter::new(SyncedInSteps { file, unsynced: 0 })
}

struct SyncedInSteps<'f> {
    file: &'f File,
    unsynced: usize,
}

impl Write for SyncedInSteps<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const STEP: usize = 16 << 20;
        if self.unsynced >= STEP {
            self.file.sync_data()?;
            self.unsynced = 0;
        }
        self.file.write(bytes).inspect(|written| self.unsynced += written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Opens a file that a user named, where `-` is standard input.
pub fn open_input(path: &Path) -> io::Result<Box<dyn BufRead>> {
    Ok(if path == Path::new("-") {
        Box::new(io::stdin().lock())
    } else {
        Box::new(BufReader::new(File::open(path)?))
    })
}

/// A leading `~` as a shell would read it.
pub fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

/// The absolute path with its links followed, in a form that other programs can read on Windows too.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// Tells a folder from any other that has had its path, and stays the same when it is moved.
/// There is none on a file system that does not keep when a folder was made.
pub fn folder_stamp(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok()?;
    let made = metadata.created().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
    #[cfg(unix)]
    let number = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let number = 0;
    Some(format!("{number}:{}", made.as_nanos()))
}

/// A path or an argument, from the bytes that a program printed. On Windows those are UTF-8.
pub fn os_string(bytes: &[u8]) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec());
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// Whether a file's mode lets it be run. Windows has no such mode.
pub fn is_executable(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0;
    #[cfg(not(unix))]
    return metadata.is_dir();
}
