//! Holds the crates to the table in `docs/architecture.md`, and builds each alone.

use std::collections::BTreeSet;

use crate::{Outcome, cargo, output_of, project_root, run_to_success};

/// What the crates above `pliant` in the table must not bring into a build, unless a feature asks for it.
const HEAVY: [&str; 6] = ["clap", "hecs", "rayon", "serde", "toml", "tracing"];
/// glTF is JSON.
const NEEDED: [(&str, &str); 1] = [("pliant-mesh", "serde")];

/// A row of the table.
#[derive(Debug, PartialEq)]
struct Layer {
    name: String,
    /// The crates that its row names, and those that they may use.
    may_use: BTreeSet<String>,
}

pub fn run() -> Outcome {
    let layers = read_table(&std::fs::read_to_string(project_root().join("docs/architecture.md"))?)?;
    let mut faults = Vec::new();
    for entry in project_root().join("crates").read_dir()? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !layers.iter().any(|layer| layer.name == name) && !manifest(&name)?.contains("publish = false") {
            faults.push(format!("{name} is not in the table of docs/architecture.md"));
        }
    }
    for Layer { name, may_use } in &layers {
        let ours = dependencies(name, &["--all-features"])?.into_iter().filter(|used| used.starts_with("pliant"));
        let forbidden = ours.filter(|used| !may_use.contains(used));
        faults.extend(forbidden.map(|used| format!("{name} uses {used}, which docs/architecture.md does not allow")));
    }
    for Layer { name, .. } in layers.iter().take_while(|layer| layer.name != "pliant") {
        let heavy = dependencies(name, &[])?.into_iter().filter(|used| HEAVY.contains(&used.as_str()));
        let needless = heavy.filter(|used| !NEEDED.contains(&(name, used)));
        faults.extend(needless.map(|used| format!("{name} brings in {used} without a feature")));
    }
    if !faults.is_empty() {
        return Err(faults.join("\nerror: ").into());
    }
    layers.iter().try_for_each(|layer| check_alone(&layer.name))
}

fn read_table(page: &str) -> Outcome<Vec<Layer>> {
    let full_name = |short: &str| match short.trim().trim_matches('`') {
        name if name.starts_with("pliant") => name.to_owned(),
        name => format!("pliant-{name}"),
    };
    let names = |list: &str| list.split(',').filter(|it| !it.trim().is_empty()).map(full_name).collect::<Vec<_>>();
    let mut layers: Vec<Layer> = Vec::new();
    for line in page.lines().filter(|line| line.starts_with("| `pliant")) {
        let [_, name, _, uses, _] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            return Err(format!("this row of docs/architecture.md does not have three cells: {line}").into());
        };
        let named = match uses.strip_prefix("all above") {
            Some(rest) => {
                let except = names(rest.trim().trim_start_matches("but"));
                layers.iter().map(|layer| layer.name.clone()).filter(|name| !except.contains(name)).collect()
            }
            None => names(uses),
        };
        let mut may_use = BTreeSet::new();
        for used in named {
            let above = layers.iter().find(|layer| layer.name == used);
            may_use.extend(above.ok_or_else(|| format!("{name} uses {used}, which is not above it"))?.may_use.clone());
            may_use.insert(used);
        }
        layers.push(Layer { name: full_name(name), may_use });
    }
    Ok(layers)
}

fn manifest(name: &str) -> Outcome<String> {
    Ok(std::fs::read_to_string(project_root().join("crates").join(name).join("Cargo.toml"))?)
}

/// Every package that a user of this one compiles for it.
fn dependencies(name: &str, features: &[&str]) -> Outcome<BTreeSet<String>> {
    let mut tree = cargo();
    tree.args(["tree", "--package", name, "--edges", "no-dev", "--prefix", "none"]).args(features);
    let packages = output_of(&mut tree, "cargo tree")?;
    Ok(packages.lines().skip(1).filter_map(|line| line.split(' ').next()).map(String::from).collect())
}

/// With no feature, and with each by itself. A build of the whole workspace would hide one that a crate fails to ask for.
fn check_alone(name: &str) -> Outcome {
    let manifest = manifest(name)?;
    let section = manifest.lines().skip_while(|line| *line != "[features]").skip(1);
    let entries = section.take_while(|line| !line.starts_with('[')).filter(|line| !line.starts_with('#'));
    let features = entries.filter_map(|line| Some(line.split_once(" = ")?.0));
    for feature in [""].into_iter().chain(features) {
        let what = format!("{name} with {}", if feature.is_empty() { "no feature" } else { feature });
        let mut check = cargo();
        check.args(["check", "--quiet", "--package", name, "--no-default-features", "--features", feature]);
        run_to_success(&mut check, &what)?;
        println!("{what} builds alone");
    }
    Ok(())
}

#[test]
fn a_crate_may_use_what_its_row_reaches_and_nothing_below_it() {
    let rows =
        "| `pliant-a` | | |\n| `pliant-b` | | |\n| `pliant` | | all above but b |\n| `pliant-c` | | `pliant` |\n";
    assert!(read_table(rows).unwrap()[3].may_use.iter().eq(["pliant", "pliant-a"]));
    assert!(read_table("| `pliant-a` | | b |\n| `pliant-b` | | |\n").is_err());
}
