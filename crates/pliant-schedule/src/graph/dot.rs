//! The graph as a Graphviz picture.

use std::fmt::{self, Display, Formatter};

use super::Graph;
use crate::Job;
use crate::job::Phase;

impl Graph {
    /// The graph in Graphviz's DOT language. Each job is a box that lists what it reads and writes, and a repeated
    /// subgraph is a cluster with a dashed edge back to the start of its round.
    pub fn to_dot(&self) -> String {
        Dot(self).to_string()
    }
}

struct Dot<'a>(&'a Graph);

impl Display for Dot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(graph) = self;
        writeln!(f, "digraph jobs {{")?;
        writeln!(f, "  compound=true; fontname=\"sans-serif\"; fontsize=11;")?;
        writeln!(f, "  node [shape=box, style=rounded, fontname=\"sans-serif\", fontsize=11];")?;
        for &index in &graph.plan.order {
            match graph.job(index) {
                job if job.stages.is_empty() => writeln!(f, "  job{index}_0 [label={}];", label(job))?,
                job => cluster(f, index, job)?,
            }
        }
        for (from, to) in graph.plan.edges() {
            write!(f, "  job{from}_{} -> job{to}_0", graph.job(from).stages.len().saturating_sub(1))?;
            for (end, index) in [("ltail", from), ("lhead", to)] {
                if !graph.job(index).stages.is_empty() {
                    write!(f, " [{end}=cluster{index}]")?;
                }
            }
            writeln!(f, ";")?;
        }
        writeln!(f, "}}")
    }
}

fn cluster(f: &mut Formatter<'_>, index: usize, job: &Job) -> fmt::Result {
    writeln!(f, "  subgraph cluster{index} {{")?;
    writeln!(f, "    label={}; style=rounded;", label(job))?;
    for (position, stage) in job.stages.iter().enumerate() {
        writeln!(f, "    job{index}_{position} [label={}];", quoted(&stage.name))?;
        if position > 0 {
            writeln!(f, "    job{index}_{} -> job{index}_{position};", position - 1)?;
        }
    }
    let round = || job.stages.iter().map(|stage| stage.phase == Phase::Each);
    if let (Some(start), Some(end)) = (round().position(|each| each), round().rposition(|each| each)) {
        writeln!(f, "    job{index}_{end} -> job{index}_{start} [style=dashed, constraint=false];")?;
    }
    writeln!(f, "  }}")
}

fn label(job: &Job) -> String {
    let mut text = job.name.clone();
    for (verb, writes) in [("reads", false), ("writes", true)] {
        let accesses = job.accesses.iter().filter(|access| access.writes == writes);
        let resources: Vec<_> = accesses.map(|access| access.resource_name()).collect();
        if !resources.is_empty() {
            text += &format!("\n{verb} {}", resources.join(", "));
        }
    }
    quoted(&text)
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n"))
}
