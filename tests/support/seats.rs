//! A stand-in for `claude` that speaks stream-json, so that the loop and DEO can be tested in milliseconds.
//!
//! It tells seats apart by a field of their schema, saves what each was told, and plays the [`Act`] set for it.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value, json};

use super::Project;

const SCRIPT: &str = r#"
seats="$HOME/seats" seat=worker standing=/dev/null previous=
[ "$3" = auth ] && exit 1
for argument; do
  case "$argument" in
    --json-schema=*'"actionable"'*) seat=triage ;;
    --json-schema=*'"action"'*) seat=conductor ;;
    --json-schema=*'"verdict"'*) seat=verifier ;;
    --json-schema=*'"tasks"'*) seat=planner ;;
  esac
  [ "$previous" = --append-system-prompt-file ] && standing=$argument
  previous=$argument
done
call=0
until mkdir "$seats/$seat-$call" 2>/dev/null; do call=$((call + 1)); done
printf '%s\n' "$@" >"$seats/$seat-$call/arguments"
cat "$standing" - >"$seats/$seat-$call/prompt"
echo $$ >"$seats/$seat-$call/pid"
echo '{"type":"system","subtype":"init","model":"claude-sonnet-5"}'
if [ -f "$seats/$seat-$call.sh" ]; then . "$seats/$seat-$call.sh"; else . "$seats/$seat.sh"; fi
"#;

/// What a seat does when it is called.
#[derive(Clone, Debug)]
pub struct Act {
    shell: String,
    model: String,
    events: Vec<Value>,
    result: Value,
}

/// Gives a structured answer, for one cent.
pub fn answers(answer: Value) -> Act {
    says("").ending(json!({ "structured_output": answer }))
}

/// Answers in prose.
pub fn says(text: &str) -> Act {
    let result = json!({ "type": "result", "subtype": "success", "result": text, "total_cost_usd": 0.01 });
    Act { shell: String::new(), model: "claude-sonnet-5".to_owned(), events: Vec::new(), result }
}

/// Writes files in its working folder, and finishes.
pub fn writes(files: &[(&str, &str)]) -> Act {
    files.iter().fold(answers(json!({})), |act, (path, content)| {
        let (path, content) = (quote(path), quote(content));
        act.running(&format!("mkdir -p \"$(dirname {path})\" && printf %s {content} >{path}"))
    })
}

pub fn fails_with(status: u16) -> Act {
    says("API Error").ending(json!({ "is_error": true, "api_error_status": status }))
}

pub fn refuses() -> Act {
    says("No.").ending(json!({ "is_error": true, "stop_reason": "refusal" }))
}

/// Never answers.
pub fn hangs() -> Act {
    says("").running("exec sleep 600")
}

impl Act {
    /// Runs a shell line in the seat's folder before it answers.
    pub fn running(mut self, line: &str) -> Self {
        self.shell += &format!("{line}\n");
        self
    }

    pub fn served_by(self, model: &str) -> Self {
        Self { model: model.to_owned(), ..self }
    }

    pub fn costing(self, usd: f64) -> Self {
        self.ending(json!({ "total_cost_usd": usd }))
    }

    /// Prints one more event before the result.
    pub fn printing(mut self, event: Value) -> Self {
        self.events.push(event);
        self
    }

    /// Sets fields of the result.
    pub fn ending(mut self, fields: Value) -> Self {
        self.result.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self
    }

    fn script(&self) -> String {
        let message = json!({ "type": "assistant", "message": { "id": "1", "model": self.model } });
        let events = [&message].into_iter().chain(&self.events).chain([&self.result]);
        let events: Vec<String> = events.map(|event| quote(&event.to_string())).collect();
        format!("{}printf '%s\\n' {}\n", self.shell, events.join(" "))
    }
}

fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// One call that the stand-in received.
#[derive(Debug)]
pub struct Called {
    /// One on each line.
    pub arguments: String,
    /// What was added to the system prompt, and then stdin.
    pub prompt: String,
    pub pid: String,
}

impl Called {
    pub fn is_running(&self) -> bool {
        let state = std::process::Command::new("ps").args(["-o", "stat=", "-p", &self.pid]).output();
        let state = match state {
            Ok(listed) => String::from_utf8_lossy(&listed.stdout).into_owned(),
            Err(_no_ps) => {
                let stat = fs::read_to_string(format!("/proc/{}/stat", self.pid)).unwrap_or_default();
                stat.rsplit(')').next().unwrap_or_default().to_owned()
            }
        };
        !matches!(state.trim().chars().next(), None | Some('Z'))
    }
}

impl Project {
    /// Puts the stand-in on `PATH` as `claude`.
    pub fn with_seats(self) -> Self {
        fs::create_dir(self.seats_folder()).unwrap();
        self.with_script("claude", SCRIPT).with_sandbox_off()
    }

    /// Sets what `seat` does from now on: `triage`, `conductor`, `worker`, `verifier` or `planner`.
    pub fn seat(&self, seat: &str, act: Act) -> &Self {
        self.write(self.seats_folder().join(format!("{seat}.sh")), act.script());
        self
    }

    /// Sets what `seat` does on its next call alone.
    pub fn seat_once(&self, seat: &str, act: Act) -> &Self {
        self.seat(&format!("{seat}-{}", self.calls(seat).len()), act)
    }

    /// Oldest first.
    pub fn calls(&self, seat: &str) -> Vec<Called> {
        let called = |number: usize| {
            let read = |name| fs::read_to_string(self.seats_folder().join(format!("{seat}-{number}/{name}"))).ok();
            let pid = read("pid")?.strip_suffix('\n')?.to_owned();
            Some(Called { arguments: read("arguments")?, prompt: read("prompt")?, pid })
        };
        (0..).map_while(called).collect()
    }

    /// Waits until `seat` has been called.
    pub fn await_call(&self, seat: &str) -> Called {
        let started = Instant::now();
        loop {
            if let Some(called) = self.calls(seat).pop() {
                return called;
            }
            assert!(started.elapsed() < Duration::from_secs(120), "the {seat} was never called");
            thread::sleep(Duration::from_millis(20));
        }
    }

    fn seats_folder(&self) -> PathBuf {
        self.home.join("seats")
    }
}
