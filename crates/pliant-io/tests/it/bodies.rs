use std::f64::consts::PI;

use pliant::glam::Vec3;
use pliant_io::Scene;
use serde_json::json;

use crate::{BALL, FLOOR, assert_near, body, run, scene, trace};

#[test]
fn angles_turn_about_x_then_y_then_z() {
    for rotation in ["[90, 90, 0]", "[450, -270, 0]", "[0.5, 0.5, -0.5, 0.5]"] {
        let scene = scene(&format!("{BALL}rotation = {rotation}"));
        assert_near(body(&scene, "ball").pose().transform_point(Vec3::Y), [1.0, 0.0, 0.0], 1e-6);
    }
}

#[test]
fn a_scale_stretches_shapes_and_their_offsets_along_the_bodys_axes() {
    let shape = "{ type = 'box', size = [1, 2, 3], position = [1, 0, 0], rotation = [0, 0, 90] }";
    let scene = scene(&format!("[[rigid_body]]\nname = 'box'\nshape = {shape}\nscale = [10, 1, -1]\ndensity = 2"));
    let body = body(&scene, "box");
    assert_near(body.bounds().size(), [20.0, 1.0, 3.0], 1e-4);
    assert_near(body.center_of_mass(), [10.0, 0.0, 0.0], 1e-5);
    assert_near([body.mass().into()], [120.0], 1e-3);
}

#[test]
fn keyframes_are_interpolated_and_held_at_both_ends() {
    let motion = "[{ time = 0.5, position = [2, 0, 0] }, { time = 1.5, rotation = [0, 90, 0] }]";
    let mut scene = scene(&format!("{BALL}kind = 'kinematic'\nposition = [0, 4, 0]\nmotion = {motion}"));
    for (frames, share) in [(0, 0.0), (30, 0.0), (15, 0.25), (45, 1.0), (30, 1.0)] {
        run(&mut scene, frames);
        let (pose, angle) = (body(&scene, "ball").pose(), share * PI / 2.0);
        assert_near(pose.translation, [2.0 - 2.0 * share, 4.0 * share, 0.0], 1e-6);
        assert_near(pose.transform_vector(Vec3::Z).as_dvec3(), [angle.sin(), 0.0, angle.cos()], 1e-5);
    }
    assert_eq!(body(&scene, "ball").velocity(), Vec3::ZERO);
}

#[test]
fn a_motor_turns_a_hinge_to_a_limit_in_degrees() {
    let joint = "name = 'j'\ntype = 'hinge'\na = 'ball'\nanchor = [0, 0, 0]\naxis = [0, 1, 0]";
    let mut scene =
        scene(&format!("{BALL}[[joint]]\n{joint}\nlimits = [-inf, 90]\nmotor = {{ speed = 3, max_force = 5e3 }}"));
    run(&mut scene, 60);
    assert_near(body(&scene, "ball").pose().transform_point(Vec3::Z), [1.0, 0.0, 0.0], 0.02);
}

#[test]
fn an_action_is_done_before_the_first_step_at_or_after_its_time() {
    let joint = "[[joint]]\nname = 'rope'\ntype = 'distance'\na = 'ball'\nanchor = [0, 2, 0]\n";
    let remove = |time, name| format!("[[action]]\ntime = {time}\nremove = '{name}'\n");
    let mut scene = scene(&[BALL, joint, &remove(0.21, "ball"), &remove(0.1, "rope"), &remove(0.3, "ball")].concat());
    run(&mut scene, 13);
    assert_near([body(&scene, "ball").velocity().y.into()], [-9.81 * 7.0 / 60.0], 0.02);
    let [first, last] = trace(scene, 10);
    assert!(first["actors"]["ball"].is_object() && last["actors"] == json!({}));
}

#[test]
fn a_compound_touches_once_and_its_forces_add_up() {
    let foot = |x| format!("{{ type = 'sphere', radius = 0.5, position = [{x}, 0.5, 0] }}");
    let bench = format!("{FLOOR}[[rigid_body]]\nname = 'bench'\nmass = 10\nshapes = [{}, {}]\n", foot(-1), foot(1));
    let [_, resting] = trace(scene(&bench), 30);
    assert_eq!(resting["contacts"].as_array().unwrap().len(), 1);
    assert_near([resting["contacts"][0]["force"][1].as_f64().unwrap()], [-98.1], 1.0);

    let [_, gone] = trace(scene(&format!("{bench}[[action]]\ntime = 0.2\nremove = 'bench'")), 30);
    let event = |kind| json!({ "type": kind, "actors": ["floor", "bench"] });
    assert_eq!(gone["events"], json!([event("touch_found"), event("touch_lost")]));
}

#[test]
fn a_file_saved_on_windows_finds_its_meshes() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("art")).unwrap();
    std::fs::write(folder.path().join("art/wedge.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4")
        .unwrap();
    let text =
        "\u{feff}[[rigid_body]]\r\nname = 'é'\r\nshape = { type = 'convex', mesh = 'art\\wedge.obj' }\r\nscale = 2\r\n";
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        std::fs::write(folder.path().join("scene.TOML"), bytes).unwrap();
        let scene = Scene::load(folder.path().join("scene.TOML")).unwrap();
        assert_near([body(&scene, "é").mass().into()], [8000.0 / 6.0], 0.01);
    }
}

#[test]
fn only_a_deep_start_between_bodies_that_collide_is_warned_about() {
    let warnings = |keys: &str| scene(&format!("{FLOOR}{BALL}{keys}")).warnings().len();
    let keys = ["position = [0, 0.1, 0]", "position = [0, 0.49, 0]", "mask = 0", "trigger = true", "kind = 'static'"];
    assert_eq!(keys.map(warnings), [1, 0, 0, 0, 0]);
}
