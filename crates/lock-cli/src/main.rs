//! The `openlock` command. All of the workspace's reading and printing happens in this crate.

mod args;
mod explore;
mod export;
mod failure;
mod input;
mod memory;
mod output;
mod puzzle;
mod solve;
mod supervisor;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use itertools::Itertools;

use crate::args::{Cli, Command, Common, Format};
use crate::failure::Failure;
use crate::output::{Output, Status};
use crate::supervisor::Supervisor;

fn main() -> ExitCode {
    let status = match Cli::try_parse() {
        Ok(cli) => run(cli.command),
        Err(error) if error.use_stderr() && wants_json() => {
            let message = error.to_string();
            let message = message.lines().next().unwrap_or_default().trim_start_matches("error: ");
            let mut output = Output::new(Format::Json);
            output.failure(None, &Failure::Bad(message.to_owned()));
            output.finish()
        }
        Err(error) => error.exit(),
    };
    ExitCode::from(status as u8)
}

/// A script that asked for JSON gets it even when the other arguments are wrong.
fn wants_json() -> bool {
    let mut pairs = std::env::args_os().tuple_windows();
    pairs.any(|(before, word)| word == "--format=json" || before == "--format" && word == "json")
}

fn run(command: Command) -> Status {
    match command {
        Command::Solve(args) => {
            supervised(&args.common, |supervisor| solve::run(&args, supervisor))
        }
        Command::Explore(common) => {
            supervised(&common, |supervisor| explore::run(&common, supervisor))
        }
        Command::Export(args) => {
            supervised(&args.common, |supervisor| export::run(&args, supervisor))
        }
        Command::Completions { shell } => {
            // The generator panics on a failed write, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "openlock", &mut script);
            let mut output = Output::new(Format::Text);
            output.result(Status::Done, |out| out.write_all(&script));
            output.finish()
        }
    }
}

fn supervised(common: &Common, work: impl FnOnce(&Supervisor) -> Result<(), Failure>) -> Status {
    let reads_stdin = common.uses_of_stdin() > 0;
    let typing = if reads_stdin { input::terminal::wait_for_typing() } else { Ok(()) };
    let supervisor = Supervisor::start(common);
    let verdict = typing
        .map_err(|error| Failure::at("standard input", error))
        .and_then(|()| work(&supervisor));
    let status = supervisor.report(|output| {
        if let Err(failure) = verdict {
            output.failure(None, &failure);
        }
        output.finish()
    });
    supervisor.pass_signal_on();
    status
}
