//! The files that `loop init` writes, filled in for one project.

use std::path::Path;

use toml::Value;

use crate::config::{PROJECT_FILE, SeatRole, Settings};
use crate::text;

/// Commands for a skill, each with the file that shows that the project has its tool.
type SkillCommands = &'static [(&'static str, &'static str)];

const LINTERS: SkillCommands = &[
    ("Cargo.toml", "cargo clippy"),
    ("Cargo.toml", "cargo fmt"),
    ("pyproject.toml", "ruff check"),
    ("ruff.toml", "ruff check"),
    ("package.json", "npm run lint"),
    ("go.mod", "go vet"),
    ("go.mod", "gofmt"),
    ("Gemfile", "bundle exec rubocop"),
];
const TEST_RUNNERS: SkillCommands = &[
    ("Cargo.toml", "cargo test"),
    ("pyproject.toml", "pytest"),
    ("pytest.ini", "pytest"),
    ("package.json", "npm test"),
    ("go.mod", "go test"),
    ("Gemfile", "bundle exec rspec"),
];
const PACKAGE_MANAGERS: SkillCommands = &[
    ("Cargo.toml", "cargo update"),
    ("uv.lock", "uv lock"),
    ("poetry.lock", "poetry update"),
    ("package-lock.json", "npm install"),
    ("pnpm-lock.yaml", "pnpm update"),
    ("yarn.lock", "yarn add"),
    ("go.mod", "go get"),
    ("go.mod", "go mod tidy"),
    ("Gemfile", "bundle update"),
    ("composer.json", "composer update"),
];

const SKILLS: [(&str, &str, SkillCommands); 4] = [
    ("fix-lint", include_str!("skills/fix-lint.md"), LINTERS),
    ("fix-flaky-test", include_str!("skills/fix-flaky-test.md"), TEST_RUNNERS),
    ("bump-dependency", include_str!("skills/bump-dependency.md"), PACKAGE_MANAGERS),
    ("triage-issues", include_str!("skills/triage-issues.md"), &[]),
];

/// Paths from the top of the project at `top`, with their content.
pub fn files(settings: &Settings, checks: &[String], top: &Path) -> Vec<(String, String)> {
    let pages = [
        (PROJECT_FILE, settings_file(settings, checks)),
        ("loop/contract.md", include_str!("contract.md").to_owned()),
        ("loop/rulebook.md", rulebook(settings, checks)),
    ];
    let skill = |(name, template, tools): (&str, &str, SkillCommands)| {
        (format!("loop/skills/{name}/SKILL.md"), template.replace("{commands}", &commands(tools, top)))
    };
    pages.map(|(path, content)| (path.to_owned(), content)).into_iter().chain(SKILLS.map(skill)).collect()
}

fn settings_file(settings: &Settings, checks: &[String]) -> String {
    let preparation = match (&settings.upkeep.setup, settings.upkeep.copy.as_slice()) {
        (Some(line), _) => format!("# Readies each fresh copy for the checks.\nsetup = {}", Value::from(line.as_str())),
        (None, []) => "# If the checks need something installed in a fresh copy:\n# setup = \"npm ci\"".to_owned(),
        (None, folders) => format!("# Ignored folders that the checks need.\ncopy = {}", Value::from(folders.to_vec())),
    };
    let (checks, billing) = (Value::from(checks.to_vec()), settings.seats.billing);
    format!(include_str!("settings.toml.in"), checks = checks, billing = billing, preparation = preparation)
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

fn commands(tools: SkillCommands, top: &Path) -> String {
    let mut lines: Vec<String> =
        tools.iter().filter(|(sign, _)| top.join(sign).exists()).map(|(_, command)| format!("- `{command}`")).collect();
    lines.dedup();
    lines.insert(0, "Besides the project's checks, the worker may run what is listed here, with any arguments.".into());
    lines.join("\n")
}
