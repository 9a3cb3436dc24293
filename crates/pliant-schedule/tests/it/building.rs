use pliant_schedule::{BuildError, Graph, Job, Repeat};

struct A;
struct B;

fn job(name: &str) -> Job {
    Job::new(name, |_| {})
}

fn diamond() -> Graph {
    let graph = Graph::builder()
        .then(job("fill").writes::<A>())
        .then(job("left").reads::<A>())
        .then(job("right").reads::<A>().writes::<B>())
        .then(job("clear").writes::<A>());
    graph.build().unwrap()
}

#[test]
fn edges_follow_from_conflicts_and_readers_stay_independent() {
    let expected = [("fill", "left"), ("fill", "right"), ("left", "clear"), ("right", "clear")];
    assert_eq!(diamond().edges().collect::<Vec<_>>(), expected);
}

#[test]
fn an_inserted_job_must_be_ordered_against_all_that_it_conflicts_with() {
    let mut graph = diamond();
    let error = graph.insert(job("mine").reads::<A>().after("fill")).unwrap_err();
    assert_eq!(error.to_string(), "jobs `clear` and `mine` conflict over A; order them with `after` or `before`");
    graph.insert(job("mine").reads::<A>().after("fill").before("left")).unwrap();
    assert_eq!(graph.jobs().collect::<Vec<_>>(), ["fill", "mine", "left", "right", "clear"]);
}

#[test]
fn a_cycle_is_listed_in_its_order() {
    let error = diamond().insert(job("mine").after("left").before("fill")).unwrap_err();
    assert_eq!(error, BuildError::Cycle(["left", "mine", "fill"].map(String::from).into()));
    assert_eq!(diamond().insert(job("mine").after("mine")), Err(BuildError::Cycle(vec!["mine".into()])));
}

#[test]
fn names_must_be_known_and_distinct() {
    let unknown = diamond().insert(job("mine").before("lfet")).unwrap_err();
    assert_eq!(unknown.to_string(), "there is no job named `lfet`; the jobs are: fill, left, right, clear, mine");
    assert_eq!(diamond().insert(job("left")), Err(BuildError::DuplicateName("left".into())));
    let twice = Repeat::new("all", |items: &mut Vec<u8>| items, |_| 1).each("x", |_, _| {}).last("x", |_, _| {});
    assert_eq!(diamond().insert(twice), Err(BuildError::DuplicateName("x".into())));
}

#[test]
fn a_job_that_another_depends_on_cannot_be_removed() {
    let mut graph = diamond();
    graph.insert(job("mine").after("left")).unwrap();
    let with_mine = graph.to_dot();
    assert!(matches!(graph.remove("left"), Err(BuildError::UnknownJob { .. })));
    assert_eq!(graph.to_dot(), with_mine);
    assert_eq!(graph.remove("mine").unwrap().name(), "mine");
    assert_eq!(graph.to_dot(), diamond().to_dot());
}

#[test]
fn the_number_of_jobs_has_a_limit() {
    let builder = (0..1025).fold(Graph::builder(), |graph, index| graph.then(job(&index.to_string())));
    assert_eq!(builder.build().unwrap_err(), BuildError::TooManyJobs { limit: 1024 });
}

#[test]
fn the_picture_shows_the_subgraph_and_keeps_names_as_text() {
    let rounds = Repeat::new("rounds", |items: &mut Vec<A>| items, |_| 1).reads::<B>();
    let rounds = rounds.each("one", |_, _| {}).each("two", |_, _| {}).first("start", |_, _| {});
    let dot = Graph::builder().then(job("say \"hi\\").writes::<B>()).then(rounds).build().unwrap().to_dot();
    for line in [
        r#"job0_0 [label="say \"hi\\\nwrites B"];"#,
        r#"label="rounds\nreads B\nwrites Vec<A>";"#,
        r#"job1_0 [label="start"];"#,
        "job1_2 -> job1_1 [style=dashed",
        "job0_0 -> job1_0 [lhead=cluster1];",
    ] {
        assert!(dot.contains(line), "{line} is not in {dot}");
    }
}
