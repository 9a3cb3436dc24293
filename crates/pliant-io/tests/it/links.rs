use serde_json::json;

use crate::{BALL, assert_refused, run, scene, trace};

/// Four vertices and 0.2 kg, hanging straight down from the x axis.
const SHEET: &str = "[[cloth]]\nname = 'sheet'\ngrid = { size = [1, 1], vertices = [2, 2] }\nrotation = [90, 0, 0]\n";
const TOP: &str = "{ actor = 'sheet', vertices = [0, 1] }";
const RAIL: &str = "{ points = [[0, 0, 0], [1, 0, 0]] }";

fn tie(a: &str, b: &str, more: &str) -> String {
    format!("{SHEET}[[attachment]]\nname = 'tie'\na = {a}\nb = {b}\n{more}\n")
}

#[test]
fn a_trace_has_the_force_on_side_a() {
    for (a, b, sign) in [(TOP, RAIL, 1.0), (RAIL, TOP, -1.0)] {
        let [_, last] = trace(scene(&tie(a, b, "")), 10);
        assert!((last["attachments"]["tie"]["force"][1].as_f64().unwrap() - sign * 0.2 * 9.81).abs() < 0.01);
    }
}

#[test]
fn a_break_is_an_event_and_ends_the_keyframes_and_actions() {
    let moving = RAIL.replace(" }", ", motion = [{ time = 0 }, { time = 1, position = [0, 1, 0] }] }");
    let [_, last] = trace(scene(&tie(TOP, &moving, "breaking_force = 1\n[[action]]\ntime = 0.1\nremove = 'tie'")), 10);
    assert_eq!(
        last["events"],
        json!([{ "type": "attachment_broken", "actors": ["sheet", "sheet"], "attachment": "tie" }])
    );
    assert_eq!(last["attachments"], json!({}));
}

#[test]
fn keyframes_move_a_side_from_their_first_pose() {
    let keys =
        ", motion = [{ time = 0, position = [0, 0, 0] }, { time = 1, position = [0, 0, 3] }], position = [9, 9, 9] }";
    let [_, last] = trace(scene(&tie(TOP, &RAIL.replace(" }", keys), "")), 20);
    assert!((last["actors"]["sheet"]["positions"][0][2].as_f64().unwrap() - 1.0).abs() < 1e-4);
}

#[test]
fn filters_and_attachments_are_named_and_can_be_removed() {
    let filter = "[[element_filter]]\nname = 'hole'\na = { actor = 'sheet', counts = [1], indices = [1] }\nb = { actor = 'ball' }";
    let actions = "[[action]]\ntime = 0\nremove = 'hole'\n[[action]]\ntime = 0.01\nremove = 'tie'";
    let mut scene =
        scene(&tie("{ actor = 'ball' }", "{ actor = 'sheet' }", &format!("auto = 0\n{BALL}{filter}\n{actions}")));
    for (filters, attachments) in [(&["tie", "hole"][..], &["tie"][..]), (&["tie"], &["tie"]), (&[], &[])] {
        let answer = scene.explain("sheet", "ball").unwrap();
        assert!(
            answer.element_filters.iter().map(|&id| scene.element_filter_name(id).unwrap()).eq(filters.iter().copied())
        );
        assert!(
            answer.attachments.iter().map(|&id| scene.attachment_name(id).unwrap()).eq(attachments.iter().copied())
        );
        run(&mut scene, 1);
    }
}

#[test]
fn mistakes_say_what_to_do() {
    for (a, b, more, words) in [
        ("{ actor = 'sheet' }", RAIL, "", "`vertices` or `triangles` or `tetrahedra` or `points` is missing"),
        ("{ vertices = [0, 1] }", RAIL, "", "side a: a vertex target needs cloth or a soft body"),
        (
            "{ actor = 'sheet', vertices = [0, 4] }",
            RAIL,
            "",
            "side a: point 1 names vertex 4, but the actor has only 4",
        ),
        ("{ actor = 'sheet', triangles = [0] }", RAIL, "", "a triangle target needs coords"),
        ("{ actor = 'sheet', vertices = [0], position = [0, 0, 0] }", RAIL, "", "only `points` have a pose"),
        (TOP, "{ actor = 'shet', points = [[0, 0, 0]] }", "", "did you mean `sheet`?"),
        (TOP, RAIL, "auto = 0.1", "each side gives only its `actor`"),
        (TOP, RAIL, "damping = 1", "give a `stiffness` too"),
        (TOP, RAIL, "stiffness = -1", "stiffness must be above 0"),
        (TOP, RAIL, "breaking_forse = 1", "did you mean `breaking_force`?"),
    ] {
        assert_refused(&tie(a, b, more), words);
    }
}

#[test]
fn far_points_and_empty_filters_get_a_warning() {
    let empty =
        format!("{SHEET}[[element_filter]]\nname = 'none'\na = {{ actor = 'sheet' }}\nb = {{ actor = 'sheet' }}");
    for (text, words) in
        [(tie(TOP, &RAIL.replace("[1,", "[2,"), ""), "pair 1 start 1.000 m apart"), (empty, "covers nothing")]
    {
        let warnings: Vec<_> = scene(&text).warnings().iter().map(ToString::to_string).collect();
        assert!(warnings.len() == 1 && warnings[0].contains(words), "{warnings:?}");
    }
    assert!(scene(&tie(TOP, RAIL, "")).warnings().is_empty());
}

#[test]
fn a_flag_is_not_loaded_by_its_own_pole() {
    let text = "[[rigid_body]]\nname = 'pole'\nshape = { type = 'capsule', radius = 0.02, length = 2 }\nmass = 3
velocity = [0, 0, 2]\n[[cloth]]\nname = 'flag'\ngrid = { size = [1.2, 0.8], vertices = [37, 25] }
position = [0.022, 0.4, 0]\nrotation = [90, 0, 0]
[[attachment]]\nname = 'lacing'\na = { actor = 'flag' }\nb = { actor = 'pole' }\nauto = 0.005";
    let [_, last] = trace(scene(text), 1);
    // Free fall in n equal substeps covers (n + 1) / 2n of g t².
    let share = -last["actors"]["pole"]["position"][1].as_f64().unwrap() / (9.81 / 3600.0);
    let substeps = 1.0 / (2.0 * share - 1.0);
    assert!((1.0..20.0).contains(&substeps), "{substeps}");
}
