//! A plan: what a planner answers or a person writes, and what can be wrong with one.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use super::{EffortLevel, claim, effort};
use crate::error::{Error, Result};
use crate::text::{self, code};
use crate::work::prompt;
use crate::work::seat::SeatAnswer;

/// How `deo effort` names every task.
pub const EVERYONE: [&str; 2] = ["all", "전체"];
const FIELDS: [&str; 8] = ["id", "title", "spec", "done_when", "files", "depends_on", "effort", "swarm"];
const LONGEST_ID: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    #[serde(default, alias = "Goal", alias = "GOAL")]
    pub goal: String,
    pub tasks: Vec<PlanTask>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlanTask {
    pub id: String,
    pub title: String,
    pub spec: String,
    #[serde(deserialize_with = "list")]
    pub done_when: Vec<String>,
    #[serde(deserialize_with = "list")]
    pub files: Vec<String>,
    #[serde(deserialize_with = "list")]
    pub depends_on: Vec<String>,
    pub effort: EffortLevel,
    /// A name that several tasks share, so that their effort can be set at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swarm: Option<String>,
    #[serde(flatten, skip_serializing)]
    unknown: BTreeMap<String, Value>,
}

/// One string stands for a list of it. Spaces around an item are dropped.
fn list<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let items: Vec<String> = match Value::deserialize(from)? {
        Value::Null => Vec::new(),
        Value::String(only) => Some(only).filter(|only| !only.is_empty()).into_iter().collect(),
        list => serde_json::from_value(list).map_err(serde::de::Error::custom)?,
    };
    Ok(items.iter().map(|item| item.trim().to_owned()).collect())
}

impl Plan {
    /// A sound plan from a person's file, which holds a plan or only its list of tasks.
    pub fn read(path: &Path, root: &Path) -> Result<Self> {
        let text = text::read(path)?;
        let parsed = if text.trim_start().starts_with('[') {
            serde_json::from_str(&text).map(|tasks| Self { goal: String::new(), tasks })
        } else {
            serde_json::from_str(&text)
        };
        let wrong = |problem: String| Error::Settings { path: path.to_owned(), line: None, problem };
        let plan: Self = parsed.map_err(|error| wrong(text::line(&error.to_string(), 300)))?;
        match plan.faults(root).as_slice() {
            [] => Ok(plan),
            faults => Err(wrong(faults.join("; "))),
        }
    }

    /// A planner's tasks, none of them above what a planner may give.
    pub fn lowered(self) -> Vec<PlanTask> {
        self.tasks.into_iter().map(|task| PlanTask { effort: task.effort.min(effort::CEILING), ..task }).collect()
    }

    /// Everything that keeps it from being run in the project at `root`.
    pub fn faults(&self, root: &Path) -> Vec<String> {
        let mut faults = Vec::new();
        if self.tasks.is_empty() {
            faults.push("the plan has no tasks".to_owned());
        }
        let mut seen = HashSet::new();
        for task in &self.tasks {
            let id = code(&task.id);
            if !seen.insert(task.id.to_lowercase()) {
                faults.push(format!("the id {id} is repeated"));
            }
            let unknown = task.depends_on.iter().filter(|other| !self.has(other));
            faults.extend(unknown.map(|other| format!("{id} depends on the unknown id {}", code(other))));
            faults.extend(task.faults(root).into_iter().map(|fault| format!("{id} {fault}")));
        }
        faults.extend(self.cycle().map(|ids| format!("the tasks form a cycle: {}", text::line(&ids.join(" → "), 300))));
        faults
    }

    fn has(&self, id: &str) -> bool {
        self.tasks.iter().any(|task| task.id == id)
    }

    /// Takes away the tasks that could start until none can. Each that is left then waits for another that is left.
    fn cycle(&self) -> Option<Vec<&str>> {
        let mut left: BTreeMap<&str, &PlanTask> = self.tasks.iter().map(|task| (task.id.as_str(), task)).collect();
        let awaited = |left: &BTreeMap<&str, &PlanTask>, task: &PlanTask| {
            task.depends_on.iter().position(|other| left.contains_key(other.as_str()))
        };
        while let Some(free) = left.values().find(|task| awaited(&left, task).is_none()) {
            left.remove(free.id.as_str());
        }
        let mut path = vec![*left.keys().next()?];
        loop {
            let task = *left.get(path.last()?)?;
            let next = task.depends_on.get(awaited(&left, task)?)?.as_str();
            let start = path.iter().position(|id| *id == next);
            path.push(next);
            if let Some(start) = start {
                return Some(path.split_off(start));
            }
        }
    }
}

impl PlanTask {
    /// One line that names it.
    pub fn name(&self) -> String {
        text::line(if self.title.trim().is_empty() { &self.spec } else { &self.title }, 72)
    }

    /// Whether it belongs to `swarm`, in whatever case and spacing.
    pub fn is_in(&self, swarm: &str) -> bool {
        self.swarm.as_ref().is_some_and(|own| own.trim().to_lowercase() == swarm.trim().to_lowercase())
    }

    fn faults(&self, root: &Path) -> Vec<String> {
        let is_word = self.id.starts_with(char::is_alphanumeric)
            && self.id.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
            && self.id.chars().count() <= LONGEST_ID;
        let rules = [
            (is_word, "is no id: use one word of letters, digits and hyphens"),
            (!EVERYONE.contains(&self.id.to_lowercase().as_str()), "is no id: that word means every task"),
            (!self.spec.trim().is_empty(), "has no `spec`"),
        ];
        let broken = rules.into_iter().filter(|(holds, _)| !holds).map(|(_, fault)| fault.to_owned());
        let outside = self.files.iter().filter(|entry| !claim::is_inside(entry, root));
        let outside = outside.map(|entry| format!("names {}, which is outside the project", code(entry)));
        // A misspelt `depends_on` would start the task too early, without a word.
        let misspelt = self.unknown.keys().filter_map(|key| {
            let meant = text::nearest(key, FIELDS).filter(|meant| strsim::jaro(&key.to_lowercase(), meant) > 0.85)?;
            Some(format!("has the unknown key {}; did you mean `{meant}`?", code(key)))
        });
        broken.chain(outside).chain(misspelt).collect()
    }
}

impl SeatAnswer for Plan {
    fn schema() -> Value {
        let (word, words) = (json!({ "type": "string" }), json!({ "type": "array", "items": { "type": "string" } }));
        let mut task = prompt::schema(json!({
            "id": word, "title": word, "spec": word, "done_when": words, "files": words, "depends_on": words,
            "effort": { "type": "string", "enum": EffortLevel::ALL },
        }));
        task["properties"]["swarm"] = word;
        prompt::schema(json!({ "tasks": { "type": "array", "items": task } }))
    }

    fn gist(&self) -> (bool, String) {
        (true, text::count(self.tasks.len(), "task"))
    }
}
