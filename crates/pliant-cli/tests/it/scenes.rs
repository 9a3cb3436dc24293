use crate::{DROP, Desk};

#[test]
fn an_error_names_the_file_the_line_and_the_nearest_key() {
    let desk = Desk::with(&[("drop.toml", &DROP.replace("position", "postion"))]);
    let expected = "error: drop.toml:14: rigid_body `ball`: unknown key `postion`; did you mean `position`?";
    assert_eq!(desk.exits(2, "check drop.toml").err, format!("{expected}\n    14 | postion = [0, 1.5, 0]\n"));
}

#[test]
fn a_warning_does_not_fail_the_check() {
    let desk = Desk::with(&[("drop.toml", DROP), ("sunk.toml", &DROP.replace("1.5", "0"))]);
    assert_eq!(desk.exits(0, "check drop.toml").err, "");
    assert!(desk.exits(0, "check sunk.toml").err.starts_with("warning: sunk.toml:"));
}

#[test]
fn explain_gives_the_verdict_and_the_material() {
    let rubber = format!("{DROP}material = 'rubber'\n[material.rubber]\nrestitution = 0.5");
    let desk = Desk::with(&[("rubber.toml", &rubber), ("ghost.toml", &format!("{DROP}mask = 2"))]);
    let answer = desk.json("explain rubber.toml ball floor");
    assert!(answer["collide"] == true && answer["material"]["restitution"] == 0.25, "{answer}");
    let said = desk.exits(0, "explain ghost.toml ball floor").out;
    assert!(said.contains("do not collide") && said.contains("mask"), "{said}");
    assert!(desk.exits(2, "explain ghost.toml bal floor").err.contains("did you mean `ball`?"));
}

#[test]
fn the_graph_is_dot() {
    let dot = Desk::with(&[("drop.toml", DROP)]).exits(0, "graph drop.toml").out;
    assert!(dot.starts_with("digraph") && dot.contains("->") && dot.ends_with("}\n"));
}

#[test]
fn a_demo_is_listed_and_its_source_is_the_same_scene() {
    let desk = Desk::with(&[]);
    assert!(desk.exits(0, "demo").out.lines().any(|line| line.starts_with("bodies ")));
    assert!(desk.exits(2, "demo bodys").err.contains("did you mean `bodies`?"));
    std::fs::write(desk.path("mine.toml"), desk.exits(0, "demo bodies --source").out).unwrap();
    assert_eq!(desk.trace("run mine.toml --frames 2")[2]["hash"], desk.trace("demo bodies --frames 2")[2]["hash"]);
}
