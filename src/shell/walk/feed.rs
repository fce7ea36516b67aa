//! Programs that run a command on items: `xargs`, `parallel`, `find -exec` and `fd -x`.

use std::rc::Rc;

use super::Walker;
use super::proof::ExitFlow;
use crate::shell::options::Options;
use crate::shell::{Dialect, Input, Part, Word};
use crate::words::Words;

const XARGS_VALUED: &str =
    "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars --max-lines";
const PARALLEL_VALUED: &str = "-j -P -n -N -a -I -S --jobs --max-args --halt --joblog --timeout --colsep --delay";

impl Walker<'_> {
    pub(super) fn xargs(&mut self, args: &[Word]) -> bool {
        let options = Options::leading(args, XARGS_VALUED);
        if options.rest.is_empty() {
            return false;
        }
        let marker = options.value("-I -J --replace").or(options.has("-i --replace").then_some("{}"));
        let items = match &*self.scope.streams.stdin {
            _ if options.has("-a --arg-file") => vec![Word::unknown()],
            Input::Text(text) if marker.is_none() && text.literal().is_some() => {
                text.head().split_whitespace().map(Word::from).collect()
            }
            _ => vec![self.input_item()],
        };
        let words = match (marker, items.first()) {
            (Some(marker), Some(item)) => self.fill(options.rest, marker, item),
            _ => [options.rest, &items].concat(),
        };
        let skipped = ExitFlow::success(self.state.reached());
        self.inside("xargs", |walker| {
            let list = options.word("-a --arg-file");
            walker.scope.streams.stdin = Rc::new(list.map_or(Input::Inherited, Input::File));
            walker.run_inner(&words);
        });
        if options.has("-r --no-run-if-empty") || marker.is_some() {
            self.state.last = self.state.last.or(skipped);
        }
        true
    }

    pub(super) fn parallel(&mut self, args: &[Word]) -> bool {
        let options = Options::leading(args, PARALLEL_VALUED);
        let mut lists = options.rest.split(|word| word.head().starts_with(":::"));
        let template = lists.next().unwrap_or_default();
        let mut items: Vec<_> = lists.flatten().cloned().collect();
        if items.is_empty() && template.is_empty() {
            return false;
        } else if items.is_empty() || options.rest.iter().any(|word| word.head() == "::::") {
            items = vec![self.input_item()];
        }
        let marker = options.value("-I").unwrap_or("{}");
        let mut line = Word::join(template, " ");
        if !line.text().contains(marker) {
            line.push_str(&format!(" {marker}"));
        }
        for (index, item) in items.iter().enumerate() {
            if self.fuel == 0 {
                break;
            }
            let script = Word::join(&self.fill(std::slice::from_ref(&line), marker, item), "");
            let reached = self.state.reached();
            let passed = self.state.last.zero;
            self.inside("parallel", |walker| {
                walker.scope.streams.stdin = Rc::default();
                walker.new_shell(&script, Dialect::Bash);
            });
            // It fails if any job does.
            if index > 0 {
                self.state.last.zero = self.state.last.zero.and(passed);
            }
            self.state.last.nonzero = reached;
        }
        true
    }

    pub(super) fn find_actions(&mut self, find: usize, mut args: &[Word]) {
        while let Some(start) = args.iter().position(|arg| Words("-exec -execdir -ok -okdir").has(arg.head())) {
            let (before, rest) = args.split_at(start + 1);
            let ends = |at: &usize| {
                rest[*at].head() == ";" || rest[*at].head() == "+" && *at > 0 && rest[at - 1].head() == "{}"
            };
            let (command, after) = rest.split_at((0..rest.len()).find(ends).unwrap_or(rest.len()));
            let moves = before.last().is_some_and(|action| action.head().ends_with("dir"));
            let words = self.fill(command, "{}", &Part::Output(vec![find]).into());
            self.beside("find", |walker| {
                walker.state.cwd.take_if(|_| moves);
                walker.run_inner(&words);
            });
            args = after;
        }
    }

    pub(super) fn fd_action(&mut self, fd: usize, args: &[Word]) {
        let Some(start) = args.iter().position(|arg| Words("-x -X --exec --exec-batch").has(arg.head())) else {
            return;
        };
        let mut command: Vec<_> = args.iter().skip(start + 1).take_while(|arg| arg.head() != ";").cloned().collect();
        if !command.iter().any(|word| word.head().contains("{}")) {
            command.push("{}".into());
        }
        let words = self.fill(&command, "{}", &Part::Output(vec![fd]).into());
        self.beside("fd", |walker| walker.run_inner(&words));
    }

    fn fill(&mut self, template: &[Word], marker: &str, item: &Word) -> Vec<Word> {
        let cost = |word: &Word| word.weight() + word.text().matches(marker).count() * item.weight();
        if !self.spend(template.iter().map(cost).sum()) {
            return Vec::new();
        }
        template.iter().map(|word| word.replace(marker, item)).collect()
    }
}
