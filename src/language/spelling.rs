//! One spelling for the ways of writing a word: in lower case, without accents, and with contractions spelt out.

use super::vocabulary::{Terms, lists};

/// The words that "'s" and "n't" are added to, often with the apostrophe left out.
const TAKES_IS: Terms = "that, there, here, what, who, where, why, how, everything, nothing";
const TAKES_NOT: Terms = "do, does, did, is, are, was, were, has, have, ca, wo, could, should, would, need";

const ACCENTS: [(&str, char); 8] =
    [("áàâãä", 'a'), ("éèêë", 'e'), ("íìîï", 'i'), ("óòôõö", 'o'), ("úùûü", 'u'), ("ñ", 'n'), ("ç", 'c'), ("ё", 'е')];

pub fn plain(text: &str) -> String {
    let simple = |c: char| match c {
        '‘' | '’' => '\'',
        '？' => '?',
        'à'..='ё' => ACCENTS.iter().find(|(marked, _)| marked.contains(c)).map_or(c, |&(_, bare)| bare),
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    let text: String = text.replace("**", "").chars().flat_map(char::to_lowercase).map(simple).collect();
    let mut plain = String::with_capacity(text.len());
    for piece in text.replace("`'s", "`").split_inclusive(|c: char| !c.is_alphanumeric() && c != '\'' && c != '_') {
        let word = piece.trim_matches(|c: char| !c.is_alphanumeric());
        match spelt_out(word) {
            Some(long) => plain.push_str(&piece.replacen(word, &long, 1)),
            None if piece == " " && plain.ends_with(' ') => {}
            None => plain.push_str(piece),
        }
    }
    plain
}

fn spelt_out(word: &str) -> Option<String> {
    let shortened =
        |ending: &'static str, stems| Some((word.strip_suffix(ending).filter(|it| lists(stems, it))?, ending));
    let (stem, ending) = match word {
        "cannot" => ("can", "nt"),
        "im" | "ive" | "ill" => word.split_at(1),
        _ if word.ends_with("n't") => word.split_at(word.len() - 3),
        _ => word.split_once('\'').or_else(|| shortened("nt", TAKES_NOT)).or_else(|| shortened("s", TAKES_IS))?,
    };
    let (stem, ending) = match (stem, ending) {
        ("ca", _) => ("can", "not"),
        ("wo", _) => ("will", "not"),
        ("let", "s") => (stem, "us"),
        (_, "nt" | "n't") => (stem, "not"),
        (_, "s") if stem == "it" || lists(TAKES_IS, stem) => (stem, "is"),
        (_, "s") => return Some(stem.to_owned()),
        (_, "ll") => (stem, "will"),
        (_, "ve") => (stem, "have"),
        (_, "m") => (stem, "am"),
        (_, "re") => (stem, "are"),
        (_, "d") => (stem, "would"),
        // French elides its articles: l'authentification.
        elided => elided,
    };
    Some(format!("{stem} {ending}"))
}

/// The runs of letters and digits.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

pub fn is_hangul(c: char) -> bool {
    ('가'..='힣').contains(&c)
}

pub fn is_east_asian(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{9fff}') || is_hangul(c)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::vocabulary::{each, english, korean};

    #[test]
    fn contractions_are_spelt_out_with_or_without_their_apostrophes() {
        assert_eq!(plain("Don’t, dont, can't, CANNOT, won't"), "do not, do not, can not, can not, will not");
        assert_eq!(plain("It's what's in the  user's `a`'s, im sure"), "it is what is in the user `a`, i am sure");
        assert_eq!(plain("l'authentification déjà"), "l authentification deja");
    }

    #[test]
    fn every_term_is_in_plain_spelling() {
        let english = [english::GRAMMAR, english::ORDERS, english::PROMPTS, english::MESSAGES, english::EXCUSES];
        let rows = english.into_iter().chain([korean::ORDERS, korean::PROMPTS, korean::EXCUSES]).flatten();
        let terms = rows.flat_map(|(_, terms)| each(terms));
        assert_eq!(Vec::from_iter(terms.filter(|term| term.is_empty() || plain(term) != *term)), [""; 0]);
    }
}
