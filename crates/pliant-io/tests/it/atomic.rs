use std::fs;
use std::io::Write;

use pliant_io::AtomicFile;

#[test]
fn an_older_file_stays_until_the_commit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    fs::write(&path, "old").unwrap();
    for (commit, expected) in [(false, "old"), (true, "new")] {
        let mut file = AtomicFile::create(&path).unwrap();
        file.write_all(b"new").and_then(|()| file.sync()).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        if commit {
            file.commit().unwrap()
        } else {
            drop(file)
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
    assert!(AtomicFile::create(folder.path()).is_err());
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_permissions_are_the_usual_ones() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, link, new] = ["plain", "link", "new"].map(|name| folder.path().join(name));
    fs::write(&plain, "old").unwrap();
    std::os::unix::fs::symlink(&plain, &link).unwrap();
    for path in [&link, &new] {
        AtomicFile::create(path).unwrap().commit().unwrap();
    }
    assert!(link.is_symlink() && fs::read(&plain).unwrap().is_empty());
    assert_eq!(new.metadata().unwrap().permissions(), plain.metadata().unwrap().permissions());
}
