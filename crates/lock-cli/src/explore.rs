//! `openlock explore`.

use std::io::{self, Write};

use console::style;
use indicatif::HumanCount;
use itertools::Itertools;
use search_core::{Progress, Unfinished};
use serde::Serialize;

use crate::args::{Common, Format};
use crate::failure::{Failure, Proved};
use crate::output::{Out, Status, counted, prefix, write_json};
use crate::puzzle::Puzzles;
use crate::supervisor::Supervisor;

const MAX_FARTHEST: usize = 100;
const MAX_ROWS: usize = 60;
const BAR_WIDTH: u128 = 50;

#[derive(Serialize)]
struct Report {
    reachable: u64,
    layers: Vec<u64>,
    farthest: Vec<String>,
}

pub fn run(common: &Common, supervisor: &Supervisor) -> Result<(), Failure> {
    if common.format == Format::Moves {
        return Err(Failure::at(
            "--format moves",
            "only `solve` has a number of moves; use text or json",
        ));
    }
    let (id, puzzle) = Puzzles::open(common)?.only(supervisor)?;
    let proved = |at: &Progress| Proved::Explored {
        states: at.stats.discovered,
        depth: at.lower_bound as u64,
    };
    let explored = supervisor.solver(&puzzle.lock, proved).explore(&puzzle.start);
    let found = match explored.map_err(|error| Failure::from_lock(&puzzle.place, error))? {
        Ok(found) => found,
        Err(Unfinished { reason, layers, .. }) => {
            let proved = Proved::Explored {
                states: layers.iter().sum(),
                depth: layers.len().saturating_sub(1) as u64,
            };
            supervisor
                .report(|output| output.failure(id.as_deref(), &Failure::Stopped(reason, proved)));
            return Ok(());
        }
    };
    let wheels = puzzle.lock.wheels();
    let farthest =
        found.farthest.iter().take(MAX_FARTHEST).map(|code| wheels.format(code)).collect();
    let report = Report { reachable: found.reachable(), layers: found.layers, farthest };
    supervisor.report(|output| {
        output.result(Status::Done, |out| match common.format {
            Format::Json => write_json(out, id.as_deref(), "complete", &report),
            _ => {
                write!(out, "{}", prefix(id.as_deref()))?;
                report.write_text(out, &wheels.format(&puzzle.start))
            }
        })
    });
    Ok(())
}

impl Report {
    fn write_text(&self, out: &mut Out, start: &str) -> io::Result<()> {
        let total = style(counted(self.reachable, "state")).bold().green();
        let Some(&last) = self.layers.last() else {
            return writeln!(out, "{total} reachable: the start {start} is a deadend");
        };
        writeln!(out, "{total} reachable from {start}")?;
        let shown = self.farthest.len().min(8);
        let more = if last > shown as u64 {
            format!(" and {} more", HumanCount(last - shown as u64))
        } else {
            String::new()
        };
        let depth = counted(self.layers.len() as u64 - 1, "move");
        writeln!(out, "farthest, at {depth}: {}{more}\n", self.farthest[..shown].join(" "))?;

        // Many layers are drawn several to a row.
        let span = self.layers.len().div_ceil(MAX_ROWS);
        let row = |(nth, layers): (usize, &[u64])| {
            let (first, last) = (nth * span, nth * span + layers.len() - 1);
            (
                if first == last { first.to_string() } else { format!("{first}-{last}") },
                layers.iter().sum::<u64>(),
            )
        };
        let rows = self.layers.chunks(span).enumerate().map(row).collect_vec();
        let widest = rows.iter().map(|row| row.1).max().unwrap_or(1);
        let left = rows.iter().map(|row| row.0.len()).fold("moves".len(), usize::max);
        let right = HumanCount(widest).to_string().len().max("states".len());
        writeln!(out, "{:>left$}  {:>right$}", "moves", "states")?;
        for (depths, states) in rows {
            let eighths = (u128::from(states) * BAR_WIDTH * 8).div_ceil(widest.into()) as usize;
            let bar =
                "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
            writeln!(
                out,
                "{depths:>left$}  {:>right$}  {}",
                HumanCount(states).to_string(),
                style(bar).cyan()
            )?;
        }
        Ok(())
    }
}
