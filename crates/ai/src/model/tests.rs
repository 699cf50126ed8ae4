use serde::Deserialize;

use super::format::FormatError;
use super::*;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Count(u64);

impl Model for Count {
    const KIND: &'static str = "test/count";

    fn is_sound(&self) -> bool {
        self.0 != 666
    }
}

impl Additive for Count {
    fn is_empty(&self) -> bool {
        self.0 == 0
    }

    fn merge(&mut self, additions: &Self) {
        self.0 += additions.0;
    }
}

#[test]
fn every_cut_and_every_changed_bit_is_refused() {
    let bytes = pack(&Count(7), "how");
    assert_eq!(unpack(&bytes), Ok((Count(7), "how".to_owned())));
    for place in 0..bytes.len() {
        assert!(unpack::<Count>(&bytes[..place]).is_err());
        for bit in 0..8 {
            let mut changed = bytes.clone();
            changed[place] ^= 1 << bit;
            assert!(unpack::<Count>(&changed).is_err());
        }
    }
}

#[test]
fn the_error_names_the_cause() {
    let error = |bytes: &[u8]| unpack::<Count>(bytes).unwrap_err();
    assert_eq!(error(b"GIF89a"), FormatError::Foreign);
    assert_eq!(error(b"{\"model\":2}\n"), FormatError::Version(2));
    assert_eq!(error(&pack(&Count(1), "")[..70]), FormatError::Checksum);
    assert!(matches!(error(&pack(&Count(666), "")), FormatError::Damaged(_)));
}

#[test]
fn learners_that_share_a_file_lose_no_update_and_leave_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shared");
    let learn =
        || LearningFile::open(&path, Arc::new(Count(100))).unwrap().update(|count| count.0 += 1);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..5).for_each(|_| learn()));
        }
    });
    assert_eq!(load::<Count>(&path).unwrap().0, Count(140));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_file_that_is_no_model_is_never_overwritten_and_the_updates_wait() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let learning_file = LearningFile::open(&path, Arc::new(Count(100))).unwrap();
    assert!(!path.exists());
    std::fs::write(&path, "a letter").unwrap();
    assert!(LearningFile::open(&path, Arc::new(Count(0))).is_err());
    learning_file.update(|count| count.0 += 1);
    drop(learning_file);
    assert!(save_learning_files().is_err());
    assert_eq!(std::fs::read(&path).unwrap(), b"a letter");
    std::fs::remove_file(&path).unwrap();
    save_learning_files().unwrap();
    assert_eq!(load::<Count>(&path).unwrap().0, Count(101));
}
