//! The README's chart: a bar for each scene's speed-up over Rapier.

use std::fmt::Write;

use super::Table;
use super::table::digits;
use crate::Outcome;
use crate::measure::SPEED_UP;

const WIDTH: f64 = 720.0;
/// Where the bars start, and the length of the longest.
const LEFT: f64 = 100.0;
const LONGEST: f64 = 550.0;
const TOP: f64 = 66.0;
const ROW_HEIGHT: f64 = 28.0;

const TITLE: &str = "Times as fast as Rapier 0.36.1";
const SUBTITLE: &str = "One thread; each engine at its cheapest setting that keeps the same limits of quality";

pub fn draw(table: &Table) -> Outcome<String> {
    let bars = table.rows.iter().map(|row| Some((row.name.trim_matches('`'), row.get(SPEED_UP)?.value?)));
    let bars: Vec<_> = bars.collect::<Option<_>>().ok_or("the chart needs a run with Rapier")?;
    let scale = LONGEST / bars.iter().map(|bar| bar.1).fold(1.0, f64::max);
    let height = TOP + ROW_HEIGHT * bars.len() as f64 + 12.0;

    let mut svg = String::new();
    write!(svg, "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' role='img'")?;
    writeln!(
        svg,
        " viewBox='0 0 {WIDTH} {height}' font-family='system-ui, sans-serif' font-size='14' fill='#1f2328'>"
    )?;
    writeln!(svg, "<title>{TITLE}</title>\n<rect width='100%' height='100%' rx='8' fill='#fff'/>")?;
    writeln!(svg, "<text x='16' y='28' font-size='17' font-weight='600'>{TITLE}</text>")?;
    writeln!(svg, "<text x='16' y='48' font-size='13' fill='#59636e'>{SUBTITLE}</text>")?;
    for (number, (scene, speed_up)) in bars.into_iter().enumerate() {
        let (top, length) = (TOP + ROW_HEIGHT * number as f64, scale * speed_up);
        let (baseline, scene) = (top + 15.0, scene.replace('&', "&amp;").replace('<', "&lt;"));
        writeln!(svg, "<text x='{}' y='{baseline}' text-anchor='end'>{scene}</text>", LEFT - 10.0)?;
        writeln!(svg, "<rect x='{LEFT}' y='{top}' width='{length:.1}' height='20' fill='#2f6db5'/>")?;
        writeln!(svg, "<text x='{:.1}' y='{baseline}'>{}×</text>", LEFT + length + 6.0, digits(speed_up))?;
    }
    Ok(svg + "</svg>\n")
}
