//! Puts a run's figures into the manual, between the marks `<!-- NAME -->` and `<!-- end -->`.

use std::path::Path;

use super::{Report, chart, write_whole};
use crate::Outcome;
use crate::measure::SECTIONS;

impl Report {
    /// Tables that the run lacks stay as they are, and so do the page's machine and its list of misses.
    pub fn publish(&self, docs: &Path) -> Outcome {
        let file = docs.join("performance.md");
        let mut page = std::fs::read_to_string(&file)?;
        for table in &self.tables {
            replace(&mut page, &table.name, &table.markdown(None))?;
        }
        if SECTIONS.iter().all(|section| self.table(section.name).is_some()) {
            replace(&mut page, "machine", &format!("{}\n", self.machine))?;
            replace(&mut page, "behind", &self.shortfalls())?;
        }
        if let Some(speed) = self.table("speed") {
            write_whole(&docs.join("images/speed.svg"), &chart::draw(speed)?)?;
        }
        write_whole(&file, &page)
    }
}

fn replace(page: &mut String, name: &str, text: &str) -> Outcome {
    let mark = format!("<!-- {name} -->\n");
    let start = page.find(&mark).ok_or_else(|| format!("the page has no place for `{name}`"))? + mark.len();
    let length = page[start..].find("<!-- end -->").ok_or_else(|| format!("the place for `{name}` has no end"))?;
    page.replace_range(start..start + length, &format!("\n{text}\n"));
    Ok(())
}

#[test]
fn only_what_lies_between_the_marks_is_replaced() {
    let mut page = "A\n<!-- x -->\nold\n<!-- end -->\nB\n<!-- y -->\n<!-- end -->\n".to_owned();
    replace(&mut page, "x", "new\n").unwrap();
    assert_eq!(page, "A\n<!-- x -->\n\nnew\n\n<!-- end -->\nB\n<!-- y -->\n<!-- end -->\n");
    assert!(replace(&mut page, "z", "").is_err());
}

#[test]
fn the_manual_has_a_place_for_every_table() {
    let mut page = include_str!("../../../docs/performance.md").replace('\r', "");
    for name in SECTIONS.map(|section| section.name).into_iter().chain(["machine", "behind"]) {
        replace(&mut page, name, "").unwrap();
    }
}
