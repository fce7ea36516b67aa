//! Any text reads as a prompt, and its briefing stays short.
#![no_main]

use fable_ish_fuzz::language::prompt;

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(prompt::classify(text).briefing().len() < 2000);
});
