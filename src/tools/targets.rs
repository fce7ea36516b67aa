//! What a run is pointed at: its package, and the files, folders and names among its operands.

use super::arguments::{Arguments, Does};
use super::recognise::ProgramCall;
use super::run::ToolRun;
use super::tree::{self, ProjectTree};
use super::{Kind, settings, smoke};
use crate::syntax::role::{self, Language};
use crate::words::{file_name, stem};

/// Puts `run` in the package around `folder`, and works out whether its tool goes on into nested packages.
pub fn settle(tree: &ProjectTree, run: &mut ToolRun, folder: &str) {
    let package = tree.package(folder, run.language).or_else(|| tree.package(folder, Language::Any)).unwrap_or("");
    let says = |file, text| tree.mentions(package, file, text);
    run.members = match run.language {
        language if !tree.is_package(package, language) => true,
        Language::Rust => !says("Cargo.toml", "[package]"),
        Language::JavaScript => {
            run.kind == Kind::Lint || says("package.json", "\"workspaces\"") || says("pnpm-workspace.yaml", "packages")
        }
        Language::Python => {
            run.kind != Kind::Test || !settings::texts(tree, package, &run.tool).any(|it| it.contains("testpaths"))
        }
        Language::Go | Language::Ruby | Language::Php | Language::Dart | Language::Swift => false,
        _ => true,
    };
    run.package = Some(package.to_owned());
}

/// Sorts the operands into targets and filters.
pub fn sort_operands(call: &ProgramCall, run: &mut ToolRun, arguments: &Arguments) {
    let operands = arguments.operands.iter().map(|operand| (operand.text, operand.doubtful));
    let mut strays = false;
    for (text, doubtful) in operands.chain(arguments.values(Does::Target).map(|text| (text, false))) {
        let (path, case) = text.split_at(text.find(':').filter(|at| *at > 1).unwrap_or(text.len()));
        match call.resolve(path) {
            _ if path.contains('$') => run.limits.push(text.to_owned()),
            Some(target) if run.language == Language::Go && !doubtful => {
                run.targets.push(go_target(by_import_path(call, path).unwrap_or(target)));
            }
            Some(target) if call.tree.exists(&target) || tree::is_pattern(path) || path.ends_with("...") => {
                run.targets.push(if run.language == Language::Go { go_target(target) } else { target });
            }
            _ if doubtful && !path.contains('/') => {}
            Some(target) => match smoke::python_module(call, path).filter(|_| run.language == Language::Python) {
                Some(module) => {
                    run.limits
                        .extend((stem(&module) != path.rsplit('.').next().unwrap_or(path)).then(|| path.to_owned()));
                    run.targets.push(module);
                }
                None if path.contains('/') || run.kind != Kind::Test => run.targets.push(target),
                None => run.filters.push(path.to_owned()),
            },
            None => strays = true,
        }
        run.limits.extend((!case.is_empty()).then(|| case.to_owned()));
    }
    if run.targets.is_empty() && strays {
        run.package = None;
    } else {
        tidy_targets(call, run);
    }
}

/// The folder that a Go import path of this module stands for.
fn by_import_path(call: &ProgramCall, path: &str) -> Option<String> {
    let package = call.tree.package(call.folder.as_deref().filter(|_| !path.starts_with('.'))?, Language::Go)?;
    let manifest = call.tree.text(&tree::join(package, "go.mod"))?;
    let module = manifest.lines().find_map(|line| line.strip_prefix("module "))?;
    Some(tree::join(package, path.strip_prefix(module.trim())?.trim_start_matches('/')))
}

/// `./pkg/...` is a folder with all below it, and `./pkg` only the files in it.
fn go_target(path: String) -> String {
    match path.strip_suffix("...") {
        Some(folder) => folder.trim_end_matches('/').to_owned(),
        None if path.ends_with(".go") => path,
        None => tree::join(&path, "*.go"),
    }
}

/// Gives runs of the same thing the same form, however they were spelt.
fn tidy_targets(call: &ProgramCall, run: &mut ToolRun) {
    if let (Some(folder), []) = (&call.folder, run.targets.as_slice()) {
        match run.language {
            Language::Go if run.tool.starts_with("go ") => run.targets.push(tree::join(folder, "*.go")),
            Language::Python | Language::Go => run.targets.push(folder.clone()),
            _ => return,
        }
    }
    let mut packages = run.targets.iter().map(|target| call.tree.package(target, run.language));
    let shared = packages.next().flatten().filter(|first| packages.all(|other| other == Some(first)));
    if let Some(shared) =
        shared.map(str::to_owned).or_else(|| (run.package.is_none() && !run.targets.is_empty()).then(String::new))
    {
        settle(call.tree, run, &shared);
    }
    let Some(package) = run.package.as_deref() else { return };
    let is_whole = |target: &String| {
        target == package
            || Language::of_manifest(file_name(target)) == Some(Language::DotNet)
            || (run.kind == Kind::Test && holds_every_test(call.tree, target, package, run.language))
    };
    if run.targets.iter().all(|target| tree::within(target, package)) && run.targets.iter().any(is_whole) {
        run.targets.clear();
    }
}

fn holds_every_test(tree: &ProjectTree, target: &str, package: &str, language: Language) -> bool {
    tree::parent(target) == package
        && role::is_in_test_folder(file_name(target))
        && tree.is_folder(target)
        && tree.files_in(package, language).all(|file| tree::within(file, target) || !role::is_test_file(file))
}
