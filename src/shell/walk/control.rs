//! Lists, pipelines, conditions and loops.

use std::mem;
use std::rc::Rc;

use super::parameter::ARGUMENTS;
use super::proof::{ExitFlow, ExitProof};
use super::state::{ShellState, ShellValue};
use super::stream::Sink;
use super::{NODE_COST, ShellFunction, Walker};
use crate::shell::syntax::{AndOr, BashNode, ShellToken, bare};
use crate::shell::{Input, Output, Part, Word};
use crate::words::Words;

/// Past this many commands, a loop's body is read once with an unknown variable.
const MAX_UNROLLED: usize = 4096;
/// Commands that are taken to succeed when following values and folders, though never for the exit status.
const RELIABLE: Words =
    Words("cd pushd popd mkdir mktemp export local declare readonly set echo printf pwd touch rm true :");

impl Walker<'_> {
    pub(super) fn node(&mut self, node: &BashNode) {
        if !self.spend(NODE_COST + 4 * self.state.variables.len()) {
            return;
        }
        match node {
            BashNode::Simple(words) => self.simple(words, &[]),
            BashNode::Test(words) => self.bracket_test(words),
            BashNode::Redirected(inner, redirects) => match &**inner {
                BashNode::Simple(words) => self.simple(words, redirects),
                _ => self.scoped(|walker| {
                    walker.redirect(redirects);
                    walker.node(inner);
                }),
            },
            BashNode::Pipeline(stages) => self.pipeline(stages),
            BashNode::Sequence(nodes) => nodes.iter().for_each(|node| self.node(node)),
            BashNode::Chain(first, rest) => self.chain(first, rest),
            BashNode::Background(inner) => self.background(inner),
            BashNode::Not(inner) => {
                self.tested(inner);
                self.state.last = self.state.last.negated();
            }
            BashNode::Subshell(inner) => {
                self.subshell(|walker| walker.block(inner));
                self.finish_command();
            }
            BashNode::If(arms, otherwise) => self.conditional(arms, otherwise.as_deref()),
            BashNode::While(condition, body) => self.repeat(Some(condition), body),
            BashNode::For(name, items, body) => self.each(name, items.as_deref(), body),
            BashNode::Case(subject, arms) => self.case(subject, arms),
            BashNode::Function(name, body) => {
                self.functions.insert(name.clone(), ShellFunction { body: Rc::clone(body), called: false, active: 0 });
                self.succeed();
            }
            BashNode::Unread(text, cause) => self.unread(text, *cause),
        }
    }

    pub(super) fn block(&mut self, node: &BashNode) {
        self.deeper(|walker| walker.node(node));
    }

    pub(super) fn succeed(&mut self) {
        self.state.last = ExitFlow::success(self.state.reached());
    }

    pub(super) fn finish_command(&mut self) {
        self.pipe_status.clear();
        self.pipe_status.push(self.state.last.zero);
        if self.state.errexit && !self.scope.tested {
            let failed = mem::replace(&mut self.state.last.nonzero, ExitProof::Unreachable);
            self.exit(ExitFlow::failure(failed));
        }
    }

    fn tested(&mut self, node: &BashNode) {
        let outer = mem::replace(&mut self.scope.tested, true);
        self.node(node);
        self.scope.tested = outer;
    }

    /// Goes on as if the last command succeeded, and returns the state in which it did not.
    fn assume_success(&mut self) -> ShellState {
        let failed = self.state.with(ExitFlow::failure(self.state.last.nonzero));
        self.state.last.nonzero = ExitProof::Unreachable;
        failed
    }

    fn pipeline(&mut self, stages: &[BashNode]) {
        let entry = self.state.last;
        let mut statuses = Vec::new();
        let mut stdin = Rc::clone(&self.scope.streams.stdin);
        for (index, stage) in stages.iter().enumerate() {
            let sink = self.new_sink();
            self.state.last = entry;
            self.subshell(|walker| {
                walker.scope.streams.stdin = stdin;
                if index + 1 < stages.len() {
                    walker.scope.streams.stdout = Sink::new(Output::Piped, Some(sink));
                }
                walker.node(stage);
            });
            statuses.push(self.state.last.zero);
            stdin = Rc::new(Input::Pipe(self.drain(sink)));
        }
        if self.state.pipefail {
            let zero = statuses.iter().copied().fold(ExitProof::NOTHING, ExitProof::and);
            self.state.last = ExitFlow { zero, nonzero: entry.reached() };
        }
        self.finish_command();
        self.pipe_status = statuses;
    }

    fn chain(&mut self, first: &BashNode, rest: &[(AndOr, BashNode)]) {
        self.tested(first);
        // The ways on which the links so far were cut short, and whether only reliable commands lead there.
        let mut skipped = self.state.with(ExitFlow::NEVER);
        let mut reliable = is_reliable(first);
        let mut previous = None;
        for (index, (link, node)) in rest.iter().enumerate() {
            if previous.replace(*link).is_some_and(|previous| previous != *link) {
                let never = self.state.with(ExitFlow::NEVER);
                self.rejoin(mem::replace(&mut skipped, never), reliable);
                reliable = false;
            }
            let ExitFlow { zero, nonzero } = self.state.last;
            let (taken, other) = match link {
                AndOr::And => (ExitFlow::success(zero), ExitFlow::failure(nonzero)),
                AndOr::Or => (ExitFlow::failure(nonzero), ExitFlow::success(zero)),
            };
            reliable &= *link == AndOr::And;
            if reliable {
                skipped = self.state.with(other.or(skipped.last));
            } else {
                skipped.join(self.state.with(other));
            }
            self.state.last = taken;
            if index + 1 < rest.len() {
                self.tested(node);
                reliable &= is_reliable(node);
            } else {
                self.node(node);
            }
        }
        self.rejoin(skipped, reliable);
    }

    fn rejoin(&mut self, skipped: ShellState, reliable: bool) {
        if reliable {
            self.state.last = self.state.last.or(skipped.last);
        } else {
            self.state.join(skipped);
        }
    }

    fn background(&mut self, node: &BashNode) {
        let (entry, start) = (self.state.reached(), self.reading.commands.len());
        self.subshell(|walker| {
            walker.scope.detached = true;
            walker.node(node);
        });
        self.process.jobs.push(start..self.reading.commands.len());
        self.state.set("!", ShellValue { if_zero: self.state.last.zero, ..Word::unknown().into() });
        self.state.last = ExitFlow::success(entry);
    }

    fn conditional(&mut self, arms: &[(BashNode, BashNode)], otherwise: Option<&BashNode>) {
        let mut after = self.state.with(ExitFlow::NEVER);
        for (condition, body) in arms {
            self.deeper(|walker| walker.tested(condition));
            let failed = self.assume_success();
            self.block(body);
            after.join(mem::replace(&mut self.state, failed));
        }
        match otherwise {
            Some(body) => self.block(body),
            None => self.succeed(),
        }
        self.state.join(after);
    }

    fn case(&mut self, subject: &ShellToken, arms: &[(Vec<ShellToken>, BashNode)]) {
        let if_zero = self.if_zero(subject);
        self.word(subject);
        self.succeed();
        let entry = self.state.clone();
        let has_default = arms.iter().flat_map(|(patterns, _)| patterns).any(|pattern| bare(pattern) == Some("*"));
        let mut after = if has_default { entry.with(ExitFlow::NEVER) } else { entry.clone() };
        for (patterns, body) in arms {
            self.state = entry.clone();
            self.words(patterns);
            if patterns.iter().all(|pattern| bare(pattern) == Some("0")) {
                self.state.last = ExitFlow::success(entry.reached().and(if_zero));
            }
            self.block(body);
            after.join(self.state.clone());
        }
        self.state = after;
    }

    fn each(&mut self, name: &str, items: Option<&[ShellToken]>, body: &BashNode) {
        let mut items = match items {
            Some(items) => self.words(items),
            None => self.items(ARGUMENTS),
        };
        if items.len() > 1 && self.reading.commands.len() + items.len() > MAX_UNROLLED {
            items = vec![Word::unknown()];
        }
        self.succeed();
        let mut broken = self.state.with(ExitFlow::NEVER);
        let has_rounds = items.len() > 1 || items.iter().any(|item| item.literal().is_none());
        for item in items {
            let is_one = item.parts.iter().all(|part| matches!(part, Part::Text(_) | Part::Glob(_)));
            self.state.set(name, item.into());
            if is_one {
                self.iteration(body, &mut broken);
            } else {
                self.repeat(None, body);
            }
        }
        if has_rounds {
            // The last round's status says nothing of the others, so only a failure that ends the loop counts.
            self.state.last = ExitFlow::either(self.state.reached());
        }
        self.state.join(broken);
    }

    /// A body that runs any number of times. If a round changes what the next one starts from, it is read again.
    fn repeat(&mut self, condition: Option<&BashNode>, body: &BashNode) {
        let (commands, unread) = (self.reading.commands.len(), self.reading.unread.len());
        for is_final in [false, true] {
            let entry = self.state.clone();
            let mut after = match condition {
                Some(condition) => {
                    self.deeper(|walker| walker.tested(condition));
                    let ended = self.assume_success();
                    ended.with(ExitFlow::success(ended.reached()))
                }
                None => entry.with(ExitFlow::success(entry.reached())),
            };
            self.iteration(body, &mut after);
            if is_final || commands > MAX_UNROLLED || !self.state.contradicts(&entry) {
                // The loop only ends through its condition, so what that proves still holds.
                let proven = after.reached();
                self.state.last =
                    ExitFlow { zero: self.state.last.zero.and(proven), nonzero: self.state.last.nonzero.and(proven) };
                self.state.join(after);
                return;
            }
            self.state.join(entry.clone());
            self.state.last = entry.last;
            self.reading.commands.truncate(commands);
            self.reading.unread.truncate(unread);
            for sink in self.scope.streams.sinks() {
                let sources = &mut self.sinks[sink];
                sources.truncate(sources.partition_point(|&index| index < commands));
            }
        }
    }

    fn iteration(&mut self, body: &BashNode, broken: &mut ShellState) {
        self.process.loops.push([None, None]);
        self.block(body);
        let [breaks, continues] = self.process.loops.pop().unwrap_or_default();
        breaks.into_iter().for_each(|state| broken.join(state));
        continues.into_iter().for_each(|state| self.state.join(state));
    }
}

fn is_reliable(node: &BashNode) -> bool {
    match node {
        BashNode::Simple(words) => {
            let mut rest = words.iter().skip_while(|word| super::simple::is_assignment(word));
            rest.next().is_none_or(|program| bare(program).is_some_and(|program| RELIABLE.has(program)))
        }
        BashNode::Redirected(inner, _) => is_reliable(inner),
        _ => false,
    }
}
