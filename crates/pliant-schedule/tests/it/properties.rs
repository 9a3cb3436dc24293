//! Random graphs against a plain statement of the ordering rules.

use std::sync::{Arc, LazyLock, Mutex};

use pliant_schedule::{BuildError, Executor, Graph, Job};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

struct Slot<const N: usize>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Use {
    None,
    Read,
    Write,
}

#[derive(Clone, Debug)]
struct Spec {
    uses: [Use; 3],
    in_sequence: bool,
    after: Vec<usize>,
    before: Vec<usize>,
}

/// A job's number, when it starts and again when it ends.
type Log = Arc<Mutex<Vec<usize>>>;

fn specs() -> impl Strategy<Value = Vec<Spec>> {
    (1usize..9).prop_flat_map(|count| {
        let one_use = prop_oneof![3 => Just(Use::None), 2 => Just(Use::Read), 1 => Just(Use::Write)];
        let names = || prop_oneof![6 => Just(vec![]), 1 => prop::collection::vec(0..count, 1..3)];
        let spec = (prop::array::uniform3(one_use), prop::bool::weighted(0.85), names(), names())
            .prop_map(|(uses, in_sequence, after, before)| Spec { uses, in_sequence, after, before });
        prop::collection::vec(spec, count)
    })
}

fn declare<const N: usize>(job: Job, spec: &Spec) -> Job {
    match spec.uses[N] {
        Use::None => job,
        Use::Read => job.reads::<Slot<N>>(),
        Use::Write => job.writes::<Slot<N>>(),
    }
}

fn build(specs: &[Spec], log: &Log) -> Result<Graph, BuildError> {
    let mut graph = Graph::builder();
    for (index, spec) in specs.iter().enumerate() {
        let log = log.clone();
        let mut job = Job::new(index.to_string(), move |_| {
            log.lock().unwrap().push(index);
            std::hint::black_box((0..2000).map(std::hint::black_box).sum::<u32>());
            log.lock().unwrap().push(index);
        });
        job = declare::<2>(declare::<1>(declare::<0>(job, spec), spec), spec);
        job = spec.after.iter().map(usize::to_string).fold(job, Job::after);
        job = spec.before.iter().map(usize::to_string).fold(job, Job::before);
        graph = if spec.in_sequence { graph.then(job) } else { graph.insert(job) };
    }
    graph.build()
}

fn conflict(a: &Spec, b: &Spec) -> bool {
    a.uses.iter().zip(&b.uses).any(|(&a, &b)| [a, b].contains(&Use::Write) && ![a, b].contains(&Use::None))
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |a| (0..count).map(move |b| (a, b)))
}

/// Whether each job must end before each other starts, by Warshall's closure.
fn precedence(specs: &[Spec]) -> Vec<Vec<bool>> {
    let mut precedes = vec![vec![false; specs.len()]; specs.len()];
    for (a, b) in pairs(specs.len()) {
        let declared = a < b && specs[a].in_sequence && specs[b].in_sequence && conflict(&specs[a], &specs[b]);
        precedes[a][b] = declared || specs[a].before.contains(&b) || specs[b].after.contains(&a);
    }
    for via in 0..specs.len() {
        pairs(specs.len()).for_each(|(a, b)| precedes[a][b] |= precedes[a][via] && precedes[via][b]);
    }
    precedes
}

static EXECUTORS: LazyLock<[Executor; 2]> = LazyLock::new(|| [Executor::serial(), Executor::eager(3)]);

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_graph_is_refused_or_runs_in_order(specs in specs()) {
        let (count, precedes, log) = (specs.len(), precedence(&specs), Log::default());
        let cyclic = (0..count).any(|job| precedes[job][job]);
        let unordered = |a: usize, b: usize| a != b && conflict(&specs[a], &specs[b]) && !precedes[a][b] && !precedes[b][a];
        let number = |name: &str| name.parse::<usize>().unwrap();
        match build(&specs, &log) {
            Err(BuildError::Cycle(jobs)) => {
                prop_assert!(jobs.iter().zip(jobs.iter().cycle().skip(1)).all(|(a, b)| precedes[number(a)][number(b)]));
            }
            Err(BuildError::UnorderedConflict { first, second, .. }) => {
                prop_assert!(!cyclic && unordered(number(&first), number(&second)));
            }
            Err(error) => prop_assert!(false, "{error}"),
            Ok(mut graph) => {
                prop_assert!(!cyclic && !pairs(count).any(|(a, b)| unordered(a, b)));
                let mut edges: Vec<_> = graph.edges().map(|(a, b)| (number(a), number(b))).collect();
                edges.sort_unstable();
                let direct = |&(a, b): &(usize, usize)| precedes[a][b] && !(0..count).any(|via| precedes[a][via] && precedes[via][b]);
                prop_assert_eq!(edges, pairs(count).filter(direct).collect::<Vec<_>>());
                for executor in EXECUTORS.iter() {
                    graph.run(executor, [&mut Slot::<0>, &mut Slot::<1>, &mut Slot::<2>]).unwrap();
                    let log = std::mem::take(&mut *log.lock().unwrap());
                    prop_assert!((0..count).all(|job| log.iter().filter(|&&entry| entry == job).count() == 2));
                    for (a, b) in pairs(count).filter(|&(a, b)| precedes[a][b]) {
                        prop_assert!(log.iter().rposition(|&entry| entry == a) < log.iter().position(|&entry| entry == b));
                    }
                }
            }
        }
    }
}
