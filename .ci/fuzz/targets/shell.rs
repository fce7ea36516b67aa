//! Any text reads as bash and as PowerShell, and every index in the reading names a command. Nothing is run.
#![no_main]

use fable_ish_fuzz::shell::{self, Command, Context, Dialect, Input, Part};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let context = Context::blind("/repo", Some("/home/me".into()));
    for dialect in [Dialect::Bash, Dialect::PowerShell] {
        let commands = shell::read(source, dialect, &context).commands;
        assert!(commands.iter().flat_map(sources).all(|&index| index < commands.len()));
    }
});

/// The commands whose output `command` takes.
fn sources(command: &Command) -> impl Iterator<Item = &usize> {
    let piped = match &command.stdin {
        Input::Pipe(sources) => sources.as_slice(),
        _ => &[],
    };
    let substituted = command.args.iter().flat_map(|arg| &arg.parts).flat_map(|part| match part {
        Part::Output(sources) | Part::Stream(sources) => sources.as_slice(),
        _ => &[],
    });
    piped.iter().chain(substituted)
}
