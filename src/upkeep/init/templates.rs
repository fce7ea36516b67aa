//! The files that `loop init` writes, filled in for one project.

use toml::Value;

use crate::config::{PROJECT_FILE, SeatRole, Settings};
use crate::text;
use crate::tools::Routines;

/// Paths from the top of the project, with their content.
pub fn files(settings: &Settings, checks: &[String], routines: &Routines) -> Vec<(String, String)> {
    let pages = [
        (PROJECT_FILE, settings_file(settings, checks)),
        ("loop/contract.md", include_str!("contract.md").to_owned()),
        ("loop/rulebook.md", rulebook(settings, checks)),
    ];
    let skills: [(&str, &str, &[String]); 4] = [
        ("fix-lint", include_str!("skills/fix-lint.md"), &routines.linters),
        ("fix-flaky-test", include_str!("skills/fix-flaky-test.md"), &routines.test_runners),
        ("bump-dependency", include_str!("skills/bump-dependency.md"), &routines.updaters),
        ("triage-issues", include_str!("skills/triage-issues.md"), &[]),
    ];
    let skill = |(name, template, lines): (&str, &str, &[String])| {
        (format!("loop/skills/{name}/SKILL.md"), template.replace("{commands}", &commands(lines)))
    };
    pages.map(|(path, content)| (path.to_owned(), content)).into_iter().chain(skills.map(skill)).collect()
}

/// The lines under `[loop]` that ready a fresh copy.
pub fn preparation(settings: &Settings) -> String {
    match (&settings.upkeep.setup, settings.upkeep.copy.as_slice()) {
        (Some(line), _) => format!("# Readies each fresh copy for the checks.\nsetup = {}", Value::from(line.as_str())),
        (None, []) => "# If the checks need something installed in a fresh copy:\n# setup = \"npm ci\"".to_owned(),
        (None, folders) => format!("# Ignored folders that the checks need.\ncopy = {}", Value::from(folders.to_vec())),
    }
}

fn settings_file(settings: &Settings, checks: &[String]) -> String {
    let (checks, billing) = (Value::from(checks.to_vec()), settings.seats.billing);
    format!(include_str!("settings.toml.in"), checks = checks, billing = billing, preparation = preparation(settings))
}

fn rulebook(settings: &Settings, checks: &[String]) -> String {
    let [triage, conductor, worker, verifier] = SeatRole::ALL.map(|role| {
        let seat = settings.seats.seat(role);
        seat.effort.map_or_else(|| seat.model.clone(), |effort| format!("{}, {effort} effort", seat.model))
    });
    let checks = checks.iter().map(|line| text::code(line)).collect::<Vec<_>>().join(", ");
    format!(
        include_str!("rulebook.md"),
        checks = checks,
        triage = triage,
        conductor = conductor,
        worker = worker,
        verifier = verifier,
    )
}

fn commands(lines: &[String]) -> String {
    let lead =
        "Besides the project's checks, formatters and tests, a worker may run what is listed here, with any arguments.";
    lines.iter().fold(lead.to_owned(), |list, line| format!("{list}\n- `{line}`"))
}
