//! Numbers that can count tests. A version, a duration, a percentage or `a.rs:12` is none.

const SPELT: [&str; 13] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

#[derive(Clone, Copy)]
pub struct Number {
    pub value: u32,
    /// The 40 of "38/40".
    pub out_of: Option<u32>,
}

pub fn number(word: &str) -> Option<Number> {
    let whole = |value| Number { value, out_of: None };
    if !word.starts_with(|c: char| c.is_ascii_digit()) {
        return (0..).zip(SPELT).find(|(_, spelt)| *spelt == word).map(|(value, _)| whole(value));
    }
    let digits = |text: &str| text.replace(',', "").parse().ok();
    match word.split_once('/') {
        Some((part, total)) => Some(Number { value: digits(part)?, out_of: Some(digits(total)?) }),
        None => digits(word).map(whole),
    }
}

impl Number {
    pub fn falls_short(self) -> bool {
        self.out_of.is_some_and(|total| self.value < total)
    }
}
