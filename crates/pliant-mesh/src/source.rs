//! From a path to bytes, and from bytes to text.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::{Error, Fault, limits};

/// Reads a whole regular file of at most [`limits::FILE_BYTES`].
pub fn read_file(path: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
    let path = path.as_ref();
    let read = || {
        let metadata = std::fs::metadata(path).map_err(Fault::Io)?;
        // A pipe or a device has no length to check, and may never end.
        if !metadata.is_file() {
            return Err(Fault::Io(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file")));
        }
        limits::check("bytes", usize::try_from(metadata.len()).unwrap_or(usize::MAX), limits::FILE_BYTES)?;
        std::fs::read(path).map_err(Fault::Io)
    };
    read().map_err(|fault| Error::from(fault).in_file(path))
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark. Other bytes, such as Latin-1 letters, become U+FFFD.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The path's extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
