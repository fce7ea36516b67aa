//! Joins journals, as lines, so that events which this version does not know are kept too.

use serde_json::Value;

use super::refs::SharedState;
use crate::journal::{Record, digest};
use crate::upkeep::{History, Id};

pub fn history(journal: &[u8]) -> History {
    History::of(lines(journal).filter_map(|line| serde_json::from_slice(line).ok()))
}

/// The length of the whole lines that both start with.
pub fn common_start(one: &[u8], other: &[u8]) -> usize {
    let same = lines(one).zip(lines(other)).take_while(|(one, other)| one == other);
    same.map(|(line, _)| line.len()).sum()
}

/// Takes in what was recorded while this clone's state was local. Its entries get the next free ids.
pub fn adopt(state: &mut SharedState, local: &[u8]) {
    if state.journal.is_empty() {
        state.journal = lines(local).filter(|line| !line.trim_ascii().is_empty()).flat_map(whole).collect();
        return;
    }
    let (common, own) = local.split_at(common_start(local, &state.journal));
    if records(own).next().is_none() || !state.adopted.insert(digest(local)) {
        return;
    }
    let (Id(first_own), Id(first_free)) = (history(common).next_id(), history(&state.journal).next_id());
    for (_, mut record) in records(own) {
        let fields = record.event.as_object_mut().and_then(|event| event.values_mut().next());
        if let Some(id) = fields.and_then(|fields| fields.get_mut("id"))
            && let Some(place) = id.as_u64().and_then(|id| id.checked_sub(first_own.into()))
        {
            *id = place.saturating_add(first_free.into()).into();
        }
        state.journal.extend(whole(&serde_json::to_vec(&record).unwrap_or_default()));
    }
}

/// Adds `new`, which was decided on after reading `local`. `false` if it opens an entry whose id is since taken.
pub fn append(journal: &mut Vec<u8>, local: &[u8], new: &[u8]) -> bool {
    let opens_an_entry = history(new).next_id() > History::default().next_id();
    if opens_an_entry && history(journal).next_id() != history(local).next_id() {
        return false;
    }
    if journal.is_empty() {
        journal.extend(new);
    } else {
        journal.extend(records(new).flat_map(|(line, _)| whole(line)));
    }
    true
}

fn lines(journal: &[u8]) -> impl Iterator<Item = &[u8]> {
    journal.split_inclusive(|&byte| byte == b'\n')
}

/// Every line but the header and torn ones.
fn records(journal: &[u8]) -> impl Iterator<Item = (&[u8], Record<Value>)> {
    lines(journal).filter_map(|line| Some((line, serde_json::from_slice(line).ok()?)))
}

fn whole(line: &[u8]) -> Vec<u8> {
    [line.trim_ascii_end(), b"\n"].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "{\"journal\":\"loop\",\"version\":1}\n";

    fn alert(id: u32, text: &str) -> String {
        let alert = serde_json::json!({ "alerted": { "id": id, "alert": { "kind": "budget", "text": text } } });
        format!("{{\"at\":0,\"event\":{alert}}}\n")
    }

    fn dismissal(id: u32) -> String {
        format!("{{\"at\":0,\"event\":{{\"approved\":{{\"id\":{id}}}}}}}\n")
    }

    fn open_alerts(journal: &[u8]) -> Vec<(u32, String)> {
        history(journal).alerts.into_iter().map(|(id, raised)| (id.0, raised.alert.text)).collect()
    }

    #[test]
    fn a_journal_that_went_its_own_way_is_renumbered_and_taken_in_once() {
        let common = [HEADER, &alert(1, "both")].concat();
        let mut state =
            SharedState { journal: (common.clone() + &alert(2, "theirs")).into(), ..SharedState::default() };
        let own =
            [&alert(2, "gone"), &alert(3, "ours"), &dismissal(2), &dismissal(1), "{\"at\":0,\"event\":\"new\"}\n{\"to"];
        let local = common + &own.concat();
        adopt(&mut state, local.as_bytes());
        assert_eq!(open_alerts(&state.journal), [(2, "theirs".into()), (4, "ours".into())]);
        assert!(state.journal.ends_with(b"\"new\"}\n"));

        let once = state.clone();
        adopt(&mut state, local.as_bytes());
        assert_eq!(state, once);
    }

    #[test]
    fn only_a_new_entry_minds_what_others_wrote_meanwhile() {
        let mut journal = [HEADER, &alert(1, "theirs")].concat().into_bytes();
        assert!(!append(&mut journal, b"", [HEADER, &alert(1, "ours")].concat().as_bytes()));
        assert!(append(&mut journal, b"", [HEADER, &dismissal(1)].concat().as_bytes()));
        assert_eq!(journal, [HEADER, &alert(1, "theirs"), &dismissal(1)].concat().as_bytes());
    }
}
