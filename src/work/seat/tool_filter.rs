//! The hook that each of a seat's tool calls passes: the guard, the folder's edge, the allowed commands, the sandbox.
//!
//! It keeps no ledger, and since nobody is there to ask, every objection is a denial.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::allowed::Allowance;
use super::housekeeping;
use crate::error::{Error, Result};
use crate::guard::{self, Action, Scene};
use crate::redact::redact;
use crate::sandbox::{Confinement, Network};
use crate::shell::{self, Context, Dialect};
use crate::{config, process, text};

/// The hidden subcommand that answers the hook.
pub const SUBCOMMAND: &str = "tool-filter";

/// Every tool that a seat can have: three that read, two that write, and the shell.
pub const TOOLS: [&str; 6] = ["Read", "Grep", "Glob", "Edit", "Write", "Bash"];

/// It travels in the hook's arguments, where no worker can edit it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ToolFilter {
    pub(super) folder: PathBuf,
    pub(super) commands: Vec<String>,
    /// `None` for a seat that only reads.
    pub(super) confinement: Option<Confinement>,
}

/// Why a call is denied, as the model is told.
type Reason = String;

impl ToolFilter {
    pub(super) fn hook(&self) -> Result<Value> {
        let filter = serde_json::to_string(self).map_err(|_| {
            Error::cannot(format!("the path {} is not UTF-8", self.folder.display()), "Rename the folder.")
        })?;
        // The host fills in `${…}` in a hook's arguments.
        let args = [SUBCOMMAND, &filter.replace('$', "\\u0024")];
        let program = process::own_program()?;
        // Otherwise the host lets a call go ahead when its hook cannot start, crashes or times out.
        Ok(json!({ "type": "command", "command": program.to_string_lossy(), "args": args, "onFailure": "block" }))
    }

    /// The hook's answer to `payload`, given the filter as [`ToolFilter::hook`] wrote it. What cannot be read is denied.
    pub fn answer(filter: &str, payload: &[u8]) -> Value {
        let read = serde_json::from_str::<Self>(filter).and_then(|it| Ok((it, serde_json::from_slice(payload)?)));
        let ruled = read.map_err(|error| format!("This call could not be read: {error}."));
        let (decision, key, value) = match ruled.and_then(|(filter, payload)| filter.rule(&payload)) {
            Ok(None) => return json!({}),
            Ok(Some(input)) => ("allow", "updatedInput", input),
            Err(reason) => ("deny", "permissionDecisionReason", redact(&reason).into()),
        };
        json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "permissionDecision": decision, key: value } })
    }

    /// The input to run in place of the call's own, or `None` to leave the call to the host's rules.
    fn rule(&self, payload: &Value) -> Result<Option<Value>, Reason> {
        let context = Context { cwd: self.folder.clone(), ..Context::here(&self.folder) };
        let input = &payload["tool_input"];
        let path = self.folder.join(input["file_path"].as_str().or(input["path"].as_str()).unwrap_or_default());
        match payload["tool_name"].as_str().unwrap_or_default() {
            "Bash" => return self.admit(input["command"].as_str().unwrap_or_default(), &context).map(Some),
            "Read" | "Grep" | "Glob" if self.leads_out(&path) => {
                return Err(format!("That link leads out of {}.", self.folder.display()));
            }
            "Read" => self.guard(Action::Read(&path), &context)?,
            "Grep" => self.guard(Action::Search { path: &path, glob: input["glob"].as_str() }, &context)?,
            "Edit" | "Write" if self.may_write(&path) => self.guard(Action::Write(&path), &context)?,
            "Edit" | "Write" => return Err(format!("Write only inside {}, and never to .git.", self.folder.display())),
            _ => {}
        }
        Ok(None)
    }

    fn admit(&self, line: &str, context: &Context) -> Result<Value, Reason> {
        let reading = shell::read(line, Dialect::Bash, context);
        self.guard(Action::Run(&reading), context)?;
        let given = Allowance { lines: &self.commands, context, may_write: &|path| self.may_write(path) };
        // A secret that was renamed could be read.
        let may_touch = |path: &Path| self.may_write(path) && self.guard(Action::Read(path), context).is_ok();
        let Some(confinement) = self.confinement.as_ref().filter(|_| given.covers(&reading, may_touch)) else {
            let commands: Vec<String> = self.commands.iter().map(|line| text::code(line)).collect();
            return Err(format!(
                "The shell runs only these, with more arguments if you need them: {}. For paths in your folder, spelled \
                out, it also runs {}. Use the file tools for the rest.",
                commands.join(", "),
                housekeeping::COMMANDS.map(text::code).join(", "),
            ));
        };
        // The whole line shares one network, so a test beside an installer leaves both without it.
        let lines = &confinement.networked(&self.commands);
        let is_networked = !lines.is_empty() && Allowance { lines, ..given }.covers_strictly(&reading);
        let network = if is_networked { Network::Open } else { Network::Closed };
        Ok(json!({ "command": confinement.line(line, network).map_err(|error| error.explained())? }))
    }

    fn guard(&self, action: Action, shell: &Context) -> Result<(), Reason> {
        let settings = config::load(&self.folder).settings.guard;
        let own = [self.folder.join(config::PROJECT_FILE)];
        let objection = guard::judge(
            action,
            Scene { project: &self.folder, shell, own: &own, settings: &settings, consent: &Default::default },
        );
        objection.map_or(Ok(()), |objection| Err(objection.to_string()))
    }

    /// A command cannot follow a link to what the sandbox hides, but it can leave one for the file tools.
    fn leads_out(&self, path: &Path) -> bool {
        let is_inside = |path: &Path| process::real_path(path).starts_with(&self.folder);
        path.ancestors().any(is_inside) && path.exists() && !is_inside(path)
    }

    fn may_write(&self, path: &Path) -> bool {
        let is_plain = |part: Component| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
        let real = resolved(path);
        let inside = real.as_deref().and_then(|real| real.strip_prefix(&self.folder).ok());
        self.confinement.is_some() && inside.is_some_and(|inside| inside.components().all(is_plain))
    }
}

/// Where a write to `path` would land. `None` behind a link that leads nowhere yet.
fn resolved(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|above| above.symlink_metadata().is_ok()).filter(|found| found.exists())?;
    Some(process::real_path(existing).join(path.strip_prefix(existing).ok()?))
}
