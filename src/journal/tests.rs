//! A journal through tears, newer versions, secrets and locks.

use super::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Note {
    Said(String),
    Left,
}

impl JournalEvent for Note {
    const JOURNAL: &'static str = "notes";
    const VERSION: u32 = 1;
    const DURABLE: bool = false;
}

fn journal() -> (tempfile::TempDir, Journal<Note>) {
    let folder = tempfile::tempdir().unwrap();
    let journal = Journal::new(folder.path().join("new/notes.jsonl"));
    (folder, journal)
}

fn said(text: impl ToString) -> Note {
    Note::Said(text.to_string())
}

fn events(records: impl IntoIterator<Item = Record<Note>>) -> Vec<Note> {
    records.into_iter().map(|record| record.event).collect()
}

#[test]
fn a_missing_journal_is_empty() {
    let (_folder, journal) = journal();
    assert_eq!(journal.read().unwrap(), []);
    assert_eq!(journal.newest(|_| true).unwrap().count(), 0);
}

#[test]
fn both_directions_read_the_same_records() {
    let (_folder, journal) = journal();
    let mut notes: Vec<Note> = (0..60).map(|n| said("가".repeat(n * n * 9))).chain([Note::Left]).collect();
    notes.iter().for_each(|note| journal.append(note.clone()).unwrap());
    assert_eq!(events(journal.read().unwrap()), notes);
    notes.reverse();
    assert_eq!(events(journal.newest(|_| true).unwrap()), notes);
    assert_eq!(events(journal.newest(|tag| tag == "left").unwrap()), [Note::Left]);
}

#[test]
fn a_tear_at_any_byte_loses_nothing_before_or_after_it() {
    let (_folder, journal) = journal();
    journal.append(said("first")).unwrap();
    let first = fs::read(journal.path()).unwrap().len();
    journal.append(said("둘째")).unwrap();
    let whole = fs::read(journal.path()).unwrap();
    for cut in 0..whole.len() - 1 {
        fs::write(journal.path(), &whole[..cut]).unwrap();
        journal.append(Note::Left).unwrap();
        let expected = if cut >= first - 1 { vec![said("first"), Note::Left] } else { vec![Note::Left] };
        assert_eq!(events(journal.read().unwrap()), expected, "cut at {cut}");
    }
}

#[test]
fn a_newer_version_is_refused_and_left_untouched() {
    let (_folder, journal) = journal();
    let newer = b"{\"journal\":\"notes\",\"version\":2}\n";
    write_whole(journal.path(), newer).unwrap();
    assert!(matches!(journal.append(Note::Left), Err(Error::NewerJournal { found: 2, .. })));
    assert!(matches!(journal.read(), Err(Error::NewerJournal { .. })));
    assert_eq!(fs::read(journal.path()).unwrap(), newer);
}

#[test]
fn secrets_never_reach_the_disk() {
    let (_folder, journal) = journal();
    journal.append(said(format!("use ghp_{}", "a1".repeat(18)))).unwrap();
    assert_eq!(events(journal.read().unwrap()), [said("use [redacted]")]);
}

#[test]
fn a_held_lock_is_not_taken_twice() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lock");
    let held = Lock::try_take(&path).unwrap();
    assert!(held.is_some() && Lock::try_take(&path).unwrap().is_none());
}
