//! Rows of named figures, as Markdown that also reads well in a terminal.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Report;

#[derive(Debug, Deserialize, Serialize)]
pub struct Table {
    pub name: String,
    pub rows: Vec<Row>,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct Row {
    pub name: String,
    figures: Vec<Figure>,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct Figure {
    column: String,
    /// None if it was left out.
    pub value: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_count: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aim: Option<Aim>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    AtLeast(f64),
    AtMost(f64),
}

impl fmt::Display for Aim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::AtLeast(limit) => write!(f, "at least {}", digits(limit)),
            Self::AtMost(limit) => write!(f, "at most {}", digits(limit)),
        }
    }
}

impl Row {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), figures: Vec::new() }
    }

    pub fn of_scene(scene: &str) -> Self {
        Self::new(&format!("`{scene}`"))
    }

    pub fn figure(self, column: &str, value: impl Into<Option<f64>>) -> Self {
        self.aimed(column, value, None)
    }

    pub fn aimed(self, column: &str, value: impl Into<Option<f64>>, aim: impl Into<Option<Aim>>) -> Self {
        self.with(Figure { column: column.to_owned(), value: value.into(), is_count: false, aim: aim.into() })
    }

    pub fn count(self, column: &str, value: impl Into<Option<f64>>) -> Self {
        self.with(Figure { column: column.to_owned(), value: value.into(), is_count: true, aim: None })
    }

    fn with(mut self, figure: Figure) -> Self {
        self.figures.push(figure);
        self
    }

    pub fn get(&self, column: &str) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.column == column)
    }
}

impl Figure {
    /// The value and the aim, if the one misses the other.
    fn miss(&self) -> Option<(f64, Aim)> {
        self.value.zip(self.aim).filter(|&(value, aim)| match aim {
            Aim::AtLeast(limit) => value < limit,
            Aim::AtMost(limit) => value > limit,
        })
    }

    fn cell(&self, earlier: Option<f64>) -> String {
        let Some(value) = self.value else { return String::new() };
        let text = if self.is_count { value.to_string() } else { digits(value) };
        let text = if self.miss().is_some() { format!("**{text}**") } else { text };
        match earlier.filter(|&earlier| earlier != value) {
            Some(earlier) if self.is_count => format!("{text} (was {earlier})"),
            Some(earlier) => format!("{text} ({:+.0}%)", 100.0 * (value / earlier - 1.0)),
            None => text,
        }
    }
}

impl Table {
    /// Figures that miss their aims are bold. With an `earlier` run, each also shows how it has changed.
    pub fn markdown(&self, earlier: Option<&Report>) -> String {
        let (columns, earlier) = (self.columns(), earlier.and_then(|report| report.table(&self.name)));
        let cells = |row: &Row| {
            let earlier = earlier.and_then(|table| table.rows.iter().find(|other| other.name == row.name));
            let cell = |column: &&str| Some(row.get(column)?.cell(earlier.and_then(|row| row.get(column)?.value)));
            [row.name.clone()].into_iter().chain(columns.iter().map(cell).map(Option::unwrap_or_default)).collect()
        };
        let heading = [""].iter().chain(&columns).map(|&column| column.to_owned()).collect();
        let mut lines: Vec<Vec<String>> = [heading].into_iter().chain(self.rows.iter().map(cells)).collect();

        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).fold(2, usize::max);
        let widths: Vec<_> = (0..=columns.len()).map(width).collect();
        let rule = |(column, &width): (usize, &usize)| "-".repeat(width - 1) + if column == 0 { "-" } else { ":" };
        lines.insert(1, widths.iter().enumerate().map(rule).collect());
        let padded = |(column, cell): (usize, &String)| match (column, widths[column]) {
            (0, width) => format!("| {cell:width$} |"),
            (_, width) => format!(" {cell:>width$} |"),
        };
        lines.iter().map(|line| line.iter().enumerate().map(padded).collect::<String>() + "\n").collect()
    }

    /// Those that have a value in some row.
    fn columns(&self) -> Vec<&str> {
        let mut columns = Vec::new();
        for Figure { column, .. } in self.rows.iter().flat_map(|row| &row.figures) {
            let has_value = |row: &Row| row.get(column).is_some_and(|figure| figure.value.is_some());
            if !columns.contains(&column.as_str()) && self.rows.iter().any(has_value) {
                columns.push(column);
            }
        }
        columns
    }

    pub(super) fn shortfalls(&self) -> impl Iterator<Item = String> {
        let figures = self.rows.iter().flat_map(|row| row.figures.iter().map(move |figure| (&row.name, figure)));
        figures.filter_map(|(row, figure)| {
            let (value, aim) = figure.miss()?;
            Some(format!("{row}: \"{}\" is {}, and should be {aim}.", figure.column, digits(value)))
        })
    }
}

/// Three significant digits, or all the whole ones, without zeros after the last decimal.
pub fn digits(value: f64) -> String {
    let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 6.0) as usize;
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(time: f64, substeps: f64) -> Table {
        let row = Row::new("a").count("n", substeps).figure("none", None).aimed("ms", time, Aim::AtMost(2.0));
        Table { name: "t".to_owned(), rows: vec![row] }
    }

    #[test]
    fn a_miss_is_bold_and_listed_and_an_empty_column_is_left_out() {
        assert_eq!(
            table(2.5, 4.0).markdown(None),
            "|    |  n |      ms |\n| -- | -: | ------: |\n| a  |  4 | **2.5** |\n"
        );
        assert!(table(2.5, 4.0).shortfalls().eq(["a: \"ms\" is 2.5, and should be at most 2."]));
        assert_eq!(table(2.0, 4.0).shortfalls().count(), 0);
    }

    #[test]
    fn a_saved_run_comes_back_to_be_compared_with() {
        let saved = serde_json::to_string(&Report { tables: vec![table(2.0, 3.0)], ..Report::new() }).unwrap();
        let text = table(1.5, 4.0).markdown(Some(&serde_json::from_str(&saved).unwrap()));
        assert!(text.ends_with("| 4 (was 3) | 1.5 (-25%) |\n"), "{text}");
    }

    #[test]
    fn figures_have_three_digits() {
        assert_eq!([0.012345, 1.5, 100.0, 1234.6, 0.0].map(digits), ["0.0123", "1.5", "100", "1235", "0"]);
    }
}
