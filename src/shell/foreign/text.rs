//! A string value of another language, on its way to being one bash word.

use crate::shell::quote;
use crate::shell::syntax::is_name;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text(pub Vec<Segment>);

#[derive(Clone, Debug, PartialEq)]
pub enum Segment {
    Literal(String),
    /// Its `*` and `?` match files.
    Pattern(String),
    /// What goes between `${` and `}`.
    Variable(String),
    /// What this bash prints.
    Output(String),
    Unknown,
}

impl From<Segment> for Text {
    fn from(segment: Segment) -> Self {
        Self(vec![segment])
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Segment::Literal(text.to_owned()).into()
    }
}

impl Text {
    pub fn unknown() -> Self {
        Segment::Unknown.into()
    }

    pub fn variable(name: &str) -> Self {
        if is_name(name) { Segment::Variable(name.to_owned()).into() } else { Self::unknown() }
    }

    pub fn output(bash: impl Into<String>) -> Self {
        Segment::Output(bash.into()).into()
    }

    pub fn literal(&self) -> Option<&str> {
        match self.0.as_slice() {
            [] => Some(""),
            [Segment::Literal(text)] => Some(text),
            _ => None,
        }
    }

    pub fn head(&self) -> &str {
        if let Some(Segment::Literal(text)) = self.0.first() { text } else { "" }
    }

    pub fn push(&mut self, c: char) {
        match self.0.last_mut() {
            Some(Segment::Literal(text)) => text.push(c),
            // Most texts have one segment, and a first push would make room for four.
            None => self.0 = vec![Segment::Literal(c.into())],
            Some(_) => self.0.push(Segment::Literal(c.into())),
        }
    }

    pub fn append(&mut self, other: Self) {
        for segment in other.0 {
            match (self.0.last_mut(), segment) {
                (_, Segment::Literal(more)) if more.is_empty() => {}
                (Some(Segment::Literal(text)), Segment::Literal(more)) => text.push_str(&more),
                (_, segment) => self.0.push(segment),
            }
        }
    }

    pub fn child(mut self, name: Self) -> Self {
        if !name.head().starts_with('/') {
            self.push('/');
        }
        self.append(name);
        self
    }

    pub fn with_slashes(self) -> Self {
        self.map_literals(|text| Segment::Literal(text.replace('\\', "/")))
    }

    pub fn with_wildcards(self) -> Self {
        self.map_literals(
            |text| if text.contains(['*', '?']) { Segment::Pattern(text) } else { Segment::Literal(text) },
        )
    }

    pub fn with_home(mut self) -> Self {
        if let Some(Segment::Literal(text)) = self.0.first_mut()
            && (text == "~" || text.starts_with("~/"))
        {
            text.remove(0);
            self.0.insert(0, Segment::Variable("HOME".to_owned()));
        }
        self
    }

    fn map_literals(self, map: impl Fn(String) -> Segment) -> Self {
        Self(
            self.0
                .into_iter()
                .map(|segment| if let Segment::Literal(text) = segment { map(text) } else { segment })
                .collect(),
        )
    }

    pub fn bash(&self) -> String {
        let segment = |segment: &Segment| match segment {
            Segment::Literal(text) => quote(text),
            Segment::Pattern(text) => {
                text.chars().map(|c| if "*?".contains(c) { c.into() } else { quote(&c.to_string()) }).collect()
            }
            Segment::Variable(name) => format!("\"${{{name}}}\""),
            Segment::Output(bash) => format!("\"$( {bash}\n)\""),
            Segment::Unknown => "\"${#}\"".to_owned(),
        };
        if self.0.is_empty() { quote("") } else { self.0.iter().map(segment).collect() }
    }
}

/// `program`, which is bash already, with these arguments.
pub fn command<'t>(program: &str, args: impl IntoIterator<Item = &'t Text>) -> String {
    args.into_iter().fold(program.to_owned(), |line, arg| line + " " + &arg.bash())
}

/// The bash that shows these values: a command's output is shown by running it.
pub fn print(values: &[Text]) -> String {
    let mut lines = Vec::new();
    let mut echoed = Vec::new();
    for value in values {
        let mut rest = Text::default();
        for segment in &value.0 {
            match segment {
                Segment::Output(bash) => lines.push(bash.clone()),
                _ => rest.0.push(segment.clone()),
            }
        }
        echoed.extend((!rest.0.is_empty()).then_some(rest));
    }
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
