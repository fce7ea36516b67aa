//! A string value of another language, on its way to being one bash word.

use std::borrow::Borrow;

use crate::shell::syntax::is_name;
use crate::shell::{Part, Word, quote};

/// Its substitutions are bash that is still to be read, and its variables are what goes between `${` and `}`.
pub type Text = Word<String>;

impl Text {
    pub fn variable(name: &str) -> Self {
        if is_name(name) { Part::Variable(name.to_owned()).into() } else { Self::unknown() }
    }

    pub fn output(bash: impl Into<String>) -> Self {
        Part::Output(bash.into()).into()
    }

    pub fn push_char(&mut self, c: char) {
        self.push_str(c.encode_utf8(&mut [0; 4]));
    }

    pub fn then(mut self, other: Self) -> Self {
        other.parts.into_iter().for_each(|part| self.push(part));
        self
    }

    pub fn child(self, name: Self) -> Self {
        if name.head().starts_with('/') { self.then(name) } else { self.then("/".into()).then(name) }
    }

    pub fn with_slashes(self) -> Self {
        self.map_literals(|text| Part::Text(text.replace('\\', "/")))
    }

    pub fn with_wildcards(self) -> Self {
        self.map_literals(|text| if text.contains(['*', '?']) { Part::Glob(text) } else { Part::Text(text) })
    }

    pub fn with_home(self) -> Self {
        let rest = self.strip_prefix("~").filter(|rest| rest.parts.is_empty() || rest.head().starts_with('/'));
        rest.map_or(self, |rest| Self::variable("HOME").then(rest))
    }

    fn map_literals(self, map: impl Fn(String) -> Part<String>) -> Self {
        let parts = self.parts.into_iter().map(|part| if let Part::Text(text) = part { map(text) } else { part });
        Self { parts: parts.collect() }
    }

    pub fn bash(&self) -> String {
        let spell = |part: &Part<String>| match part {
            Part::Text(text) => quote(text),
            Part::Glob(text) => {
                text.chars().map(|c| if "*?".contains(c) { c.into() } else { quote(&c.to_string()) }).collect()
            }
            Part::Variable(name) => format!("\"${{{name}}}\""),
            Part::Output(bash) => format!("\"$( {bash}\n)\""),
            Part::Unknown | Part::Stream(_) => "\"${#}\"".to_owned(),
        };
        if self.parts.is_empty() { quote("") } else { self.parts.iter().map(spell).collect() }
    }
}

/// `program`, which is bash already, with these arguments.
pub fn command(program: &str, args: impl IntoIterator<Item: Borrow<Text>>) -> String {
    args.into_iter().fold(program.to_owned(), |line, arg| line + " " + &arg.borrow().bash())
}

/// The bash that shows these values: a command's output is shown by running it.
pub fn print(values: &[Text]) -> String {
    let (mut lines, mut echoed) = (Vec::new(), values.to_vec());
    for value in &mut echoed {
        value.parts.retain(|part| {
            let Part::Output(bash) = part else { return true };
            lines.push(bash.clone());
            false
        });
    }
    echoed.retain(|value| !value.parts.is_empty());
    if lines.is_empty() || !echoed.is_empty() {
        lines.push(command("echo", &echoed));
    }
    format!("{{ {}\n}}", lines.join("\n"))
}

/// The variable that holds on Unix what this one holds on Windows.
pub fn windows_variable(name: &str) -> Text {
    match name.to_uppercase().as_str() {
        "USERPROFILE" => Text::variable("HOME"),
        "TEMP" | "TMP" => Text::variable("TMPDIR"),
        "CD" => Text::variable("PWD"),
        other => Text::variable(other),
    }
}
