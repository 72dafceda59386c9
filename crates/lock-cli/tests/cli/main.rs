//! The command, end to end.

mod export;
mod input;
mod long_runs;
mod pasted;
mod results;
mod shared_data;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

const CLASSIC: &str = "--target 0202 --deadends 0201,0101,0102,1212,2002";

struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Run {
    fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// `args` are split at spaces.
fn command(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_openlock"));
    command
        .args(args.split_whitespace())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn run(mut command: Command, input: impl AsRef<[u8]>) -> Run {
    let (mut child, input) = (command.spawn().unwrap(), input.as_ref().to_vec());
    let mut stdin = child.stdin.take().unwrap();
    // The command may rightly stop reading early.
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn openlock(args: &str, input: impl AsRef<[u8]>) -> Run {
    run(command(args), input)
}

/// Runs a shell script, in which `$0` is the command.
#[cfg(unix)]
fn shell(script: &str, input: impl AsRef<[u8]>) -> Run {
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_openlock")]);
    shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    run(shell, input)
}
