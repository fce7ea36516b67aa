//! Starting a run, and taking one up again.

use std::fs;
use std::path::{Path, PathBuf};

use super::land::BRANCH_PREFIX;
use super::{
    Driver, Engine, Limits, Observer, OwnFolder, Plan, PlanTask, ProjectRuns, RunEvent, RunOutcome, RunStore, RunTerms,
    WorkLocation,
};
use crate::config::{self, PROJECT_FILE, Settings, Source};
use crate::error::{At, Error, Result};
use crate::git::Repository;
use crate::journal::{Lock, write_whole};
use crate::repo::SnapshotStore;
use crate::sandbox::Sandbox;
use crate::work::workbench;
use crate::work::worktree::Store;
use crate::{folders, process};

#[derive(Debug)]
pub struct RunRequest {
    pub goal: String,
    pub plan: Option<PathBuf>,
    pub model: Option<String>,
    pub limits: Limits,
    pub driver: Driver,
}

/// Everything that can be wrong with the request is found before a run is made of it.
pub fn new(request: RunRequest, observer: &dyn Observer) -> Result<Engine<'_>> {
    let here = process::real_path(&folders::current()?);
    let project = ProjectRuns::of(&here)?;
    let plan = request.plan.as_deref().map(|file| Plan::read(file, &project.root)).transpose()?;
    let below = |path: &Path| path.strip_prefix(&project.root).map(Path::to_owned).ok();
    let on_branch = project.repository.as_ref().filter(|_| request.driver == Driver::Headless);
    let mut terms = RunTerms {
        goal: goal(&request.goal, plan.as_ref())?,
        model: String::new(),
        driver: request.driver,
        asked_in: below(&here).unwrap_or_default(),
        settings_file: config::project_file(&here).as_deref().and_then(below).unwrap_or_else(|| PROJECT_FILE.into()),
        base: on_branch.map(|repository| head(repository, observer)).transpose()?,
        root: project.root.clone(),
    };
    let on_disk = project.root.join(&terms.settings_file);
    let settings = settings(&project, &terms, &on_disk)?;
    terms.model = request.model.as_ref().unwrap_or(&settings.deo.model).trim().to_owned();
    if terms.model.is_empty() {
        return Err(Error::usage("the model's name is empty", "Name one, such as `fable`."));
    }

    if project.repository.is_none() && request.driver == Driver::Headless {
        let folder = project.root.display();
        observer
            .warn(&format!("{folder} is not in a git repository, so tasks change its files in place, with no undo"));
    }

    let store = project.create()?;
    if terms.base.is_none() && on_disk.exists() {
        // In place an executor can reach the project's own file.
        write_whole(&store.folder.join(PROJECT_FILE), &fs::read(&on_disk).at("read", &on_disk)?)?;
    }
    let lock = store.lock()?;
    let planned = plan.map(|Plan { tasks, .. }| RunEvent::Planned { tasks });
    // `Started` makes it a run, so it comes last: one that is cut short here must not go on without its limits or plan.
    store
        .record_all([RunEvent::Limited(request.limits)].into_iter().chain(planned).chain([RunEvent::Started(terms)]))?;
    engine(&project, store, lock, settings, request.driver, observer)
}

/// The run called `id`, or else the latest, as it stands.
pub fn existing<'a>(id: Option<&str>, driver: Driver, observer: &'a dyn Observer) -> Result<Engine<'a>> {
    let project = ProjectRuns::around(&folders::current()?)?;
    let store = project.find(id)?;
    let lock = store.lock()?;
    let terms = store.run()?.terms;
    // In a repository a chat works in the checkout and a headless run never does, so neither can do the other's job.
    if terms.driver != driver && project.repository.is_some() {
        let (owner, hint) = match terms.driver {
            Driver::Chat => ("belongs to a chat", "Carry it on in Claude Code: /deo resume"),
            Driver::Headless => ("is headless", "Carry it on in a terminal: hookbin deo resume"),
        };
        return Err(Error::cannot(format!("run {} {owner}", store.id), format!("{hint} {}", store.id)));
    }
    let settings = settings(&project, &terms, &store.folder.join(PROJECT_FILE))?;
    engine(&project, store, lock, settings, driver, observer)
}

/// [`existing`], at the user's word: what failed gets new tries, and a plan that was left for editing is read again.
pub fn again<'a>(id: Option<&str>, driver: Driver, limits: Limits, observer: &'a dyn Observer) -> Result<Engine<'a>> {
    let engine = existing(id, driver, observer)?;
    let store = &engine.store;
    let run = store.record(RunEvent::Limited(limits))?;
    if run.ended_as(RunOutcome::Planned) && store.plan_file().exists() {
        store.record(RunEvent::Planned { tasks: Plan::read(&store.plan_file(), engine.location.root())?.tasks })?;
    }
    if run.ending.is_some() {
        store.record(RunEvent::Reopened)?;
    }
    Ok(engine)
}

fn goal(given: &str, plan: Option<&Plan>) -> Result<String> {
    let titles = |plan: &Plan| plan.tasks.iter().map(PlanTask::name).collect::<Vec<_>>().join("; ");
    let from_plan = plan.into_iter().flat_map(|plan| [plan.goal.clone(), titles(plan)]);
    let goal = [given.to_owned()].into_iter().chain(from_plan).find(|goal| !goal.trim().is_empty());
    let missing = || Error::usage("the goal is empty", "Say what you want: hookbin deo run \"GOAL\"");
    goal.map(|goal| goal.trim().to_owned()).ok_or_else(missing)
}

fn head(repository: &Repository, observer: &dyn Observer) -> Result<String> {
    let unborn = || Error::cannot("this repository has no commit to start from", "Commit the project and try again.");
    let store = Store::open(repository)?;
    let head = store.resolve("HEAD")?.ok_or_else(unborn)?;
    store.allows_branches_under(BRANCH_PREFIX)?;
    if !store.git().run(&["status", "--porcelain"])?.is_empty() {
        observer.warn("the run starts from your last commit, and does not see your uncommitted changes");
    }
    Ok(head)
}

/// As the base has them. In place, `file` stands for the base's.
fn settings(project: &ProjectRuns, terms: &RunTerms, file: &Path) -> Result<Settings> {
    let source = match (&terms.base, &project.repository) {
        (Some(base), Some(repository)) => {
            let path = terms.settings_file.to_string_lossy().replace('\\', "/");
            Store::open(repository)?.read(base, &path)?.map(|bytes| Source::new(path.into(), &bytes))
        }
        _ => file.exists().then(|| Source::read(file)),
    };
    let mut settings = config::load_with(source).strict()?;
    settings.project_folder = terms.settings_file.parent().map(Path::to_owned);
    let config::Deo { jobs, budget_usd, cap_usd, .. } = settings.deo;
    if jobs == 0 || ![budget_usd, cap_usd].iter().all(|usd| (0.0..f64::INFINITY).contains(usd)) {
        let hint = "`jobs` is at least 1, and `budget_usd` and `cap_usd` are dollars, such as 20.";
        return Err(Error::cannot("a number under [deo] is out of range", hint));
    }
    Ok(settings)
}

fn engine<'a>(
    project: &ProjectRuns,
    store: RunStore,
    lock: Lock,
    settings: Settings,
    driver: Driver,
    observer: &'a dyn Observer,
) -> Result<Engine<'a>> {
    let RunTerms { base, root, .. } = store.run()?.terms;
    let location = match (base, &project.repository) {
        (Some(base), Some(repository)) => WorkLocation::Branch { store: Store::open(repository)?, base },
        _ => {
            // Linked working trees share their runs, and a project can be moved.
            let root = if root.exists() { root } else { project.root.clone() };
            WorkLocation::InPlace(OwnFolder { root, snapshots: SnapshotStore::new(store.folder.clone()) })
        }
    };
    // A chat's agents run the same checks in the user's own shell.
    let sandbox = if driver == Driver::Chat { Sandbox::default() } else { workbench::sandbox(&settings, observer)? };
    let (last_runs, landing) = Default::default();
    Ok(Engine { store, location, settings, sandbox, observer, last_runs, landing, _lock: lock })
}
