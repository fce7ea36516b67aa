//! What a command prints, for the few commands where reading, or a look at the disk, is enough to know.

use super::Walker;
use super::state::path_word;
use crate::git::Repository;
use crate::process;
use crate::shell::options::Options;
use crate::shell::syntax::unescape;
use crate::shell::{Command, DiskAccess, Input, Part, Word};
use crate::words::Words;

const SILENT: Words = Words("cd set export local mkdir");

impl Walker<'_> {
    pub(super) fn printed(&self, sources: &[usize]) -> Option<Word> {
        let mut command = self.only_printer(sources)?;
        for _ in 0..8 {
            match (command.program.as_str(), &command.stdin) {
                ("cat", Input::Pipe(sources)) if command.args.is_empty() => command = self.only_printer(sources)?,
                _ => break,
            }
        }
        let args = command.args.as_slice();
        match (command.program.as_str(), &command.stdin) {
            ("echo", _) => Some(echo(args)),
            ("printf", _) => printf(args),
            ("cat", Input::Text(text)) if args.is_empty() => Some(text.clone()),
            ("pwd", _) => Some(path_word(Some(command.cwd.as_deref()?))),
            _ if self.context.access == DiskAccess::Blind && command.prints_from_disk() => None,
            ("git", _) if command.prints_from_disk() => repository_top(command),
            ("realpath" | "readlink", _) => real_path(command),
            ("mktemp", _) => self.mktemp(command),
            ("dirname" | "basename", _) => path_tool(command),
            _ => None,
        }
    }

    /// The text that arrives on standard input.
    pub(super) fn input_text(&self) -> Option<Word> {
        match &*self.scope.streams.stdin {
            Input::Text(text) => Some(text.clone()),
            Input::Pipe(sources) => self.printed(sources),
            Input::File(file) => file.literal().is_none().then(|| self.stream_text(file))?,
            Input::Inherited => None,
        }
    }

    pub(super) fn stream_text(&self, file: &Word) -> Option<Word> {
        match file.parts.as_slice() {
            [Part::Stream(sources)] => self.printed(sources),
            [Part::Text(path)] if path == "/dev/stdin" => self.input_text(),
            _ => None,
        }
    }

    fn only_printer(&self, sources: &[usize]) -> Option<&Command> {
        let commands = sources.iter().filter_map(|&index| self.reading.commands.get(index));
        let mut printers = commands.filter(|command| !SILENT.has(&command.program));
        printers.next().filter(|_| printers.next().is_none())
    }

    /// The template's `X`s stand for the name that will be picked.
    fn mktemp(&self, command: &Command) -> Option<Word> {
        const VALUED: &str = "-p --suffix";
        let mut options = Options::leading(&command.args, VALUED);
        let template = options.rest.first();
        options.skip_operand(VALUED);
        let own = command.env.iter().find(|(name, _)| name == "TMPDIR").map(|(_, value)| value);
        let inherited = self.state.get("TMPDIR").and_then(|value| value.items.first());
        let temp = own.or(inherited).filter(|temp| !temp.parts.is_empty());
        let mut path = match (options.word("-p --tmpdir"), template) {
            (Some(folder), _) => folder,
            (None, Some(template)) if !options.has("-t --tmpdir") => return Some(template.clone()),
            (None, _) => temp.cloned().unwrap_or_else(|| path_word(Some(&self.context.temp))),
        };
        path.push_str("/");
        path.append(template.unwrap_or(&"tmp.XXXXXXXXXX".into()));
        Some(path)
    }
}

fn echo(args: &[Word]) -> Word {
    let flags = args.iter().take_while(|arg| Words("-n -e -E -ne -en").has(arg.head())).count();
    let (flags, words) = args.split_at(flags);
    let text = Word::join(words, " ");
    if flags.iter().any(|flag| flag.head().contains('e')) { unescaped(text) } else { text }
}

pub fn printf(args: &[Word]) -> Option<Word> {
    let (format, mut values) = args.split_first().filter(|(format, _)| !format.head().starts_with('-'))?;
    if values.is_empty() {
        return Some(unescaped(format.clone()));
    }
    let format = unescape(format.literal()?);
    let pieces: Vec<_> = format.split("%s").collect();
    if pieces.len() < 2 || pieces.iter().any(|piece| piece.contains('%')) || format.len() * values.len() > 1 << 16 {
        return None;
    }
    let mut text = Word::default();
    while !values.is_empty() {
        for (index, piece) in pieces.iter().enumerate() {
            if index > 0
                && let Some(value) = values.split_off_first()
            {
                text.append(value);
            }
            text.push_str(piece);
        }
    }
    Some(text)
}

fn unescaped(mut word: Word) -> Word {
    for part in &mut word.parts {
        if let Part::Text(text) = part {
            *text = unescape(text);
        }
    }
    word
}

fn real_path(command: &Command) -> Option<Word> {
    let options = Options::leading(&command.args, "");
    let resolves = command.program == "realpath" || options.has("-f -e -m");
    let [path] = options.rest else { return None };
    let folder = command.cwd.as_deref().filter(|_| resolves && !options.has("-s --relative-to --relative-base"))?;
    let path = folder.join(process::path_from_shell(path.literal()?));
    path.exists().then(|| path_word(Some(&process::real_path(&path))))
}

fn repository_top(git: &Command) -> Option<Word> {
    let folder = git.cwd.as_deref().filter(|folder| folder.is_dir())?;
    Some(path_word(Some(&Repository::around(folder)?.top)))
}

fn path_tool(command: &Command) -> Option<Word> {
    let [path] = command.args.as_slice() else { return None };
    let path = path.literal().filter(|path| !path.starts_with('-'))?;
    let trimmed = Some(path.trim_end_matches('/')).filter(|trimmed| !trimmed.is_empty())?;
    let (folder, name) = trimmed.rsplit_once('/').unwrap_or((".", trimmed));
    Some(match command.program.as_str() {
        "dirname" => Word::from(if folder.is_empty() { "/" } else { folder }),
        _ => name.into(),
    })
}
