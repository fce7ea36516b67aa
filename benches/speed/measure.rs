//! What one process takes.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

pub const ROUNDS: usize = 40;

/// Runs `command`, which must succeed, and returns its stderr.
fn run(mut command: Command, input: &str) -> String {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // Input past the limit is not read.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let has_fault = String::from_utf8_lossy(&output.stdout).contains("could not do its job");
    assert!(output.status.success() && !has_fault, "{command:?}: {output:?}");
    String::from_utf8_lossy(&output.stderr).into_owned()
}

pub fn milliseconds(command: Command, input: &str) -> f64 {
    let started = Instant::now();
    run(command, input);
    started.elapsed().as_secs_f64() * 1000.0
}

/// Of the largest process, which can be git. It is NaN without GNU time.
pub fn peak_mebibytes(command: Command, input: &str) -> f64 {
    if !cfg!(target_os = "linux") || !Path::new("/usr/bin/time").exists() {
        return f64::NAN;
    }
    let mut timed = Command::new("/usr/bin/time");
    timed.args(["-f", "%M"]).arg(command.get_program()).args(command.get_args()).env_clear();
    timed.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    timed.current_dir(command.get_current_dir().unwrap());
    run(timed, input).lines().last().unwrap().parse::<f64>().unwrap() / 1024.0
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
