/// Why jobs do not make a graph.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// Two jobs, or two inner jobs of one subgraph, have this name.
    #[error("two jobs are named `{0}`")]
    DuplicateName(String),
    /// A job was named that is not in the graph.
    #[error("there is no job named `{name}`; the jobs are: {}", known.join(", "))]
    UnknownJob {
        /// The name that was asked for.
        name: String,
        /// The names that there are.
        known: Vec<String>,
    },
    /// Each of these jobs must run before the next, and the last before the first.
    #[error("these jobs wait for each other in a cycle: {}", .0.join(" -> "))]
    Cycle(Vec<String>),
    /// Two jobs conflict, and nothing says which goes first.
    #[error("jobs `{first}` and `{second}` conflict over {resource}; order them with `after` or `before`")]
    UnorderedConflict {
        /// The job that was added first.
        first: String,
        /// The job that was added later.
        second: String,
        /// The type that one writes and the other uses.
        resource: String,
    },
    /// There are more jobs than a graph can hold.
    #[error("the limit is {limit} jobs in a graph; use a parallel-for job for many items")]
    TooManyJobs {
        /// The most that it can hold.
        limit: usize,
    },
}

/// Why a run did not start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LendError {
    /// A job declares a resource that was not lent.
    #[error("job `{job}` needs a resource of type {resource}, and none was lent")]
    Missing {
        /// The job's name.
        job: String,
        /// The resource's type.
        resource: String,
    },
    /// Two resources have one type, so jobs could not tell them apart.
    #[error("resources {first} and {second} have the same type; wrap one in a type of its own")]
    Duplicate {
        /// The position of the one among those lent.
        first: usize,
        /// The position of the other.
        second: usize,
    },
}
