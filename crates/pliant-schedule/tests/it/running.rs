use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Barrier};
use std::time::Duration;

use pliant_schedule::{Context, Executor, Graph, Job, LendError, Repeat};

use crate::executors;

#[derive(Default)]
struct Item {
    rounds: u32,
    log: Vec<String>,
}

fn logging_graph() -> Graph {
    let rounds = Repeat::new("rounds", |items: &mut Vec<Item>| items, |item| item.rounds)
        .reads::<char>()
        .last("end", |item, round| item.log.push(format!("end{}", round.index())))
        .each("a", |item, round| item.log.push(format!("a{}/{}", round.index(), round.count())))
        .each("b", |item, round| item.log.push(round.read::<char>().to_string()))
        .first("start", |item, _| item.rounds -= 1);
    Graph::builder().then(rounds).build().unwrap()
}

fn items() -> Vec<Item> {
    [3, 1, 2].map(|rounds| Item { rounds, ..Item::default() }).into()
}

fn panic_message(graph: &mut Graph, executor: &Executor) -> String {
    let payload = catch_unwind(AssertUnwindSafe(|| graph.run(executor, [&mut 0u8]))).unwrap_err();
    *payload.downcast().unwrap()
}

#[test]
fn each_item_runs_its_own_number_of_rounds() {
    for executor in executors() {
        let mut items = items();
        logging_graph().run(&executor, [&mut items, &mut 'b']).unwrap();
        let logs: Vec<_> = items.iter().map(|item| item.log.join(" ")).collect();
        assert_eq!(logs, ["a0/2 b a1/2 b end2", "end0", "a0/1 b end1"], "{executor:?}");
    }
}

#[test]
fn timings_cover_inner_jobs_and_only_the_last_run() {
    let mut graph = logging_graph();
    graph.insert(Job::new("nap", |_| std::thread::sleep(Duration::from_millis(1))).after("rounds")).unwrap();
    graph.set_timed(true);
    for _ in 0..2 {
        graph.run(&Executor::eager(2), [&mut items(), &mut 'b']).unwrap();
    }
    let calls: Vec<_> = graph.timings().map(|timing| (timing.parent, timing.name, timing.calls)).collect();
    let inner = ["start", "a", "b", "end"].map(|name| (Some("rounds"), name, 3));
    assert_eq!(calls, [&[(None, "rounds", 1)], &inner[..], &[(None, "nap", 1)]].concat());
    assert!(graph.timings().last().unwrap().time >= Duration::from_millis(1));
}

#[test]
fn independent_jobs_run_at_the_same_time() {
    let barrier = Arc::new(Barrier::new(4));
    let meeting = (0..4).fold(Graph::builder(), |graph, index| {
        let barrier = barrier.clone();
        graph.then(Job::new(index.to_string(), move |_| _ = barrier.wait()).reads::<u8>())
    });
    let (mut meeting, executor) = (meeting.build().unwrap(), Executor::eager(4));
    for _ in 0..3 {
        // Long enough for the helpers to park, so that each has to be woken.
        std::thread::sleep(Duration::from_millis(20));
        assert_eq!(meeting.run(&executor, [&mut 0u8]), Ok(()));
    }
}

#[test]
fn a_panic_reaches_the_caller_and_the_graph_runs_again() {
    for executor in executors() {
        let fussy = |&mut item: &mut u32, _: &Context| assert!(item != 13, "{item} is unlucky");
        let mut graph = Graph::builder()
            .then(Job::new("beside", |_| {}))
            .then(Job::for_each("check", |items: &mut Vec<u32>| items, fussy))
            .then(Job::new("clear", |job| job.write::<Vec<u32>>().clear()).writes::<Vec<u32>>())
            .build()
            .unwrap();
        let mut items: Vec<u32> = (0..20).collect();
        let payload = catch_unwind(AssertUnwindSafe(|| graph.run(&executor, [&mut items]))).unwrap_err();
        assert_eq!(payload.downcast_ref::<String>().unwrap(), "13 is unlucky");
        assert_eq!(items.len(), 20, "a later job ran");
        items.remove(13);
        graph.run(&executor, [&mut items]).unwrap();
        assert!(items.is_empty());
    }
}

#[test]
fn a_job_is_held_to_its_declaration() {
    for (job, complaint) in [
        (Job::new("j", |job| _ = job.read::<u8>()), "did not declare that it reads u8"),
        (Job::new("j", |job| _ = job.write::<u8>()).reads::<u8>(), "did not declare that it writes u8"),
        (Job::new("j", |job| _ = job.read::<u8>()).reads::<u8>().writes::<u8>(), "read it through `write`"),
        (Job::new("j", |job| *job.write::<u8>() = *job.write::<u8>() / 2).writes::<u8>(), "asked twice"),
    ] {
        let message = panic_message(&mut Graph::builder().then(job).build().unwrap(), &Executor::serial());
        assert!(message.contains(complaint), "{message}");
    }
}

#[test]
fn nothing_runs_on_wrong_resources() {
    let (mut graph, mut items) = (logging_graph(), items());
    let missing = LendError::Missing { job: "rounds".into(), resource: "char".into() };
    assert_eq!(graph.run(&Executor::serial(), [&mut items]), Err(missing));
    let duplicate = LendError::Duplicate { first: 0, second: 2 };
    assert_eq!(graph.run(&Executor::serial(), [&mut 'a', &mut items, &mut 'b']), Err(duplicate));
    assert_eq!(items[0].rounds, 3);
}

#[test]
fn graphs_and_executors_can_be_shared_between_threads() {
    let executor = Executor::eager(3);
    let run = |mut graph: Graph| {
        let mut items = items();
        graph.run(&executor, [&mut items, &mut 'b']).unwrap();
        items[0].log.len()
    };
    std::thread::scope(|scope| {
        let runs = [(); 4].map(|()| logging_graph()).map(|graph| scope.spawn(|| run(graph)));
        assert_eq!(runs.map(|run| run.join().unwrap()), [5; 4]);
    });
}
