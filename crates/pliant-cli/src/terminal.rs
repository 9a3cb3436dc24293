//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use crate::failure::{Failure, Outcome};

/// Prints a line. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: impl Display) -> Outcome {
    match writeln!(io::stdout(), "{}", printable(text)) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Failure::running(format!("cannot print: {error}"))),
        _ => Ok(()),
    }
}

/// Prints a heading, and labelled values below it.
pub fn print_facts(heading: impl Display, facts: &[(&str, String)]) -> Outcome {
    let width = facts.iter().map(|fact| fact.0.len()).max().unwrap_or(0);
    print(heading)?;
    facts.iter().try_for_each(|(label, value)| print(format!("  {label:width$}  {value}")))
}

pub fn complain(severity: &str, text: impl Display) {
    // If this fails, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{severity}: {}", printable(text));
}

/// Messages quote files, whose control characters must not reach a terminal.
fn printable(text: impl Display) -> String {
    text.to_string().replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

pub fn count<T: Display + PartialEq + From<u8>>(number: T, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1.into() { "" } else { "s" })
}

/// A measurement to four significant digits.
pub fn rounded(value: impl Into<f64>) -> String {
    let value: f64 = value.into();
    format!("{value:.3e}").parse().unwrap_or(value).to_string()
}
