use std::fs;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file that takes its name only when it is whole.
///
/// It is written beside its destination. Until [`commit`](Self::commit), an older file there stays as it was, and
/// dropping this leaves nothing behind.
#[derive(Debug)]
pub struct AtomicFile {
    draft: BufWriter<NamedTempFile>,
    destination: PathBuf,
}

impl AtomicFile {
    /// Starts a file. It fails now, rather than after the work, if the destination's folder cannot be written to.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        // A link stays a link: the file that it leads to is replaced.
        let destination = fs::canonicalize(&path).or_else(|_| std::path::absolute(&path))?;
        let older = fs::metadata(&destination).ok();
        if older.as_ref().is_some_and(|older| !older.is_file()) {
            return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file"));
        }
        let folder = destination.parent().filter(|folder| folder.is_dir());
        let folder = folder.ok_or_else(|| io::Error::new(ErrorKind::NotFound, "its folder does not exist"))?;
        // Opening it ourselves gives it the permissions of any new file, where a temporary one would be private.
        let draft = tempfile::Builder::new().prefix(".pliant-").make_in(folder, |path| fs::File::create_new(path))?;
        if let Some(older) = older {
            draft.as_file().set_permissions(older.permissions())?;
        }
        Ok(Self { draft: BufWriter::new(draft), destination })
    }

    /// Puts all that was written on the disk. Call it on each of several files before committing any.
    pub fn sync(&mut self) -> io::Result<()> {
        self.draft.flush()?;
        self.draft.get_ref().as_file().sync_all()
    }

    /// Gives the file its name, in place of any older one.
    pub fn commit(mut self) -> io::Result<()> {
        self.sync()?;
        self.draft.into_inner()?.persist(self.destination)?;
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}
