//! The critical path of a job. Sleeps last at least as long as asked, so these bounds hold under any load.

use std::thread::sleep;
use std::time::Duration;

use pliant_schedule::{Executor, Graph, Job};

#[test]
fn a_span_has_the_serial_part_and_the_longest_index_of_each_loop() {
    const NAP: Duration = Duration::from_millis(2);
    let job = Job::new("naps", |context| {
        sleep(NAP);
        let workers = context.workers();
        workers.for_each(2, |_| workers.for_each(3, |_| sleep(NAP)));
    });
    let mut graph = Graph::builder().then(job).build().unwrap();
    graph.set_timed(true);
    for _ in 0..2 {
        graph.run(&Executor::serial(), []).unwrap();
        let timing = graph.timings().next().unwrap();
        assert!(timing.span >= 2 * NAP && timing.time - timing.span >= 5 * NAP, "{timing:?}");
    }
}
