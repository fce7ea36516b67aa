//! Whole chats, fired at the real binary's hooks. Edits really happen; what a runner prints is given as text.
#![cfg(unix)]

#[path = "../support/mod.rs"]
pub mod support;

/// One test for each `name: chat;`.
macro_rules! chats {
    ($($name:ident: $chat:expr;)*) => {
        $(#[test]
        fn $name() {
            $chat;
        })*
    };
}

mod background;
mod changes;
mod chat;
mod claims;
mod commands;
mod coverage;
mod ecosystems;
mod failures;
mod faults;
mod grades;
mod hollow;
mod indirect;
mod places;
mod projects;
mod proving;
mod runs;
mod secrets;
mod shell;
mod silence;
mod trials;
mod turns;
mod weakening;
