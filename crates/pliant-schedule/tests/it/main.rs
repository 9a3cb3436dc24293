//! The scheduler as a user sees it. Its synchronisation is also checked by the loom models in `src/team`.

mod allocation;
mod building;
mod loops;
mod properties;
mod running;
mod span;

use pliant_schedule::Executor;

/// Every kind of executor, with fewer threads than jobs and more threads than cores.
fn executors() -> Vec<Executor> {
    vec![
        Executor::serial(),
        Executor::with_threads(2),
        Executor::eager(2),
        Executor::eager(8),
        Executor::on_host(3, |helper| drop(std::thread::spawn(|| helper.run()))),
        #[cfg(feature = "rayon")]
        Executor::on_rayon(rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap().into()),
    ]
}
