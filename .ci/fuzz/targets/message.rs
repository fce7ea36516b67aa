//! Any text reads as a final message, and what is quoted from it stays short.
#![no_main]

use fable_ish_fuzz::language::message;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let message = message::read(text);
    let claims = message.claims.iter().chain(&message.tallies).map(|claim| &claim.quote);
    assert!(claims.chain(&message.promise).all(|quote| quote.chars().count() < 200));
    assert!(message.says_unverified || !message.admits_unverified);
});
