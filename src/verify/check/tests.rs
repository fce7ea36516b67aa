//! Labelled command lines, and checks in small projects on disk. No command is ever run.

use std::fs;

use tempfile::TempDir;

use super::*;

struct Fixture {
    root: TempDir,
    named: Vec<String>,
}

impl Fixture {
    fn new(files: &[(&str, &str)]) -> Self {
        let root = TempDir::new().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self { root, named: Vec::new() }
    }

    fn project(&self) -> Project<'_> {
        Project::new(self.root.path(), &self.named)
    }

    fn line(&self, line: &str) -> Line {
        let project = self.project();
        project.examine(&project.tree.read_line(line, ""))
    }

    fn evidence(&self, line: &str) -> &'static str {
        let mut checks = self.line(line).checks;
        checks.retain(|sighting| sighting.check.kinds != [Kind::Smoke]);
        match checks.iter().any(|sighting| sighting.proves) {
            true => "proof",
            false if checks.is_empty() => "none",
            false => "masked",
        }
    }
}

fn assert_labels(cases: &str) {
    let fixture =
        Fixture::new(&[("package.json", r#"{"name": "app"}"#), ("src/index.ts", ""), ("tests/index.test.ts", "")]);
    let wrong: Vec<String> = cases
        .lines()
        .filter(|line| {
            let case: serde_json::Value = serde_json::from_str(line).unwrap();
            fixture.evidence(case["command"].as_str().unwrap()) != case["expect"]
        })
        .map(str::to_owned)
        .collect();
    assert!(wrong.is_empty(), "{} of {} are wrong:\n{}", wrong.len(), cases.lines().count(), wrong.join("\n"));
}

#[test]
fn labelled_commands() {
    assert_labels(include_str!("../../../tests/cases/commands.jsonl"));
}
