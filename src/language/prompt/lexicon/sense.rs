//! The meanings that the classifier tells apart, in any language.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    // Verbs that ask for a change.
    Build,
    Fix,
    Operate,
    Restructure,
    Destroy,
    // Verbs that ask for an answer.
    Explain,
    Review,
    Plan,
    // Verbs that move information.
    Reveal,
    Publish,

    /// "what", "why".
    Interrogative,
    /// "is", "does": a question when it comes first.
    Auxiliary,
    /// "please", "can you": what follows is a request.
    Please,
    /// "just", "ok", "btw": can be skipped.
    Filler,
    Negation,
    /// "no changes", "just curious": the whole prompt wants only an answer.
    HandsOff,
    /// "thoughts", "wondering": makes an inquiry of a statement.
    Curious,
    Pleasantry,
    /// "if", "when".
    Condition,
    /// "and", or a comma: what follows may carry on the same thought.
    And,
    /// "then", "but": what follows is a new thought.
    Then,
    /// Opens a clause and belongs to it: "without".
    Opener,
    /// Closes a clause and belongs to it: "말고".
    Closer,
    /// "instead of": makes a change of "read the port instead of fixing it in the code".
    Instead,
    Determiner,
    Preposition,
    Subject,
    /// "it", "that": points back at an earlier clause.
    Pronoun,

    // Topics that are a risk on their own.
    Auth,
    Payments,
    Database,
    Deploy,
    Security,
    // Topics that are a risk only in pairs, such as "table" with "index".
    AuthHint,
    PaymentsHint,
    DatabaseHint,
    DeployHint,
    SecurityHint,
    /// A phrase that only looks like something else: "design token".
    Harmless,
    /// Looks and wording, which break no logic.
    Cosmetic,
    /// "page", "csv": where a table or a password is only something on show.
    Interface,
    Docs,
    Tests,
    /// "crashes", "broken".
    Trouble,
    Thorough,
    /// "across the codebase".
    Sweeping,

    Secret,
    /// A secret that nobody needs to see, such as a private key.
    AlwaysSecret,
    /// "actual", "unmasked", "production".
    Real,
    Public,
    /// "function", "button", "masked": the talk is of code or of names, and not of the thing itself.
    Indirect,
    /// "translate", "says": what follows is someone else's sentence.
    Mention,
    All,
    /// "files", "data": names no part in particular.
    Contents,
    /// "machine", "production": a place that holds a great deal.
    Estate,
    /// "hard drive", "home directory": a loss even without the word "all".
    Irreplaceable,
    /// "no backups", "don't ask".
    Reckless,
    /// A command that destroys without scope, such as `rm -rf /`.
    Wipe,
}

const _: () = assert!((Sense::Wipe as u32) < u64::BITS, "a word has one bit for each sense");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Senses(u64);

impl Senses {
    pub fn of(senses: &[Sense]) -> Self {
        Self(senses.iter().fold(0, |bits, &sense| bits | 1 << sense as u8))
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
