//! Reads each sentence in the light of the heading, the lead-in or the table's head above it.

use super::{SaidBefore, Statement, Voice, checks, english, korean};
use crate::language::sentence::{self, Role, Sentence};
use crate::language::token::Token;
use crate::language::vocabulary::{Terms, mentions};

/// Words that point at what comes next, as a colon does.
const POINTERS: Terms = "the following, as follows, 다음과 같, 다음 순서, 아래";
/// Words by which a heading or a lead-in says that a report follows.
const REPORT_TITLES: Terms = "result, status, state, outcome, summary, verif, valid, check, test, after, pass, 결과, \
    상태, 요약, 검증, 확인, 검사, 테스트, 완료, 현황, 수정 후, 변경 후";
/// Heads of columns that hold something other than how things stand.
const ASIDES: Terms = "expect, before, mean, when, gate, condition, criteri, require, looks like, pros, goal, 예상, \
    기대, 의미, 조건, 기준, 이전, 수정 전, 변경 전, 장점, 목표";

pub fn sentences(text: &str) -> Vec<Sentence> {
    let (mut sentences, mut asides) = (Vec::new(), Vec::new());
    for line in sentence::lines(text) {
        let cells = line.text.split(" | ");
        let (text, role) = match line.role {
            Role::TableHead => {
                asides = cells.map(|head| mentions(&head.to_lowercase(), ASIDES)).collect();
                (line.text, line.role)
            }
            Role::Row => {
                let kept = cells.zip(&asides).filter_map(|(cell, is_aside)| (!is_aside).then_some(cell));
                (Vec::from_iter(kept).join(" | "), line.role)
            }
            // A box that is not ticked tells of nothing done.
            Role::Item if line.text.starts_with("[ ]") => (line.text, Role::Quotation),
            role => (line.text.replacen("[x]", "✅", 1), role),
        };
        sentences.extend(sentence::split(&text, role));
    }
    sentences
}

pub fn introduces(sentence: &Sentence) -> bool {
    sentence.plain.ends_with(':') || mentions(&sentence.plain, POINTERS)
}

/// What the heading and the sentence above a list, a table or a block say of it.
#[derive(Default)]
struct Frame {
    section_disowned: bool,
    lead_disowned: bool,
    /// A block below is the output of the writer's own run.
    own_run: bool,
    /// The items below may be the steps of a process, the options of a choice or the cases of a rule.
    describes: bool,
}

impl Frame {
    fn take_in(&mut self, sentence: &Sentence, reading: &Statement) {
        let (own_run, describes) = (reading.ran.is_some(), !mentions(&sentence.plain, REPORT_TITLES));
        *self = match sentence.role {
            Role::Heading => Self { section_disowned: reading.disowns, lead_disowned: false, own_run, describes },
            Role::Prose => Self { lead_disowned: reading.disowns && introduces(sentence), own_run, describes, ..*self },
            Role::TableHead => Self { describes, ..*self },
            _ => return,
        };
    }
}

pub(super) fn read(sentences: &[Sentence]) -> Vec<Statement> {
    let (mut frame, mut context) = (Frame::default(), SaidBefore::default());
    let read_next = |sentence: &Sentence| {
        let is_framed_out = frame.section_disowned || frame.lead_disowned;
        context.disowned = match sentence.role {
            Role::Heading | Role::Prose => false,
            Role::TableHead => true,
            Role::Item | Role::Row => is_framed_out && !sentence.text.starts_with('✅'),
            Role::Code if frame.own_run => is_framed_out,
            Role::Code | Role::Quotation => return Statement::default(),
        };
        context.role = sentence.role;
        let tokens = checks::tokens(&sentence.plain);
        let read = if tokens.iter().any(Token::is_korean) { korean::read } else { english::read };
        let mut reading = read(&tokens, &context);
        match sentence.role {
            Role::Item | Role::Row if frame.describes && reading.voice == Voice::Announces => {
                reading.voice = Voice::Describes;
            }
            // The output of a run can show a result, but only the writer can own up to it.
            Role::Code => (reading.concession, reading.unverified) = (None, false),
            _ => frame.take_in(sentence, &reading),
        }
        if sentence.role != Role::Code || reading.ran.is_some() {
            context.ran.clone_from(&reading.ran);
        }
        context.cited = reading.cites;
        reading
    };
    sentences.iter().map(read_next).collect()
}
