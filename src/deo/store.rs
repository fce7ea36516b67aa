//! Where a project's runs are kept, and one run's folder: its journal, PLAN.json and STATE.md.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::plan::EVERYONE;
use super::{DeoRun, EffortLevel, EffortScope, Plan, RunEvent, RunOutcome, RunReport};
use crate::clock::Time;
use crate::error::{At, Error, Result};
use crate::git::{GitTimeout, Repository};
use crate::journal::{self, Journal, Lock, Record};
use crate::repo::Tree;
use crate::work::files;
use crate::{folders, process, text};

const JOURNAL: &str = "journal.jsonl";
const LOCK: &str = "driver.lock";
/// `deo status` and `deo record` hold the lock for an instant.
const LOCK_PATIENCE: Duration = Duration::from_secs(1);

/// The runs of one project.
#[derive(Debug)]
pub struct ProjectRuns {
    pub root: PathBuf,
    pub repository: Option<Repository>,
    folder: PathBuf,
}

#[derive(Debug)]
pub struct RunStore {
    pub id: String,
    pub folder: PathBuf,
    pub journal: Journal<RunEvent>,
}

impl ProjectRuns {
    /// Of the repository around `here`, or else of that folder.
    pub fn of(here: &Path) -> Result<Self> {
        let root = Tree::top_of(here, GitTimeout::Quick.limit())?.root().to_owned();
        let repository = Repository::at(&root);
        let folder = repository.as_ref().map_or_else(|| outside_git(&root), |it| Ok(it.state_dir().join("deo")))?;
        Ok(Self { root, repository, folder })
    }

    /// The nearest that has runs. A plain folder has no top but the place where a run was started.
    pub fn around(here: &Path) -> Result<Self> {
        let own = Self::of(here)?;
        let has_runs = |place: &&Path| outside_git(place).is_ok_and(|folder| folder.exists());
        match own.root.ancestors().find(has_runs) {
            Some(root) if !own.folder.exists() => {
                Ok(Self { root: root.to_owned(), repository: None, folder: outside_git(root)? })
            }
            _ => Ok(own),
        }
    }

    /// An empty run, whose id is the day and the next number.
    pub fn create(&self) -> Result<RunStore> {
        let mut number = self.ids().last().map_or(0, |(number, _)| *number);
        loop {
            number += 1;
            let store = self.store(format!("{}-{number}", Time::now().day()));
            if journal::create_marker(&store.folder.join(LOCK))? {
                return Ok(store);
            }
        }
    }

    /// The run called `id`, or else the latest.
    pub fn find(&self, id: Option<&str>) -> Result<RunStore> {
        let mut ids: Vec<String> = self.ids().into_iter().rev().map(|(_, id)| id).collect();
        ids.retain(|id| !self.store(id.clone()).never_started());
        match (ids.iter().find(|known| id.is_none_or(|id| id.trim() == *known)), id) {
            (Some(found), _) => Ok(self.store(found.clone())),
            (None, Some(id)) if !ids.is_empty() => {
                let hint = format!("This project's runs are {}.", text::some(&ids, 5));
                Err(Error::usage(format!("there is no run {}", text::code(id)), hint))
            }
            _ => Err(Error::cannot("this project has no DEO run", "Start one: hookbin deo run \"GOAL\"")),
        }
    }

    /// Oldest first, with their numbers.
    fn ids(&self) -> Vec<(u32, String)> {
        let numbered = |id: String| Some((id.rsplit_once('-')?.1.parse().ok()?, id));
        let mut ids: Vec<_> = files::names(&self.folder).into_iter().filter_map(numbered).collect();
        ids.sort();
        ids
    }

    fn store(&self, id: String) -> RunStore {
        let folder = self.folder.join(&id);
        RunStore { id, journal: Journal::new(folder.join(JOURNAL)), folder }
    }
}

fn outside_git(root: &Path) -> Result<PathBuf> {
    Ok(folders::state()?.join("deo").join(journal::path_digest(&process::real_path(root))))
}

impl RunStore {
    /// Whether a kill or a full disk ended it before its terms were written. Nothing then says what to do, or where.
    fn never_started(&self) -> bool {
        self.journal.newest(|tag| tag == "started").is_ok_and(|mut starts| starts.next().is_none())
    }

    pub(super) fn run(&self) -> Result<DeoRun> {
        self.journal.read().map(DeoRun::of)
    }

    pub fn plan_file(&self) -> PathBuf {
        self.folder.join("PLAN.json")
    }

    pub fn state_file(&self) -> PathBuf {
        self.folder.join("STATE.md")
    }

    /// The right to drive the run.
    pub(super) fn lock(&self) -> Result<Lock> {
        let busy =
            || Error::cannot(format!("another process is driving run {}", self.id), "Watch it: hookbin deo status");
        Lock::take_within(&self.folder.join(LOCK), LOCK_PATIENCE)?.ok_or_else(busy)
    }

    /// Appends `event`, brings the files that people read up to date, and gives the run as that event left it.
    pub(super) fn record(&self, event: RunEvent) -> Result<DeoRun> {
        self.record_all([event])
    }

    pub(super) fn record_all(&self, events: impl IntoIterator<Item = RunEvent>) -> Result<DeoRun> {
        let mut writer = self.journal.lock()?;
        let records: Vec<_> = events.into_iter().map(|event| Record { at: Time::now(), event }).collect();
        let is_plan = records.iter().any(|record| matches!(record.event, RunEvent::Planned { .. }));
        writer.extend(records)?;
        let run = self.run()?;
        if is_plan {
            let tasks = run.tasks.iter().map(|it| it.task.clone()).collect();
            let plan = serde_json::to_string_pretty(&Plan { goal: run.terms.goal.clone(), tasks });
            let plan = plan.map_err(Into::into).at("write", self.plan_file())? + "\n";
            journal::write_whole(&self.plan_file(), plan.as_bytes())?;
        }
        journal::write_whole(&self.state_file(), RunReport::of(self, &run, RunOutcome::Running).markdown().as_bytes())?;
        Ok(run)
    }

    pub fn report(&self) -> Result<RunReport> {
        let is_free = Lock::try_take(&self.folder.join(LOCK))?.is_some();
        Ok(RunReport::of(self, &self.run()?, if is_free { RunOutcome::Unfinished } else { RunOutcome::Running }))
    }

    /// Sets the effort of a task, a swarm or all, from their next dispatch. The run may be live in another process.
    pub fn set_effort(&self, target: &str, level: EffortLevel) -> Result<EffortScope> {
        let run = self.run()?;
        let tasks = run.tasks.iter().map(|it| (it.task.id.as_str(), EffortScope::Task(it.task.id.clone())));
        let swarms = run.tasks.iter().filter_map(|it| it.task.swarm.as_deref()).map(str::trim);
        let swarms = swarms.map(|swarm| (swarm, EffortScope::Swarm(swarm.to_owned())));
        let known: Vec<_> =
            EVERYONE.into_iter().map(|word| (word, EffortScope::All)).chain(tasks).chain(swarms).collect();
        let Some((_, scope)) = known.iter().find(|(name, _)| name.to_lowercase() == target.trim().to_lowercase())
        else {
            let nearest = text::nearest(target, known.iter().map(|(name, _)| *name)).unwrap_or_default();
            let hint = format!("Did you mean {}? `hookbin deo status` lists them.", text::code(nearest));
            return Err(Error::usage(format!("run {} has no task or swarm {}", self.id, text::code(target)), hint));
        };
        self.record(RunEvent::EffortSet { scope: scope.clone(), level }).map(|_| scope.clone())
    }
}
