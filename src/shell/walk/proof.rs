//! What an exit status proves: the commands that must have passed for it to be zero, or not zero.

/// Later commands are never proven, which keeps every step constant in time.
const TRACKED: usize = 512;

/// The commands that passed on every way to some point in the line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ExitProof {
    Passed([u128; TRACKED / 128]),
    #[default]
    Unreachable,
}

impl ExitProof {
    pub const NOTHING: Self = Self::Passed([0; TRACKED / 128]);

    pub fn with(mut self, command: usize) -> Self {
        if let Self::Passed(bits) = &mut self
            && let Some(chunk) = bits.get_mut(command / 128)
        {
            *chunk |= 1 << (command % 128);
        }
        self
    }

    pub fn proves(self, command: usize) -> bool {
        matches!(self, Self::Passed(bits) if bits.get(command / 128).is_some_and(|chunk| chunk >> (command % 128) & 1 == 1))
    }

    /// Both hold.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Passed(a), Self::Passed(b)) => Self::Passed(std::array::from_fn(|index| a[index] | b[index])),
            _ => Self::Unreachable,
        }
    }

    /// One of them holds.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Passed(a), Self::Passed(b)) => Self::Passed(std::array::from_fn(|index| a[index] & b[index])),
            (Self::Unreachable, only) | (only, Self::Unreachable) => only,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ExitFlow {
    pub zero: ExitProof,
    pub nonzero: ExitProof,
}

impl ExitFlow {
    pub const NEVER: Self = Self { zero: ExitProof::Unreachable, nonzero: ExitProof::Unreachable };

    pub fn success(proof: ExitProof) -> Self {
        Self { zero: proof, ..Self::NEVER }
    }

    pub fn failure(proof: ExitProof) -> Self {
        Self { nonzero: proof, ..Self::NEVER }
    }

    pub fn either(proof: ExitProof) -> Self {
        Self { zero: proof, nonzero: proof }
    }

    /// What holds whatever the status is.
    pub fn reached(self) -> ExitProof {
        self.zero.or(self.nonzero)
    }

    pub fn negated(self) -> Self {
        Self { zero: self.nonzero, nonzero: self.zero }
    }

    pub fn or(self, other: Self) -> Self {
        Self { zero: self.zero.or(other.zero), nonzero: self.nonzero.or(other.nonzero) }
    }
}
