//! Has rable parse an outline, and turns its tree into ours: lists flattened, words put back.

use std::sync::Arc;
use std::thread;

use rable::{ListOperator, NodeKind};

use super::scan::Outline;
use super::{Link, Node, Piece, Redirect, Token, bare};
use crate::shell::{Cause, MAX_DEPTH};

/// rable nests a list one level for each item, and recurses over it. Longer lists get a stack of their own.
const INLINE_RECURSION: usize = 256;
const STACK_PER_LEVEL: usize = 1024;
const BASE_STACK: usize = 16 << 20;

pub fn statement(outline: Outline) -> Result<Vec<Node>, Cause> {
    // Most lines are one program and its arguments, and have no grammar to parse.
    if matches!(outline.text.as_str(), "" | "w0 ") {
        return Ok(outline.runs.into_iter().map(simple).collect());
    }
    let recursion = outline.recursion;
    let parse = move || {
        let nodes = rable::parse(&outline.text, false).map_err(|_| Cause::Syntax)?;
        let mut lowering = Lowering { runs: outline.runs, depth: 0 };
        lowering.nodes(&nodes)
    };
    if recursion < INLINE_RECURSION {
        return parse();
    }
    let thread = thread::Builder::new().stack_size(BASE_STACK + recursion * STACK_PER_LEVEL).spawn(parse);
    thread.ok().and_then(|thread| thread.join().ok()).unwrap_or(Err(Cause::TooCostly))
}

struct Lowering {
    runs: Vec<Vec<Token>>,
    depth: usize,
}

impl Lowering {
    fn nodes(&mut self, nodes: &[rable::Node]) -> Result<Vec<Node>, Cause> {
        nodes.iter().map(|node| self.node(node)).collect()
    }

    fn boxed(&mut self, node: &rable::Node) -> Result<Box<Node>, Cause> {
        self.node(node).map(Box::new)
    }

    fn node(&mut self, node: &rable::Node) -> Result<Node, Cause> {
        // A level of nesting is at most a list, a negation, a pipeline and a compound command.
        if self.depth > 4 * MAX_DEPTH {
            return Err(Cause::TooDeep);
        }
        self.depth += 1;
        let (lowered, redirects) = self.kind(node)?;
        self.depth -= 1;
        let redirects: Vec<_> = redirects.iter().filter_map(|redirect| self.redirect(redirect)).collect();
        Ok(if redirects.is_empty() { lowered } else { Node::Redirected(Box::new(lowered), redirects) })
    }

    fn kind<'n>(&mut self, node: &'n rable::Node) -> Result<(Node, &'n [rable::Node]), Cause> {
        Ok(match &node.kind {
            NodeKind::Command { words, redirects, .. } => (simple(self.tokens(words)), redirects),
            NodeKind::Pipeline { commands, .. } => (Node::Pipeline(self.nodes(commands)?), &[]),
            NodeKind::List { .. } => (self.list(node)?, &[]),
            NodeKind::Negation { pipeline } => (Node::Not(self.boxed(pipeline)?), &[]),
            NodeKind::Subshell { body, redirects } => (Node::Subshell(self.boxed(body)?), redirects),
            NodeKind::BraceGroup { body, redirects } => (Node::Sequence(vec![self.node(body)?]), redirects),
            NodeKind::If { redirects, .. } => (self.conditional(node)?, redirects),
            NodeKind::While { condition, body, redirects } => {
                (Node::While { condition: self.boxed(condition)?, body: self.boxed(body)? }, redirects)
            }
            NodeKind::Until { condition, body, redirects } => {
                let condition = Box::new(Node::Not(self.boxed(condition)?));
                (Node::While { condition, body: self.boxed(body)? }, redirects)
            }
            NodeKind::For { var, words, body, redirects } | NodeKind::Select { var, words, body, redirects } => {
                // For a loop with no `in`, rable makes up a word that is none of ours.
                let is_ours = |word: &rable::Node| run_number(spelling(word)).is_some();
                let items = words.as_ref().filter(|words| words.iter().all(is_ours)).map(|words| self.tokens(words));
                (Node::For { name: self.name(var)?, items, body: self.boxed(body)? }, redirects)
            }
            NodeKind::Case { word, patterns, redirects } => (self.case(word, patterns)?, redirects),
            NodeKind::Function { name, body } => {
                (Node::Function { name: self.name(name)?, body: Arc::new(self.node(body)?) }, &[])
            }
            NodeKind::Empty => (Node::Sequence(Vec::new()), &[]),
            _ => return Err(Cause::Syntax),
        })
    }

    fn list(&mut self, list: &rable::Node) -> Result<Node, Cause> {
        let mut statements = Vec::new();
        let mut chain = Vec::new();
        let mut link = Link::And;
        for (node, operator) in flatten(list) {
            chain.push((link, self.node(node)?));
            match operator {
                Some(ListOperator::And) => link = Link::And,
                Some(ListOperator::Or) => link = Link::Or,
                _ => {
                    let (_, first) = chain.remove(0);
                    let rest = std::mem::take(&mut chain);
                    let node = if rest.is_empty() { first } else { Node::Chain(Box::new(first), rest) };
                    let detached = operator == Some(ListOperator::Background);
                    statements.push(if detached { Node::Background(Box::new(node)) } else { node });
                }
            }
        }
        Ok(Node::Sequence(statements))
    }

    fn conditional(&mut self, node: &rable::Node) -> Result<Node, Cause> {
        let mut arms = Vec::new();
        let mut next = Some(node);
        while let Some(NodeKind::If { condition, then_body, else_body, redirects }) = next.map(|node| &node.kind)
            && (arms.is_empty() || redirects.is_empty())
        {
            arms.push((self.node(condition)?, self.node(then_body)?));
            next = else_body.as_deref();
        }
        Ok(Node::If { arms, otherwise: next.map(|node| self.boxed(node)).transpose()? })
    }

    fn case(&mut self, subject: &rable::Node, patterns: &[rable::CasePattern]) -> Result<Node, Cause> {
        let mut arms = Vec::new();
        for arm in patterns {
            arms.push((self.tokens(&arm.patterns), Node::Sequence(self.nodes(arm.body.as_slice())?)));
        }
        Ok(Node::Case { subject: self.token(subject), arms })
    }

    fn redirect(&mut self, node: &rable::Node) -> Option<Redirect> {
        let NodeKind::Redirect { op, target, fd, .. } = &node.kind else { return None };
        Some(Redirect { descriptor: u32::try_from(*fd).ok(), operator: op.clone(), target: self.token(target) })
    }

    fn tokens(&mut self, nodes: &[rable::Node]) -> Vec<Token> {
        let runs = nodes.iter().map(|node| self.take(spelling(node)));
        runs.reduce(|mut tokens, run| {
            tokens.extend(run);
            tokens
        })
        .unwrap_or_default()
    }

    fn token(&mut self, node: &rable::Node) -> Token {
        self.take(spelling(node)).pop().unwrap_or_default()
    }

    /// rable cannot see that `echo a() b` has two words where a function has its name.
    fn name(&mut self, numbered: &str) -> Result<String, Cause> {
        let [token] = <[Token; 1]>::try_from(self.take(numbered)).map_err(|_| Cause::Syntax)?;
        Ok(bare(&token).unwrap_or_default().to_owned())
    }

    fn take(&mut self, numbered: &str) -> Vec<Token> {
        run_number(numbered).and_then(|index| self.runs.get_mut(index)).map(std::mem::take).unwrap_or_default()
    }
}

fn spelling(word: &rable::Node) -> &str {
    if let NodeKind::Word { value, .. } = &word.kind { value } else { "" }
}

fn run_number(numbered: &str) -> Option<usize> {
    numbered.strip_prefix('w')?.parse().ok()
}

fn simple(mut words: Vec<Token>) -> Node {
    match words.first_mut().map(Vec::as_mut_slice) {
        Some([Piece::Test(operands)]) => Node::Test(std::mem::take(operands)),
        _ => Node::Simple(words),
    }
}

/// The commands of a nested list in order, each with the operator that follows it.
fn flatten(list: &rable::Node) -> Vec<(&rable::Node, Option<ListOperator>)> {
    let mut flat = Vec::new();
    let mut pending = vec![(list, None)];
    while let Some((node, after)) = pending.pop() {
        let NodeKind::List { items } = &node.kind else {
            flat.push((node, after));
            continue;
        };
        pending.extend(items.iter().rev().map(|item| (&item.command, item.operator.or(after))));
    }
    flat
}
