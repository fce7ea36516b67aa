//! Brace expansion: `{a,b}` and `{1..3}`.

use crate::shell::syntax::{Segment, ShellToken};

const MAX_WORDS: usize = 1024;
/// Each word gets a copy of every segment, so there are fewer of them when a segment may be large.
const MAX_HEAVY_WORDS: usize = 16;
const MAX_RANGE: u64 = 64;
const MAX_LENGTH: usize = 2048;

/// While a word is expanded as text, each segment that is not bare is one character of this private-use plane.
const FIRST_SEGMENT: u32 = 0x10_0000;

pub fn applies(token: &[Segment]) -> bool {
    let has = |text: &str| token.iter().any(|segment| matches!(segment, Segment::Bare(bare) if bare.contains(text)));
    has("{") && has("}") && (has(",") || has(".."))
}

/// `None` when there would be too many words.
pub fn expand(token: &[Segment]) -> Option<Vec<ShellToken>> {
    let spell = |(segment, mark): (&Segment, u32)| match segment {
        Segment::Bare(text) => Some(text.clone()),
        _ => char::from_u32(mark).map(String::from),
    };
    let text = token.iter().zip(FIRST_SEGMENT..).map(spell).collect::<Option<String>>();
    let limit = if token.iter().all(is_light) { MAX_WORDS } else { MAX_HEAVY_WORDS };
    let (mut words, mut pending) = (Vec::new(), vec![text.filter(|text| text.chars().count() <= MAX_LENGTH)?]);
    while let Some(text) = pending.pop() {
        match first_group(&text) {
            Some((before, choices, after)) => {
                pending.extend(choices.iter().rev().map(|it| [before, it, after].concat()))
            }
            None => words.push(assemble(&text, token)),
        }
        if words.len() + pending.len() > limit {
            return None;
        }
    }
    Some(words)
}

fn is_light(segment: &Segment) -> bool {
    match segment {
        Segment::Bare(text) | Segment::Quoted(text) => text.len() < MAX_LENGTH,
        Segment::Parameter(parameter) => parameter.operand.is_empty() && parameter.subscript.is_none(),
        Segment::Double(segments) => segments.len() < 8 && segments.iter().all(is_light),
        _ => false,
    }
}

/// The outermost of the groups that close first, with what stands before and after it.
fn first_group(text: &str) -> Option<(&str, Vec<String>, &str)> {
    // For each open brace, its position and then those of its commas.
    let mut open: Vec<Vec<usize>> = Vec::new();
    let mut found = None;
    for (at, c) in text.char_indices() {
        match c {
            '{' => open.push(vec![at]),
            ',' => open.last_mut().into_iter().for_each(|marks| marks.push(at)),
            '}' => {
                let Some(mut marks) = open.pop() else { continue };
                marks.push(at);
                let choices: Vec<_> = marks.windows(2).map(|pair| text[pair[0] + 1..pair[1]].to_owned()).collect();
                let choices = if let [only] = choices.as_slice() { range(only) } else { Some(choices) };
                found = choices.map(|choices| (&text[..marks[0]], choices, &text[at + 1..])).or(found);
                if open.is_empty() && found.is_some() {
                    break;
                }
            }
            _ => {}
        }
    }
    found
}

/// A long range of numbers becomes a glob that matches them.
fn range(text: &str) -> Option<Vec<String>> {
    let (from, to) = text.split_once("..")?;
    Some(match (from.parse::<i64>(), to.parse::<i64>()) {
        (Ok(a), Ok(b)) if a.abs_diff(b) >= MAX_RANGE => vec!["[0-9]*".to_owned()],
        (Ok(a), Ok(b)) => {
            let width = if from.starts_with('0') { from.len().min(20) } else { 0 };
            (a.min(b)..=a.max(b)).map(|number| format!("{number:0width$}")).collect()
        }
        _ => {
            let letter = |text: &str| text.parse().ok().filter(char::is_ascii_alphabetic);
            let (a, b) = (letter(from)?, letter(to)?);
            (a.min(b)..=a.max(b)).map(String::from).collect()
        }
    })
}

fn assemble(text: &str, segments: &[Segment]) -> ShellToken {
    let mut token = ShellToken::new();
    for c in text.chars() {
        let segment = u32::from(c).checked_sub(FIRST_SEGMENT).and_then(|index| segments.get(index as usize));
        match (token.last_mut(), segment) {
            (_, Some(segment)) => token.push(segment.clone()),
            (Some(Segment::Bare(text)), None) => text.push(c),
            (_, None) => token.push(Segment::Bare(c.to_string())),
        }
    }
    token
}
