//! `openlock solve`.

use std::io::{self, Write};

use console::style;
use itertools::Itertools;
use lock_puzzle::{Algorithm, Code, Lock, Solution, Wheels};
use num_bigint::BigUint;
use search_core::{Count, Outcome, Path, Progress, Reason};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::args::{Format, Solve};
use crate::failure::{Failure, Proved, quoted};
use crate::input::Place;
use crate::output::{Out, Status, complain, counted, prefix, write_json};
use crate::puzzle::{Puzzle, Puzzles};
use crate::supervisor::Supervisor;

pub fn run(args: &Solve, supervisor: &Supervisor) -> Result<(), Failure> {
    let mut puzzles = Puzzles::open(&args.common)?;
    while let Some((id, puzzle)) = puzzles.next(supervisor) {
        let answer = puzzle.and_then(|puzzle| answer(&puzzle, args, supervisor));
        let is_closed = supervisor.report(|output| {
            match (&answer, output.format) {
                (Ok(answer), format) => {
                    output.result(answer.status(), |out| answer.write(out, id.as_deref(), format));
                    if let Some(mismatch) = answer.mismatch() {
                        output.flush();
                        complain(&format!("mismatch: {}{mismatch}", prefix(id.as_deref())));
                    }
                }
                (Err(failure), _) => output.failure(id.as_deref(), failure),
            }
            // Whoever feeds us line by line may be waiting for this result.
            if puzzles.may_block() {
                output.flush();
            }
            output.is_closed()
        });
        if is_closed || supervisor.is_cancelled() && answer.is_err() {
            break;
        }
    }
    Ok(())
}

/// A shortest path or the reason why there is none, and the work that it took.
pub struct Answer {
    wheels: Wheels,
    pub path: Result<Path<Lock>, String>,
    algorithm: Algorithm,
    expanded: u64,
    solutions: Option<BigUint>,
    /// The answer that `--check` expects, and where that stands.
    check: Option<(i64, Place)>,
}

/// What progress toward `target` proves. The wheel distance is a bound from the outset.
pub fn at_least(puzzle: &Puzzle, target: &Code) -> impl Fn(&Progress) -> Proved + use<> {
    let distance = puzzle.lock.wheels().distance(&puzzle.start, target);
    move |progress| Proved::AtLeast(distance.max(progress.lower_bound as u64))
}

pub fn shortest(
    puzzle: &Puzzle,
    algorithm: Algorithm,
    supervisor: &Supervisor,
) -> Result<Answer, Failure> {
    let (Puzzle { lock, start, .. }, target) = (puzzle, puzzle.target()?);
    let solution =
        supervisor.solver(lock, at_least(puzzle, target)).algorithm(algorithm).solve(start, target);
    let Solution { outcome, algorithm, .. } =
        solution.map_err(|error| Failure::from_lock(&puzzle.place, error))?;
    let (wheels, expanded) = (lock.wheels().clone(), outcome.stats().expanded);
    let path = match outcome {
        Outcome::Found(path, _) => Ok(path),
        Outcome::Stopped(stop) => {
            return Err(Failure::Stopped(stop.reason, Proved::AtLeast(stop.min_moves)));
        }
        Outcome::Unreachable(_) => {
            let (from, to) = (wheels.format(start), wheels.format(target));
            Err(match () {
                () if lock.is_dead(start) => format!("the start {from} is a deadend"),
                () if lock.is_dead(target) => format!("the target {to} is a deadend"),
                () => format!("deadends cut {to} off from {from}"),
            })
        }
    };
    Ok(Answer { wheels, path, algorithm, expanded, solutions: None, check: None })
}

/// The number of solutions that are as short as `path`.
fn count_like<N: Count>(
    path: &Path<Lock>,
    puzzle: &Puzzle,
    supervisor: &Supervisor,
) -> Result<N, Failure> {
    let proved = Proved::Moves(path.cost);
    let outcome = supervisor.solver(&puzzle.lock, |_| proved).count(
        &puzzle.start,
        puzzle.target()?,
        path.cost,
    );
    let counted = outcome.map_err(|error| Failure::from_lock(&puzzle.place, error))?.into_result();
    Ok(counted
        .map_err(|stop| Failure::Stopped(stop.reason, proved))?
        .expect("`path` is a solution")
        .1)
}

fn expected(puzzle: &Puzzle) -> Result<(i64, Place), Failure> {
    let missing = || {
        Failure::at(&puzzle.place, "--check needs the puzzle's answer, as `expected` or `Output:`")
    };
    let field = puzzle.expected.as_ref().ok_or_else(missing)?;
    let moves = field
        .text
        .trim_matches(['"', '.', ' '])
        .parse()
        .ok()
        .filter(|moves: &f64| moves.fract() == 0.0);
    let cause = || {
        Failure::at(
            &field.place,
            format!("the expected answer {} is not a whole number", quoted(&field.text)),
        )
    };
    Ok((moves.ok_or_else(cause)? as i64, field.place.clone()))
}

fn answer(puzzle: &Puzzle, args: &Solve, supervisor: &Supervisor) -> Result<Answer, Failure> {
    let check = args.check.then(|| expected(puzzle)).transpose()?;
    let answer = shortest(puzzle, args.algorithm.into(), supervisor)?;
    let solutions = match &answer.path {
        _ if !args.count => None,
        // Big integers are slow, so they are used only once they are needed.
        Ok(path) => Some(match count_like::<u128>(path, puzzle, supervisor) {
            Err(Failure::Stopped(Reason::CountOverflow, _)) => {
                count_like(path, puzzle, supervisor)?
            }
            count => count?.into(),
        }),
        Err(_) => Some(BigUint::ZERO),
    };
    Ok(Answer { solutions, check, ..answer })
}

#[derive(Serialize)]
struct Fields<'a> {
    moves: i64,
    #[serde(flatten)]
    detail: Detail<'a>,
    algorithm: String,
    expanded: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<i64>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Detail<'a> {
    Solved {
        #[serde(serialize_with = "as_codes")]
        path: (&'a Wheels, &'a [Code]),
        #[serde(serialize_with = "as_turns")]
        turns: &'a [lock_puzzle::Turn],
    },
    Unreachable {
        reason: &'a str,
    },
}

// A path may be millions of steps long, so it is printed without being copied.
fn as_codes<S: Serializer>(
    (wheels, codes): &(&Wheels, &[Code]),
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(codes.iter().map(|code| wheels.format(code)))
}

fn as_turns<S: Serializer>(turns: &[lock_puzzle::Turn], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Turn {
        wheel: u32,
        step: i8,
    }
    serializer.collect_seq(turns.iter().map(|turn| Turn { wheel: turn.wheel, step: turn.step }))
}

impl Answer {
    fn status(&self) -> Status {
        match self.check {
            Some((expected, _)) if expected != self.moves() => Status::Mismatch,
            None if self.path.is_err() => Status::Unreachable,
            _ => Status::Done,
        }
    }

    /// How the answer differs from the one that `--check` expects, if it does.
    fn mismatch(&self) -> Option<String> {
        let ((expected, place), moves) = (self.check.as_ref()?, self.moves());
        (*expected != moves)
            .then(|| format!("{place}: expected {expected}, but the answer is {moves}"))
    }

    fn moves(&self) -> i64 {
        self.path.as_ref().map_or(-1, |path| path.cost as i64)
    }

    fn write(&self, out: &mut Out, id: Option<&RawValue>, format: Format) -> io::Result<()> {
        let moves = self.moves();
        match format {
            Format::Text => self.write_text(out, id),
            Format::Moves => writeln!(out, "{moves}"),
            Format::Json => {
                let (status, detail) = match &self.path {
                    Ok(path) => (
                        "solved",
                        Detail::Solved { path: (&self.wheels, &path.states), turns: &path.moves },
                    ),
                    Err(reason) => ("unreachable", Detail::Unreachable { reason }),
                };
                let (algorithm, solutions) =
                    (self.algorithm.to_string(), self.solutions.as_ref().map(BigUint::to_string));
                write_json(
                    out,
                    id,
                    status,
                    Fields {
                        moves,
                        detail,
                        algorithm,
                        expanded: self.expanded,
                        solutions,
                        expected: self.check.as_ref().map(|check| check.0),
                    },
                )
            }
        }
    }

    fn write_text(&self, out: &mut Out, id: Option<&RawValue>) -> io::Result<()> {
        let path = match &self.path {
            Ok(path) => path,
            Err(reason) => {
                return writeln!(
                    out,
                    "{}{}: {reason}",
                    prefix(id),
                    style("unreachable (-1)").bold().red()
                );
            }
        };
        write!(out, "{}{}", prefix(id), style(counted(path.cost, "move")).bold().green())?;
        match &self.solutions {
            Some(count) => writeln!(out, " ({})", count_solutions(count))?,
            None => writeln!(out)?,
        }
        let codes = path.states.iter().map(|code| self.wheels.format(code)).tuple_windows();
        path.moves
            .iter()
            .zip(codes)
            .try_for_each(|(turn, (from, to))| writeln!(out, "  {turn}: {from} -> {to}"))
    }
}

pub fn count_solutions(count: &BigUint) -> String {
    u64::try_from(count).map_or_else(
        |_| format!("{count} shortest solutions"),
        |count| counted(count, "shortest solution"),
    )
}
