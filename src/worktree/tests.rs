//! Copies, freezes and merges, with real git.
