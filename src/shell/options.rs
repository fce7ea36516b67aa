//! The one option parser: a program's arguments, split into flags and operands.
//!
//! It reads `-xf a`, `-fa`, `--name value`, `--name=value`, long flags with one dash as in `go test -run X`, and `--`.
//! A [`FlagGrammar`] says which flags take a value. For most callers that is a plain list, such as `"-m --message"`.

use super::Word;
use crate::words::Words;

/// What a [`FlagGrammar`] knows about a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Value,
    /// It is read as taking nothing, and an operand right behind it is [doubtful](Operand::doubtful).
    Unknown,
}

/// The flags of one program.
///
/// It is asked about a whole word first, so `-run` is one flag if it says so, and about the letters after that. A word
/// is a bundle only if it knows each letter up to the first that takes a value. It is also asked about `--` and about
/// words such as `+nightly` and `/?`. Those that it knows are flags like any other, and reading goes on behind them.
pub trait FlagGrammar {
    /// `value` is what the flag would take: the rest of its word, or else the next argument.
    fn takes(&self, name: &str, value: Option<&str>) -> Takes;
}

/// The flags that take a value, with spaces between them. Any other single letter takes nothing.
impl FlagGrammar for &str {
    fn takes(&self, name: &str, _: Option<&str>) -> Takes {
        match name.as_bytes() {
            _ if Words(self).has(name) => Takes::Value,
            [b'-', letter] if *letter != b'-' => Takes::Nothing,
            _ => Takes::Unknown,
        }
    }
}

impl<F: Fn(&str, Option<&str>) -> Takes> FlagGrammar for F {
    fn takes(&self, name: &str, value: Option<&str>) -> Takes {
        self(name, value)
    }
}

/// Plain text, or a [`Word`] that may go on with something unknown.
pub trait Argument {
    /// The text that it starts with.
    fn head(&self) -> &str;

    /// Whether [`Self::head`] is all of it.
    fn is_plain(&self) -> bool {
        true
    }
}

impl<Text: AsRef<str>> Argument for Text {
    fn head(&self) -> &str {
        self.as_ref()
    }
}

impl Argument for Word {
    fn head(&self) -> &str {
        Word::head(self)
    }

    fn is_plain(&self) -> bool {
        self.literal().is_some()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Flag<'a> {
    /// With its dashes. `-xf a` gives `-x`, and then `-f`.
    pub name: &'a str,
    pub value: Option<&'a str>,
    /// The place of the argument that ends with the value.
    value_place: usize,
    /// The grammar knows it by this name, so it is not short for another.
    is_known: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    pub text: &'a str,
    /// Its place among the arguments.
    pub place: usize,
    /// It follows an unknown flag, whose value it may be.
    pub doubtful: bool,
}

#[derive(Debug)]
pub struct Options<'a, A = String> {
    pub flags: Vec<Flag<'a>>,
    pub operands: Vec<Operand<'a>>,
    /// How many operands came before `--`, if there is one.
    pub separator: Option<usize>,
    /// The arguments that are not read yet: after [`Self::leading`], the first operand and all behind it.
    pub rest: &'a [A],
    args: &'a [A],
    abbreviates: bool,
}

impl<A> Default for Options<'_, A> {
    fn default() -> Self {
        Self { flags: Vec::new(), operands: Vec::new(), separator: None, rest: &[], args: &[], abbreviates: false }
    }
}

impl<'a, A: Argument> Options<'a, A> {
    /// Reads every argument. Flags and operands may come in any order.
    pub fn parse(args: &'a [A], grammar: impl FlagGrammar) -> Self {
        let mut options = Self { rest: args, args, ..Self::default() };
        let mut doubtful = false;
        while let Some(arg) = options.rest.first() {
            let (text, place) = (arg.head(), options.place());
            let read = if options.separator.is_some() || text == "-" { None } else { options.read_flag(&grammar) };
            if read.is_none() {
                options.operands.push(Operand { text, place, doubtful });
                options.rest.split_off_first();
            }
            doubtful = read == Some(Takes::Unknown);
        }
        options
    }

    /// Reads up to the first operand, as a program does that runs another. A lone `-`, as in `env -`, is a flag here.
    pub fn leading(args: &'a [A], grammar: impl FlagGrammar) -> Self {
        let mut options = Self { rest: args, args, ..Self::default() };
        options.read_leading(&grammar);
        options
    }

    /// Goes on to read the flags behind the first of [`Self::rest`].
    pub fn skip_operand(&mut self, grammar: impl FlagGrammar) {
        self.rest.split_off_first();
        self.separator = None;
        self.read_leading(&grammar);
    }

    /// From now on a long flag also counts when it is cut short, as getopt takes `--har` for `--hard`.
    pub fn with_abbreviations(self) -> Self {
        Self { abbreviates: true, ..self }
    }

    fn place(&self) -> usize {
        self.args.len() - self.rest.len()
    }

    fn read_leading(&mut self, grammar: &impl FlagGrammar) {
        while self.separator.is_none() && self.read_flag(grammar).is_some() {}
    }

    /// Reads the next argument, with its value, unless it is an operand. Says whether it may yet lack a value.
    fn read_flag(&mut self, grammar: &impl FlagGrammar) -> Option<Takes> {
        let (arg, behind) = self.rest.split_first().filter(|(arg, _)| arg.head().starts_with(['-', '+', '/']))?;
        let (text, next) = (arg.head(), behind.first().map(A::head));
        let (name, attached) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
        // In `cut -d=` the sign is the value.
        let attached = if name.len() == 2 && attached == Some("") && arg.is_plain() { Some("=") } else { attached };
        let takes = grammar.takes(name, attached.or(next));
        let unread = std::mem::replace(&mut self.rest, behind);
        if takes == Takes::Unknown && text == "--" {
            self.separator = Some(self.operands.len());
        } else if takes != Takes::Unknown || !self.read_bundle(arg, grammar) {
            if takes == Takes::Unknown && !text.starts_with('-') {
                self.rest = unread;
                return None;
            }
            self.push(name, attached.or((takes == Takes::Value && !arg.is_plain()).then_some("")), takes);
            return Some(if attached.is_some() { Takes::Nothing } else { takes });
        }
        Some(Takes::Nothing)
    }

    /// Reads `-xvf` or `-xkNAME` letter by letter, if it is a bundle.
    fn read_bundle(&mut self, arg: &'a A, grammar: &impl FlagGrammar) -> bool {
        let (text, before) = (arg.head(), self.flags.len());
        for (at, letter) in text.bytes().enumerate().skip(1) {
            let (Some(name), Some(tail)) = (short_flag(text, letter), text.get(at + 1..)) else { break };
            let attached = Some(tail).filter(|_| !tail.is_empty() || !arg.is_plain());
            match grammar.takes(name, attached.or(self.rest.first().map(A::head))) {
                Takes::Nothing => self.push(name, None, Takes::Nothing),
                Takes::Value => {
                    self.push(name, attached, Takes::Value);
                    break;
                }
                Takes::Unknown => {
                    self.flags.truncate(before);
                    break;
                }
            }
        }
        self.flags.len() > before
    }

    fn push(&mut self, name: &'a str, attached: Option<&'a str>, takes: Takes) {
        let value = attached.or_else(|| (takes == Takes::Value).then(|| self.rest.split_off_first())?.map(A::head));
        self.flags.push(Flag { name, value, value_place: self.place() - 1, is_known: takes != Takes::Unknown });
    }

    fn named(&self, names: &str) -> impl Iterator<Item = &Flag<'a>> {
        let is_short_for = |given: &str| Words(names).iter().any(|name| name.starts_with(given));
        self.flags.iter().filter(move |Flag { name, is_known, .. }| {
            Words(names).has(name) || (self.abbreviates && !is_known && name.starts_with("--") && is_short_for(name))
        })
    }

    /// Whether any of `names`, such as `"-f --force"`, was given.
    pub fn has(&self, names: &str) -> bool {
        self.named(names).next().is_some()
    }

    pub fn values(&self, names: &str) -> impl Iterator<Item = &'a str> {
        self.named(names).filter_map(|flag| flag.value)
    }

    /// The last value, which is the one that counts.
    pub fn value(&self, names: &str) -> Option<&'a str> {
        self.values(names).last()
    }

    /// The text of each operand.
    pub fn texts(&self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.operands.iter().map(|operand| operand.text)
    }

    pub fn first(&self) -> Option<&'a str> {
        self.texts().next()
    }
}

impl Options<'_, Word> {
    /// [`Self::values`], with their unknown parts.
    pub fn words(&self, names: &str) -> impl Iterator<Item = Word> {
        self.named(names).filter_map(|flag| {
            let holder = self.args.get(flag.value_place)?;
            holder.strip_prefix(holder.head().strip_suffix(flag.value?)?)
        })
    }

    pub fn word(&self, names: &str) -> Option<Word> {
        self.words(names).last()
    }
}

/// `-x` for the `x` in `bundle`, or `+x` as in `set +ex`. It allocates nothing, as a bundle may be as long as the line.
fn short_flag(bundle: &str, letter: u8) -> Option<&'static str> {
    static NAMES: [[u8; 4]; 128] = {
        let (mut names, mut letter) = ([[0; 4]; 128], 0);
        while letter < 128 {
            names[letter as usize] = [b'-', letter, b'+', letter];
            letter += 1;
        }
        names
    };
    let names = NAMES.get(usize::from(letter)).filter(|_| letter != b'-')?;
    str::from_utf8(names.chunks(2).find(|name| bundle.as_bytes().first() == name.first())?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shell::Part;

    /// The flags, a bar, and the operands. A doubtful one ends with `?`.
    fn read(line: &str, grammar: impl FlagGrammar) -> String {
        let args: Vec<&str> = line.split(' ').collect();
        let options = Options::parse(&args, grammar);
        let flag = |flag: &Flag| flag.value.map_or(flag.name.to_owned(), |value| format!("{}={value}", flag.name));
        let operand = |operand: &Operand| format!("{}{}", operand.text, if operand.doubtful { "?" } else { "" });
        let words = options.flags.iter().map(flag).chain(["|".to_owned()]).chain(options.operands.iter().map(operand));
        words.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_list_of_valued_flags_reads_like_getopt() {
        for (line, expected) in [
            ("-xf a b", "-x -f=a | b"),
            ("-xfa=1 b -f=c", "-x -f=a=1 -f=c | b"),
            ("a --file b --file=c --file= --other=d", "--file=b --file=c --file= --other=d | a"),
            ("--other a -x b - /c +d", "--other -x | a? b - /c +d"),
            ("-run X -run=Y", "-run=X -run=Y |"),
            ("a -- -x --", "| a -x --"),
            ("-f -- -x", "-f=-- -x |"),
            ("-f= -xf= -f", "-f== -x -f== -f |"),
            ("-x한 -f한", "-x -f=한 |"),
        ] {
            assert_eq!(read(line, "-f --file -run"), expected, "{line}");
        }
    }

    #[test]
    fn a_grammar_decides_what_is_a_flag_and_what_is_a_bundle() {
        let grammar = |name: &str, value: Option<&str>| match name {
            "-k" if value.is_some_and(|value| !value.starts_with('-')) => Takes::Value,
            "-k" | "-q" | "-short" | "--" | "+nightly" | "+e" | "+x" => Takes::Nothing,
            _ => Takes::Unknown,
        };
        assert_eq!(read("-qk a -qkb -k -q", grammar), "-q -k=a -q -k=b -k -q |");
        assert_eq!(read("-short a -quick b -Dx=1 c", grammar), "-short -quick -Dx=1 | a b? c");
        assert_eq!(read("+nightly +ex +eq a -- -q", grammar), "+nightly +e +x -- -q | +eq a");
    }

    #[test]
    fn leading_flags_end_at_an_operand_and_keep_unknown_values() {
        let variable = Word::from(Part::Variable("DIR".to_owned()));
        let attached = Word::join(&["-iC".into(), variable.clone()], "");
        let args = [attached, "-".into(), "host".into(), "-p".into(), "22".into(), "--".into(), "-x".into()];
        let mut options = Options::leading(&args, "-C -p");
        assert_eq!((options.word("-C"), options.rest), (Some(variable), &args[2..]));
        options.skip_operand("-C -p");
        assert_eq!((options.value("-p"), options.rest), (Some("22"), &args[6..]));
    }

    #[test]
    fn a_long_flag_is_cut_short_only_on_request() {
        let options = Options::parse(&["--har"], "");
        assert!(!options.has("--hard") && options.with_abbreviations().has("--hard"));
        assert!(!Options::parse(&["--file=a"], "--file").with_abbreviations().has("--files-with-matches"));
    }
}
