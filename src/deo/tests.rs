//! The rules of a run, below the binary.
