//! One reader for each form of summary. Every reader sees every line, since one output may hold several runners.

mod go;
mod javascript;
mod jvm;
mod python;
mod rust;
mod xunit;

use super::tally::Tally;

type Reader = fn(&[&str], &mut Tally);

const READERS: &[Reader] = &[
    go::test,
    javascript::bun,
    javascript::jest,
    javascript::mocha,
    javascript::node,
    javascript::playwright,
    jvm::gradle,
    jvm::maven,
    python::pytest,
    python::unittest,
    rust::libtest,
    rust::nextest,
    xunit::ctest,
    xunit::dotnet,
    xunit::one_line,
    xunit::phpunit,
    xunit::rspec_paths,
];

pub fn read(lines: &[&str]) -> Tally {
    let read_with = |reader: &Reader| {
        let mut tally = Tally::default();
        reader(lines, &mut tally);
        tally
    };
    READERS.iter().map(read_with).fold(Tally::default(), Tally::merge)
}
