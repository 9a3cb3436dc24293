use pliant_io::{Demo, Scene, limits};

use crate::{BALL, assert_refused};

#[test]
fn a_wrong_key_of_a_body_is_named_with_its_line() {
    for (line, words) in [
        ("masss = 1", "rigid_body `ball`: unknown key `masss`; did you mean `mass`?"),
        ("zzz = 1", "rigid_body `ball`: unknown key `zzz`; expected one of `name`, `kind`"),
        ("mass = 0", "rigid_body `ball`: the mass must be"),
        ("mass = '2'", "rigid_body `ball`, key `mass`: expected a finite number, not '2'"),
        ("position = [0, nan, 0]", "rigid_body `ball`, key `position`: expected a finite number, not nan"),
        ("position = [0, 0]", "rigid_body `ball`, key `position`: expected a list of 3 numbers, not a list of 2"),
        ("rotation = [0, 0, 0, 2]", "rigid_body `ball`, key `rotation`: a quaternion must have length 1"),
        ("kind = 'Static'", "rigid_body `ball`, key `kind`: unknown value `Static`; did you mean `static`?"),
        ("group = -1", "rigid_body `ball`, key `group`: expected a whole number"),
        ("scale = [1, 0, 1]", "rigid_body `ball`, key `scale`: a scale cannot be 0"),
        ("material = 'silk'", "rigid_body `ball`, key `material`: unknown material `silk`"),
        ("color = 'red'", "rigid_body `ball`, key `color`: expected a colour"),
        ("motion = [{ time = 0 }]", "rigid_body `ball`, key `motion`: only a kinematic body"),
        ("shapes = []", "rigid_body `ball`, key `shapes`: it cannot be given together with `shape`"),
        ("mass = ", ""),
    ] {
        assert_refused(&format!("{BALL}{line}\n"), &format!("line 4: {words}"));
    }
}

#[test]
fn other_mistakes_say_what_to_do() {
    for (text, words) in [
        (BALL.replace("name", "nme"), "`name` is missing; is `nme` a slip for it?"),
        (BALL.replace("radius = 0.5", "radius = 1, size = 1"), "key `shape`: unknown key `size`"),
        (BALL.replace("rigid_body", "rigidbody"), "did you mean `rigid_body`?"),
        (BALL.replace("[[rigid_body]]", "[rigid_body]"), "in double brackets"),
        (BALL.repeat(2), "line 5: key `rigid_body.name`: the name `ball` is used twice"),
        (BALL.replace("'sphere', radius = 0.5", "'mesh', mesh = 'a.obj'"), "can name no file"),
        (format!("{BALL}kind = 'kinematic'\nmotion = [{{ time = 1 }}, {{ time = 1 }}]"), "times must increase"),
        (format!("{BALL}[[action]]\ntime = 1\nremove = 'bal'"), "did you mean `ball`?"),
        ("[material.m]\n\nrestitution = 2".into(), "line 3: material `m`: "),
        (r#"mesh = "art\dress.obj""#.into(), "write a path with /"),
        ("[world]\nframes =\u{a0}4".into(), "no-break"),
        ("[[cloth]]\nname = “cape”".into(), "curly quotes"),
        ("[material]\nrestitution = 1".into(), "[material.rubber]"),
        ("[world]\nframe_rate = 0".into(), "line 2: key `world.frame_rate`"),
        ("[world]\nframes = 4e9".into(), "limit"),
        (" ".repeat(limits::SCENE_BYTES + 1), "limit"),
        (format!("a = {}", "[".repeat(100_000)), "line 1: "),
    ] {
        assert_refused(&text, words);
    }
}

#[test]
fn a_demo_without_any_one_line_loads_or_names_a_line() {
    let lines: Vec<_> = Demo::named("bodies").unwrap().source().lines().collect();
    for gap in 0..lines.len() {
        if let Err(error) = Scene::parse(&[&lines[..gap], &lines[gap + 1..]].concat().join("\n"), None) {
            assert!(error.place().line.is_some(), "{error}");
        }
    }
}
