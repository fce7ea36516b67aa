//! Terminal output as plain lines, and the patterns that match them.

use std::borrow::Cow;

const ESCAPE: char = '\x1b';
pub const WILDCARD: u8 = b'%';

/// Removes colour, cursor movement and hyperlinks.
pub fn without_escapes(output: &str) -> Cow<'_, str> {
    let Some((before, after)) = output.split_once(ESCAPE) else {
        return Cow::Borrowed(output);
    };
    let mut plain = String::with_capacity(output.len());
    plain.push_str(before);
    plain.extend(after.split(ESCAPE).map(after_sequence));
    Cow::Owned(plain)
}

/// The text that follows the sequence at the start of `escaped`, whose escape character is gone.
fn after_sequence(escaped: &str) -> &str {
    let mut chars = escaped.chars();
    let end = match chars.next() {
        Some('[') => chars.as_str().split_once(|c| ('@'..='~').contains(&c)),
        Some(']') => chars.as_str().split_once(['\x07', '\n']),
        Some('(') => chars.as_str().split_at_checked(1),
        _ => return chars.as_str(),
    };
    end.map_or("", |(_, rest)| rest)
}

/// The lines that hold anything, trimmed. A carriage return ends a line, as progress bars redraw with it.
pub fn lines(plain: &str) -> Vec<&str> {
    let mut start = 0;
    let ends = memchr::memchr2_iter(b'\n', b'\r', plain.as_bytes()).chain([plain.len()]);
    ends.filter_map(|end| plain.get(std::mem::replace(&mut start, end + 1)..end))
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect()
}

/// Drops the label that Turborepo (`web:test: `) or pnpm (`packages/web test: `) puts before a package's output.
pub fn without_package(line: &str) -> &str {
    let is_label = |package: &str| match package.strip_suffix([':', ' ']) {
        Some(package) => !package.is_empty() && !package.contains([' ', ':']),
        None => false,
    };
    split(line, "test: ").filter(|(package, _)| is_label(package)).map_or(line, |(_, rest)| rest.trim_start())
}

/// Matches a whole line against a pattern in which `%` stands for any text, and returns what the first `%` stood for.
#[inline]
pub fn capture<'a>(pattern: &str, line: &'a str) -> Option<&'a str> {
    // Nearly every line differs from nearly every pattern within a byte or two.
    let literal = pattern.bytes().take_while(|&byte| byte != WILDCARD);
    let mut first = None;
    let matches = literal.zip(line.bytes()).all(|(a, b)| a == b)
        && match_pieces(pattern, line, |piece| _ = first.get_or_insert(piece)).is_some();
    matches.then(|| first.unwrap_or_default())
}

/// Shows `found` what each `%` stands for, as far as the line matches.
pub fn match_pieces<'a>(pattern: &str, line: &'a str, mut found: impl FnMut(&'a str)) -> Option<()> {
    if pattern.bytes().last().is_some_and(|last| last != WILDCARD && line.bytes().last() != Some(last)) {
        return None;
    }
    let mut literals = pattern.split(char::from(WILDCARD));
    let rest = line.strip_prefix(literals.next()?)?;
    let Some(last) = literals.next_back() else { return rest.is_empty().then_some(()) };
    let mut rest = rest.strip_suffix(last)?;
    for literal in literals {
        let (piece, after) = split(rest, literal)?;
        found(piece);
        rest = after;
    }
    found(rest);
    Some(())
}

/// `str::split_once`, several times faster on a short line that lacks the separator.
pub fn split<'a>(line: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    line.contains(separator).then(|| line.split_once(separator))?
}

#[inline]
pub fn fits(pattern: &str, line: &str) -> bool {
    capture(pattern, line).is_some()
}

pub fn fits_any(patterns: &[&str], line: &str) -> bool {
    patterns.iter().any(|pattern| fits(pattern, line))
}

/// What the first `%` stood for, if that is a number.
pub fn number(pattern: &str, line: &str) -> Option<u32> {
    capture(pattern, line)?.trim().parse().ok()
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn starts_with_digit(text: &str) -> bool {
    text.as_bytes().first().is_some_and(u8::is_ascii_digit)
}

/// `text` up to the first `separator`, or all of it.
pub fn before<'a>(text: &'a str, separator: &str) -> &'a str {
    split(text, separator).map_or(text, |(before, _)| before)
}

/// The text after `12) `.
pub fn numbered(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix(") ").filter(|_| rest.len() < line.len())
}
