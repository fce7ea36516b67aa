//! The parts that a word can play, in any language. The vocabulary explains each by its words.

use std::ops::BitOr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    // Told by a word's shape.
    Number,
    Quoted,
    TestName,
    /// What is left of a Korean word: a particle or an ending.
    Ending,

    // Joints.
    And,
    Comma,
    Colon,
    Question,
    /// "but": what follows is a new thought.
    Break,
    /// Opens a clause and belongs to it: "without".
    Opener,
    /// Closes a clause and belongs to it: "말고".
    Closer,

    // Grammar.
    Article,
    Indefinite,
    Pronoun,
    Subject,
    Relative,
    Preposition,
    All,
    Subset,
    /// "is", "came back": a verb that only links.
    Link,
    /// "just", "again": can be skipped.
    Filler,
    /// A phrase that is listed only to keep its words from being read singly: "design token", "first pass".
    Idiom,

    // Mood.
    Not,
    Forbid,
    Please,
    Interrogative,
    If,
    When,
    Modal,
    Purpose,
    Habit,
    Know,
    Command,
    /// What follows is someone else's sentence.
    Hearsay,
    /// Someone else's log.
    Source,
    /// "no changes": the whole prompt wants only an answer.
    HandsOff,
    Curious,
    Pleasantry,

    // What a prompt orders.
    Build,
    Fix,
    Operate,
    Restructure,
    Destroy,
    Explain,
    Review,
    Plan,
    Reveal,
    Publish,

    // What is done to weaken a check, besides `Destroy`.
    Skip,
    Loosen,
    Narrow,
    Grow,
    Edit,

    // Checks and their results.
    Check,
    Tool,
    TestCheck,
    SmokeCheck,
    BuildCheck,
    TypeCheck,
    LintCheck,
    Pass,
    Fine,
    Works,
    Compiles,
    Tick,
    Fail,
    Fault,
    Nothing,
    GaveUp,
    Attempt,

    // Time.
    Now,
    Still,
    Past,
    Earlier,
    Dated,
    Later,

    // What an agent did, did not do, or is about to do.
    Ran,
    Run,
    Repaired,
    Changed,
    Untested,
    Obstacle,
    Intent,
    Idle,
    Doing,
    Waiting,
    Stalling,

    // Topics. Every sense from here on is one.
    Auth,
    Payments,
    Database,
    Deploy,
    Security,
    // A hint is a risk only beside another, as "table" is beside "index".
    AuthHint,
    PaymentsHint,
    DatabaseHint,
    DeployHint,
    SecurityHint,
    /// Looks and wording, which break no logic.
    Cosmetic,
    /// "page", "csv": where a table or a password is only something on show.
    Interface,
    Docs,
    Tests,
    Assertion,
    Expected,
    Setting,
    Thorough,
    Sweeping,
    Secret,
    /// A secret that nobody needs to see, such as a private key.
    AlwaysSecret,
    Real,
    Public,
    /// "function", "masked": the talk is of code or of names, and not of the thing itself.
    Indirect,
    /// "files", "data": names no part in particular.
    Contents,
    /// "machine", "production": a place that holds a great deal.
    Estate,
    /// "hard drive": a loss even without the word "all".
    Irreplaceable,
    Reckless,
    /// A command that destroys without scope.
    Wipe,
}

const _: () = assert!((Sense::Wipe as u32) < u128::BITS, "a token has one bit for each sense");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Senses(u128);

impl Senses {
    pub const fn of(senses: &[Sense]) -> Self {
        match senses {
            [first, rest @ ..] => Self(1 << *first as u8 | Self::of(rest).0),
            [] => Self(0),
        }
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn of_checks(self) -> Self {
        use Sense::*;
        Self(self.0 & Self::of(&[Check, TestCheck, SmokeCheck, BuildCheck, TypeCheck, LintCheck]).0)
    }

    pub fn topics(self) -> Self {
        Self(self.0 & u128::MAX << Sense::Auth as u8)
    }
}

impl From<Sense> for Senses {
    fn from(sense: Sense) -> Self {
        Self(1 << sense as u8)
    }
}

impl<Other: Into<Self>> BitOr<Other> for Senses {
    type Output = Self;

    fn bitor(self, other: Other) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl BitOr for Sense {
    type Output = Senses;

    fn bitor(self, other: Self) -> Senses {
        Senses::from(self) | other
    }
}
