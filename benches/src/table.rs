//! The results, as a Markdown table that also reads well in a terminal.

use crate::contest::{Contest, Run};
use crate::timing::Timing;

const COLUMNS: [&str; 6] = ["Scene", "Substeps", "Pliant, cheapest", "Pliant, own choice", "Rapier 0.36.1", "Speed-up"];
const WIDTHS: [usize; 6] = [8, 8, 18, 18, 18, 8];

fn line(cells: [impl AsRef<str>; 6]) -> String {
    let padded: Vec<_> = cells.iter().zip(WIDTHS).map(|(cell, width)| format!("{:width$}", cell.as_ref())).collect();
    format!("| {} |", padded.join(" | "))
}

pub fn heading() -> String {
    let rule = line(WIDTHS.map(|width| "-".repeat(width)));
    format!("Milliseconds a frame on one thread: mean (99th percentile).\n\n{}\n{rule}", line(COLUMNS))
}

pub fn row(scene: &str, contest: &Contest) -> String {
    let (substeps, ours) = contest.cheapest().unzip();
    let speed_up = ours.zip(contest.peer.and_then(Result::ok)).map(|(ours, theirs)| theirs.mean / ours.mean);
    let cells = [
        Some(scene.to_owned()),
        substeps.map(|count| count.map_or("own".to_owned(), |count| count.to_string())),
        ours.map(times),
        Some(verdict(contest.automatic)),
        contest.peer.map(verdict),
        speed_up.map(figure),
    ];
    line(cells.map(Option::unwrap_or_default))
}

fn verdict(run: Run) -> String {
    run.map_or("misses a limit".to_owned(), times)
}

fn times(timing: Timing) -> String {
    format!("{} ({})", figure(timing.mean), figure(timing.high))
}

/// Three significant digits, or all the whole ones.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}
