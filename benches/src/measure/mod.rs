//! The tables, and what measures each row.

mod costs;
mod growth;
mod kernels;
mod native;
mod speed;
mod threads;

pub use native::print_frames;
use pliant_scenes::Benchmark;
pub use speed::SPEED_UP;

use crate::Outcome;
use crate::bench::Bench;
use crate::report::Row;

pub struct Section {
    pub name: &'static str,
    pub tasks: fn() -> Vec<Task>,
}

pub const SECTIONS: [Section; 7] = [
    Section { name: "speed", tasks: || for_each_scene(speed::contest) },
    Section { name: "native", tasks: || for_each_scene(native::compare) },
    Section { name: "threads", tasks: || for_each_scene(threads::scaling) },
    Section { name: "jobs", tasks: || for_each_scene(threads::work_and_path) },
    Section { name: "growth", tasks: growth::tasks },
    Section { name: "costs", tasks: costs::tasks },
    Section { name: "kernels", tasks: kernels::tasks },
];

type Measure = dyn FnOnce(&Bench) -> Outcome<Vec<Row>>;

/// One measurement, which gives one row or a few.
pub struct Task {
    /// The scene whose name chooses it.
    pub scene: &'static str,
    pub run: Box<Measure>,
}

impl Task {
    fn new<R: IntoIterator<Item = Row>>(scene: &'static str, run: impl FnOnce(&Bench) -> Outcome<R> + 'static) -> Self {
        Self { scene, run: Box::new(|bench| Ok(run(bench)?.into_iter().collect())) }
    }
}

fn for_each_scene(measure: fn(&Bench, &'static str) -> Outcome<Row>) -> Vec<Task> {
    Benchmark::NAMES.map(|scene| Task::new(scene, move |bench| Ok([measure(bench, scene)?]))).into()
}
