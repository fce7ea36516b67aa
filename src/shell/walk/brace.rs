//! Brace expansion: `{a,b}` and `{1..3}`.

use crate::shell::syntax::{Piece, Token};

const MAX_WORDS: usize = 1024;
/// Each word gets a copy of every piece, so there are fewer of them when a piece may be large.
const MAX_HEAVY_WORDS: usize = 16;
const MAX_RANGE: u64 = 64;
const MAX_LENGTH: usize = 2048;

#[derive(Clone, Copy)]
enum Atom<'t> {
    Char(char),
    Other(&'t Piece),
}

pub fn applies(token: &[Piece]) -> bool {
    let has = |text: &str| token.iter().any(|piece| matches!(piece, Piece::Bare(bare) if bare.contains(text)));
    has("{") && has("}") && (has(",") || has(".."))
}

/// `None` when there would be too many words.
pub fn expand(token: &[Piece]) -> Option<Vec<Token>> {
    let mut atoms = Vec::new();
    for piece in token {
        match piece {
            Piece::Bare(text) => atoms.extend(text.chars().map(Atom::Char)),
            _ => atoms.push(Atom::Other(piece)),
        }
    }
    if atoms.len() > MAX_LENGTH {
        return None;
    }
    let limit = if token.iter().all(is_light) { MAX_WORDS } else { MAX_HEAVY_WORDS };
    let mut words = Vec::new();
    let mut pending = vec![atoms];
    while let Some(atoms) = pending.pop() {
        match first_group(&atoms) {
            Some((before, choices, after)) => {
                pending.extend(choices.iter().rev().map(|choice| [before, choice, after].concat()))
            }
            None => words.push(assemble(&atoms)),
        }
        if words.len() + pending.len() > limit {
            return None;
        }
    }
    Some(words)
}

fn is_light(piece: &Piece) -> bool {
    match piece {
        Piece::Bare(text) | Piece::Quoted(text) => text.len() < MAX_LENGTH,
        Piece::Parameter(parameter) => parameter.operand.is_empty() && parameter.subscript.is_none(),
        Piece::Double(pieces) => pieces.len() < 8 && pieces.iter().all(is_light),
        _ => false,
    }
}

type Group<'a, 't> = (&'a [Atom<'t>], Vec<Vec<Atom<'t>>>, &'a [Atom<'t>]);

/// The outermost of the groups that close first, with what stands before and after it.
fn first_group<'a, 't>(atoms: &'a [Atom<'t>]) -> Option<Group<'a, 't>> {
    // For each open brace, its position and then those of its commas.
    let mut open: Vec<Vec<usize>> = Vec::new();
    let mut found = None;
    for (at, atom) in atoms.iter().enumerate() {
        match atom {
            Atom::Char('{') => open.push(vec![at]),
            Atom::Char(',') => open.last_mut().into_iter().for_each(|marks| marks.push(at)),
            Atom::Char('}') => {
                let Some(mut marks) = open.pop() else { continue };
                marks.push(at);
                let choices: Vec<_> = marks.windows(2).map(|pair| atoms[pair[0] + 1..pair[1]].to_vec()).collect();
                let choices = if let [only] = choices.as_slice() { range(only) } else { Some(choices) };
                found = choices.map(|choices| (&atoms[..marks[0]], choices, &atoms[at + 1..])).or(found);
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
fn range<'t>(atoms: &[Atom<'t>]) -> Option<Vec<Vec<Atom<'t>>>> {
    let text = atoms.iter().map(|atom| if let Atom::Char(c) = atom { Some(*c) } else { None });
    let text: String = text.collect::<Option<_>>()?;
    let (from, to) = text.split_once("..")?;
    let items: Vec<String> = match (from.parse::<i64>(), to.parse::<i64>()) {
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
    };
    Some(items.iter().map(|item| item.chars().map(Atom::Char).collect()).collect())
}

fn assemble(atoms: &[Atom]) -> Token {
    let mut token = Token::new();
    for atom in atoms {
        match (token.last_mut(), atom) {
            (Some(Piece::Bare(text)), Atom::Char(c)) => text.push(*c),
            (_, Atom::Char(c)) => token.push(Piece::Bare(c.to_string())),
            (_, Atom::Other(piece)) => token.push((*piece).clone()),
        }
    }
    token
}
