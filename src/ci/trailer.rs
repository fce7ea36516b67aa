//! `Test-Change: REASON` in a commit's message, which accepts the weakenings of its branch.

use serde::Serialize;

use crate::error::Result;
use crate::git::Git;
use crate::text;

pub const TRAILER: &str = "Test-Change";

#[derive(Debug, Serialize)]
pub struct Acceptance {
    pub reason: String,
    pub commit: String,
    pub author: String,
}

/// Those of the commits that HEAD has and `tips` lack, oldest first.
pub(super) fn since(git: &Git, tips: &[&str]) -> Result<Vec<Acceptance>> {
    let log = ["log", "-z", "--reverse", "--no-show-signature", "--encoding=UTF-8", "--format=%H %an%n%B", "HEAD"];
    let log = git.text(&[&log[..], &["--not"], tips, &["--"]].concat())?;
    let mut found = Vec::new();
    for (heading, message) in log.split('\0').filter_map(|entry| entry.split_once('\n')) {
        let (commit, author) = heading.split_once(' ').unwrap_or((heading, ""));
        found.extend(reasons(message).iter().map(|reason| Acceptance {
            reason: text::excerpt(reason, 500),
            commit: commit.to_owned(),
            author: text::line(author, 80),
        }));
    }
    Ok(found)
}

/// Git reads trailers in the last paragraph only, but a squash merge leaves them in the middle.
fn reasons(message: &str) -> Vec<String> {
    let (mut lines, mut found) = (message.lines().peekable(), Vec::new());
    while let Some(line) = lines.next() {
        let trailer = line.split_once(':').filter(|(key, _)| key.trim_end().eq_ignore_ascii_case(TRAILER));
        let Some((_, start)) = trailer else { continue };
        let mut words: Vec<&str> = start.split_whitespace().collect();
        while let Some(folded) = lines.next_if(|line| line.starts_with([' ', '\t']) && !line.trim().is_empty()) {
            words.extend(folded.split_whitespace());
        }
        found.extend((!words.is_empty()).then(|| words.join(" ")));
    }
    found
}

#[test]
fn a_trailer_starts_a_line_and_gives_a_reason() {
    let cases: [(&str, &[&str]); 6] = [
        ("Drop it\r\n\r\ntest-change:moved\r\n", &["moved"]),
        ("Drop it\n\nTEST-CHANGE : it is\n  covered: upstream\nSigned-off-by: A", &["it is covered: upstream"]),
        ("Squash (#1)\n\n* One\n\nTest-Change: a\n\n* Two\n\nTest-Change: b\n\n---\n\nCo-authored-by: A", &["a", "b"]),
        ("Test-Change: reviewed", &["reviewed"]),
        ("Drop it\n\nTest-Change:  \n\n  later", &[]),
        ("Explain the Test-Change: trailer\n\n    Test-Change: REASON\nNo-Test-Change: x", &[]),
    ];
    cases.iter().for_each(|(message, wanted)| assert_eq!(reasons(message), *wanted, "{message}"));
}
