//! macOS's `sandbox-exec`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::slice;

use super::plan::Plan;

const PROGRAM: &str = "/usr/bin/sandbox-exec";

const BASE: &str = r#"(version 1) (allow default) (deny file-write*)
(allow file-write* (literal "/dev/null" "/dev/zero" "/dev/dtracehelper" "/dev/ptmx") (regex #"^/dev/(fd/|ttys)"))
(deny mach-lookup (global-name "com.apple.SecurityServer"))"#;

pub fn works() -> bool {
    Path::new(PROGRAM).exists() && super::succeeds(Command::new(PROGRAM).args(["-p", BASE, "/usr/bin/true"]))
}

/// The last rule that matches wins. Paths go in as parameters, so that none has to be quoted.
pub fn around(inner: &Command, plan: &Plan) -> Command {
    let rules: [(&str, &[PathBuf]); 6] = [
        ("allow file-write*", &plan.temp),
        ("deny file-write*", &plan.protected),
        ("allow file-write*", &plan.caches),
        ("allow file-write*", slice::from_ref(&plan.copy)),
        ("deny file-write*", &[plan.dot_git()]),
        ("deny file-read* file-write*", &plan.hidden),
    ];
    let mut command = Command::new(PROGRAM);
    let mut profile = BASE.to_owned();
    for (number, (rule, path)) in
        rules.iter().flat_map(|(rule, paths)| paths.iter().map(move |path| (rule, path))).enumerate()
    {
        profile += &format!("\n({rule} (subpath (param \"P{number}\")))");
        let mut parameter = OsString::from(format!("P{number}="));
        parameter.push(path);
        command.arg("-D").arg(parameter);
    }
    command.args(["-p", &profile]).args(super::words_of(inner));
    command
}
