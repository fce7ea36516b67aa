//! Arguments and printing, one file per command.

mod accept;
mod audit;
mod changed;
mod completions;
mod demo;
mod deo;
mod doctor;
mod explain;
mod init;
mod install;
mod log;
mod output;
mod progress;
mod prove;
mod record_checks;
mod rules;
mod seat;
mod stages;
mod status;
mod style;
mod tips;
mod upkeep;
mod verify;

use std::env;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::Exit;
use crate::setup;
use output::Format;

#[derive(Debug, Parser)]
#[command(name = "hookbin", version, about, arg_required_else_help = true)]
struct Cli {
    /// Print one JSON object, also on failure
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: TopCommand,
}

#[derive(Debug, Subcommand)]
enum TopCommand {
    /// Count how often your agent said "done" without proof, in the chats that it has stored
    Audit(audit::AuditArgs),
    /// Add the plugin to Claude Code or Codex, or upgrade it to this version
    Install(install::InstallArgs),
    /// Remove the plugin from Claude Code or Codex
    Uninstall(install::InstallArgs),
    /// Set this project up for a team: name its checks, and have each clone offer the plugin
    Init(init::InitArgs),
    /// Let this project's hookbin.toml loosen your guard; only you can, in a terminal
    Accept(accept::AcceptArgs),
    /// Check the install, git, the settings, the state folder and the loop
    Doctor,
    /// Watch the hooks at work on a scripted chat; needs no account
    Demo,
    /// Print a completion script for your shell
    Completions(completions::CompletionsArgs),
    /// Show this chat's mode, changes, evidence and verdict
    Status(status::StatusArgs),
    /// Write this chat's receipt as Markdown, fit for a pull request
    Report(status::StatusArgs),
    /// Show what was lately stopped, sent back or verified, in any project
    Log(log::LogArgs),
    /// Run the project's checks, look for weakened ones, and give the verdict
    Verify(verify::VerifyArgs),
    /// Break your change in small ways, in a private copy, and see whether the checks notice
    Prove(prove::ProveArgs),
    /// Show how a command or a prompt is read, without running it
    Explain(explain::ExplainArgs),
    /// List the guard's rules
    Rules(rules::RulesArgs),
    #[command(hide = true, name = crate::work::seat::SUBCOMMAND)]
    ToolFilter { filter: String },
    #[command(hide = true, name = crate::sandbox::SUBCOMMAND)]
    Sandboxed(seat::SandboxArgs),
    /// Unattended upkeep: one small, checked chore at a time
    #[command(subcommand)]
    Loop(upkeep::LoopCommand),
    /// A goal split into tasks, each at the effort that it deserves
    #[command(subcommand)]
    Deo(deo::DeoCommand),
}

pub fn run() -> Exit {
    let Cli { json, command } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            let words: Vec<String> = env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned()).collect();
            let json = words.iter().take_while(|word| *word != "--").any(|word| word == "--json");
            return Format::new(json).refuse(&tips::add(error, &Cli::command(), &words));
        }
    };
    let format = Format::new(json);
    match command {
        TopCommand::Audit(args) => format.answer(audit::run(args)),
        TopCommand::Install(args) => install::add(args, format),
        TopCommand::Uninstall(args) => install::remove(args, format),
        TopCommand::Init(args) => format.answer(init::run(args)),
        TopCommand::Accept(args) => format.answer(accept::run(args)),
        TopCommand::Doctor => format.answer(doctor::run()),
        TopCommand::Demo => format.answer(setup::demo::run()),
        TopCommand::Completions(args) => format.answer(completions::run(args)),
        TopCommand::Status(args) => format.answer(status::run(args)),
        TopCommand::Report(args) => format.answer(status::report(args)),
        TopCommand::Log(args) => format.answer(log::run(args)),
        TopCommand::Verify(args) => format.answer(verify::run(args, format)),
        TopCommand::Prove(args) => format.answer(prove::run(args)),
        TopCommand::Explain(args) => format.answer(explain::run(args)),
        TopCommand::Rules(args) => format.answer(rules::run(args)),
        TopCommand::ToolFilter { filter } => seat::tool_filter(&filter),
        TopCommand::Sandboxed(args) => seat::sandboxed(args),
        TopCommand::Loop(command) => upkeep::run(command, format),
        TopCommand::Deo(command) => deo::run(command, format),
    }
}
