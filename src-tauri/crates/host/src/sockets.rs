//! A socket with a path, by which two processes of this user talk. Only Unix has them.

pub use platform::{Listener, Stream, dial, listen};

#[cfg(unix)]
mod platform {
    use std::fs::{self, Permissions};
    use std::io;
    use std::os::unix::fs::PermissionsExt;
    pub use std::os::unix::net::{UnixListener as Listener, UnixStream as Stream};
    use std::path::Path;

    /// Takes the place of any earlier socket at `path`.
    pub fn listen(path: &Path) -> io::Result<Listener> {
        let _there_may_be_none = fs::remove_file(path);
        let listener = Listener::bind(path)?;
        fs::set_permissions(path, Permissions::from_mode(0o600))?;
        Ok(listener)
    }

    pub fn dial(path: &Path) -> io::Result<Stream> {
        Stream::connect(path)
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io;
    pub use std::net::{TcpListener as Listener, TcpStream as Stream};
    use std::path::Path;

    pub fn listen(_: &Path) -> io::Result<Listener> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn dial(_: &Path) -> io::Result<Stream> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
