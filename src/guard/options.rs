//! Arguments split into flags and operands, the way getopt does it.

use crate::words::Words;

#[derive(Debug, Default)]
pub struct Options<'a> {
    flags: Vec<(Flag<'a>, Option<&'a str>)>,
    /// Each operand with its place among the arguments.
    pub operands: Vec<(usize, &'a str)>,
    /// How many operands came before `--`, if there is one.
    pub separator: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Flag<'a> {
    Short(char),
    Long(&'a str),
}

impl Flag<'_> {
    /// A long flag may be cut short, as in `--har`.
    fn is_among(self, names: &str) -> bool {
        Words(names).iter().any(|name| match self {
            Self::Short(letter) => name.chars().eq(['-', letter]),
            Self::Long(given) => name.starts_with(given),
        })
    }
}

impl<'a> Options<'a> {
    /// `valued` lists the flags that take a value, such as `"-m --message"`.
    pub fn parse(args: &'a [String], valued: &str) -> Self {
        let mut options = Self::default();
        let mut args = args.iter().map(String::as_str).enumerate();
        while let Some((place, arg)) = args.next() {
            let mut next = || args.next().map(|(_, value)| value);
            if options.separator.is_some() || arg == "-" || !arg.starts_with('-') {
                options.operands.push((place, arg));
            } else if arg == "--" {
                options.separator = Some(options.operands.len());
            } else if arg.starts_with("--") {
                options.flags.push(match arg.split_once('=') {
                    Some((name, value)) => (Flag::Long(name), Some(value)),
                    None => (Flag::Long(arg), Words(valued).has(arg).then(&mut next).flatten()),
                });
            } else {
                options.push_bundle(arg, valued, next);
            }
        }
        options
    }

    fn push_bundle(&mut self, bundle: &'a str, valued: &str, next: impl FnOnce() -> Option<&'a str>) {
        let mut letters = bundle.chars();
        letters.next();
        while let Some(flag) = letters.next().map(Flag::Short) {
            if flag.is_among(valued) {
                let attached = Some(letters.as_str()).filter(|rest| !rest.is_empty());
                return self.flags.push((flag, attached.or_else(next)));
            }
            self.flags.push((flag, None));
        }
    }

    /// Whether any of `names`, such as `"-f --force"`, was given.
    pub fn has(&self, names: &str) -> bool {
        self.flags.iter().any(|(flag, _)| flag.is_among(names))
    }

    pub fn values(&self, names: &str) -> impl Iterator<Item = &'a str> {
        self.flags.iter().filter(move |(flag, _)| flag.is_among(names)).filter_map(|(_, value)| *value)
    }

    pub fn value(&self, names: &str) -> Option<&'a str> {
        self.values(names).last()
    }

    pub fn words(&self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.operands.iter().map(|(_, word)| *word)
    }

    pub fn first(&self) -> Option<&'a str> {
        self.words().next()
    }
}
