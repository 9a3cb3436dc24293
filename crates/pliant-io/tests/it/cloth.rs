use std::path::Path;

use pliant::glam::Vec3;
use pliant::{ClothRef, Collision, CookOptions, Fabric, SurfaceMesh};
use pliant_fabric::PhaseKind;
use pliant_io::{Handle, Scene};
use serde_json::json;

use crate::{BALL, FLOOR, assert_near, assert_refused, run, scene, trace};

const SHEET: &str = "[[cloth]]\nname = 'sheet'\ngrid = { size = [2, 1], vertices = [3, 2] }\n";

/// Two unit squares that are not joined. The first has a red top edge.
const SQUARES: &str = "
o left\nv 0 0 0 1 0 0\nv 1 0 0 .9 .1 0\nv 1 -1 0 1 1 1\nv 0 -1 0 1 1 1\nf 1 2 3 4
o right\nv 2 0 0 1 1 1\nv 3 0 0 1 1 1\nv 3 -1 0 1 1 1\nv 2 -1 0 1 1 1\nf 5 6 7 8
";

fn cloth<'a>(scene: &'a Scene, name: &str) -> ClothRef<'a> {
    let Handle::Cloth(id) = scene.actor(name).unwrap() else { panic!("`{name}` is not a cloth") };
    scene.world().cloth(id).unwrap()
}

fn pins(scene: &Scene) -> Vec<u32> {
    cloth(scene, "sheet").pins().collect()
}

fn beside(files: &[(&str, &[u8])], keys: &str) -> Result<Scene, pliant_io::Error> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    Scene::parse(&format!("[[cloth]]\nname = 'sheet'\n{keys}"), Some(Path::new(folder.path())))
}

#[test]
fn scale_comes_before_rotation_and_position() {
    let [first, last] =
        trace(scene(&format!("{SHEET}scale = [1, 1, 3]\nrotation = [90, 0, 0]\nposition = [5, 4, 0]")), 1);
    let corner: [f64; 3] = serde_json::from_value(first["actors"]["sheet"]["positions"][5].clone()).unwrap();
    assert_near(corner, [7.0, 1.0, 0.0], 1e-5);
    assert_eq!(first["actors"]["sheet"]["triangles"], json!([[0, 3, 4], [0, 4, 1], [1, 4, 5], [1, 5, 2]]));
    assert!(last["actors"]["sheet"].get("triangles").is_none());
}

#[test]
fn every_key_reaches_the_cloth() {
    let keys = "area_density = 0.5\nthickness = 0.01\nstretch_stiffness = [inf, 70]\nshear_stiffness = 3
        bend_stiffness = 0\ntethers = false\ndrag = 2\nlift = 0.5\nwind = [1, 2, 3]\ngravity_scale = -1\ndamping = 4
        collision = 'vertices'\nvelocity = [0, 0, 6]\nload = [{ vertices = [0, 1], mass = 2 }, { vertices = 1, mass = 1 }]";
    let scene = scene(&format!("[world]\nwind = [7, 0, 0]\nair_density = 2\n{SHEET}{keys}"));
    let (sheet, world) = (cloth(&scene, "sheet"), scene.world());
    let springs = sheet.stiffness();
    assert_eq!([springs.vertical, springs.horizontal, springs.shear, springs.bend], [f32::INFINITY, 70.0, 3.0, 0.0]);
    assert_eq!([sheet.thickness(), sheet.drag(), sheet.lift(), sheet.gravity_scale()], [0.01, 2.0, 0.5, -1.0]);
    assert_eq!((sheet.tethers(), sheet.collision(), sheet.damping()), (false, Collision::Vertices, 4.0));
    assert_eq!((sheet.wind(), world.wind().x, world.air_density()), (Some(Vec3::new(1.0, 2.0, 3.0)), 7.0, 2.0));
    assert_near([sheet.mass().into(), sheet.velocity().z.into()], [6.0, 6.0], 1e-5);
}

#[test]
fn edges_are_vertical_along_the_worlds_gravity() {
    let vertical = |text: &str| {
        let scene = scene(text);
        cloth(&scene, "sheet").fabric().constraints().filter(|edge| edge.kind == PhaseKind::Vertical).count()
    };
    assert_eq!(vertical(&format!("{SHEET}rotation = [90, 0, 0]")), 3);
    assert_eq!(vertical(&format!("{SHEET}rotation = [0, 0, 90]")), 4);
    assert_eq!(vertical(&format!("[world]\ngravity = [1, 0, 0]\n{SHEET}")), 4);
    assert_eq!(vertical(&format!("[world]\ngravity = [0, 0, 0]\n{SHEET}rotation = [0, 0, 90]")), 4);
}

#[test]
fn a_pin_box_is_in_the_world_and_may_be_flat() {
    let placed = format!("{SHEET}rotation = [90, 0, 0]\nposition = [10, 3, 0]\nscale = 2\n");
    assert_eq!(pins(&scene(&format!("{placed}pin = {{ min = [12, 1, 0], max = [inf, 1, 0] }}"))), [4, 5]);
    assert_eq!(pins(&scene(&format!("{placed}pin = [5, {{ min = [0, 0, -1], max = [10, 9, 1] }}, 0]"))), [0, 3, 5]);
    let missed = scene(&format!("{placed}pin = {{ min = [0, 0, 0], max = [1, 1, 1] }}"));
    assert!(missed.warnings()[0].to_string().contains("between [10.000, 1.000, "), "{}", missed.warnings()[0]);
}

#[test]
fn pins_can_be_painted_and_a_loose_piece_is_warned_about() {
    let load = |keys: &str| beside(&[("a.obj", SQUARES.as_bytes())], &format!("mesh = 'a.obj'\n{keys}")).unwrap();
    let both = load("pin = { color = '#ff0000' }");
    assert_eq!(pins(&both), [0, 1]);
    assert!(both.warnings()[0].to_string().contains("the piece with vertex 4 has no pin"));
    assert_eq!(pins(&load("pin = { color = '#ff0000', tolerance = 0 }")), [0]);
    assert_eq!(["", "pin = 0\nobject = 'left'", "scale = 100"].map(|keys| load(keys).warnings().len()), [0, 0, 1]);
}

#[test]
fn only_equal_cloths_share_a_fabric() {
    let keys = ["pin = [0, 1]", "pin = [1, 0]\nposition = [5, 0, 0]\ndrag = 2", "pin = [0]", "pin = [0, 1]\nscale = 2"];
    let entry = |(number, keys)| format!("{}{keys}\n", SHEET.replace("sheet", &format!("{number}")));
    let scene = scene(&keys.iter().enumerate().map(entry).collect::<String>());
    let shares = |name| cloth(&scene, name).fabric().same(cloth(&scene, "0").fabric());
    assert_eq!(["1", "2", "3"].map(shares), [true, false, false]);
}

#[test]
fn a_cooked_file_brings_its_pins_and_can_be_scaled() {
    let mesh = SurfaceMesh::grid([1.0, 1.0], [2, 2]).unwrap();
    let file = Fabric::cook(&mesh, &CookOptions::new().pin([0, 1])).unwrap().to_bytes();
    let load = |bytes: &[u8], keys: &str| beside(&[("a.fabric", bytes)], &format!("fabric = 'a.fabric'\n{keys}"));
    let mut scene = load(&file, "scale = 2\ndamping = 5").unwrap();
    run(&mut scene, 480);
    assert_near(cloth(&scene, "sheet").position(3).unwrap(), [2.0, -2.0, 0.0], 0.05);
    assert_eq!(pins(&load(&file, "pin = [3]").unwrap()), [3]);
    assert!(load(&file[..40], "").unwrap_err().to_string().contains("a.fabric: the file is damaged"));
}

#[test]
fn a_physx_stream_keeps_its_rest_values_times_the_scale() {
    // Three particles, and one vertical constraint of length 0.5 between the first two.
    let stream = [1, 3, 1, 1, 0, 1, 0, 1, 0.5_f32.to_bits(), 0, 1].map(u32::to_le_bytes).concat();
    let files = [("a.physx-fabric", &stream[..]), ("a.obj", b"v 0 0 0\nv 0 -1 0\nv 1 0 0\nf 1 2 3")];
    let scene = beside(&files, "fabric = 'a.physx-fabric'\nmesh = 'a.obj'\npin = [0]\nscale = 3").unwrap();
    assert_eq!(cloth(&scene, "sheet").fabric().rest_values(), [1.5]);
    assert!(scene.warnings()[0].to_string().contains("0.500 times the mesh's"));
    // This one was cooked from the mesh at half its size.
    let scene = beside(&files, "fabric = 'a.physx-fabric'\nmesh = 'a.obj'\npin = [0]\nscale = 0.5").unwrap();
    assert!(cloth(&scene, "sheet").fabric().rest_values() == [0.5] && scene.warnings().is_empty());
    assert!(beside(&files, "fabric = 'a.physx-fabric'").unwrap_err().to_string().contains("give its `mesh`"));
}

#[test]
fn a_wrong_key_of_a_cloth_is_named_with_its_line() {
    for (line, words) in [
        ("pin = [6]", ", key `pin`: there is no vertex 6"),
        ("pin = [0.5]", ", key `pin`: expected a whole number"),
        ("pin = { min = [0, 0, 0] }", ", key `pin`: `max` is missing"),
        ("pin = { min = [0, 1, 0], max = [1, 0, 1] }", ", key `pin.max`: it must be at least `min`"),
        ("pin = { color = '#ff0000' }", ", key `pin.color`: the mesh has no vertex colours"),
        ("area_density = -1", ": the area density must be"),
        ("thicknes = 1", ": unknown key `thicknes`; did you mean `thickness`?"),
        ("bend_stiffness = -1", ", key `bend_stiffness`: expected 0 or more"),
        ("stretch_stiffness = [1]", ", key `stretch_stiffness`: expected a list of 2"),
        ("load = { vertices = [0], mass = -1 }", ": the load must be"),
        ("youngs_modulus = 1e6", ", key `youngs_modulus`: only FEM cloth"),
        ("never_pushes = ['shet']", ", key `never_pushes`: unknown actor `shet`"),
        ("never_pushes = 'sheet'", ", key `never_pushes`: it names itself"),
        ("mass = 1", ", key `mass`: a cloth gets its mass from `area_density`"),
        ("fabric = \"art\\new.fabric\"", ", key `fabric`: a backslash"),
        ("fabric = 7", ", key `fabric`: expected text"),
    ] {
        assert_refused(&format!("{SHEET}{line}\n"), &format!("line 4: cloth `sheet`{words}"));
    }
    assert_refused(&SHEET.replace("[3, 2]", "[4e9, 4e9]"), "over the limit of 8388608 vertices");
    assert_refused(&SHEET.replace("[3, 2]", "[1, 2]"), "at least 2");
}

#[test]
fn cloth_that_starts_deep_in_a_body_is_warned_about() {
    let warnings = |body: &str, keys: &str| scene(&format!("{body}{SHEET}{keys}")).warnings().len();
    let keys = ["position = [0, -0.5, 0]", "position = [0, -0.01, 0]", "position = [0, -0.5, 0]\nmask = 0"];
    assert_eq!(keys.map(|keys| warnings(FLOOR, keys)), [1, 0, 0]);
    assert_eq!(["", "position = [0, 0.5, 0]"].map(|keys| warnings(BALL, keys)), [1, 0]);
}

#[test]
fn only_an_extreme_mass_on_an_attachment_is_warned_about() {
    let tie = "[[attachment]]\nname = 'a'\na = { actor = 'sheet', vertices = [0] }\nb = { actor = 'ball', points = [[0, 1, 0]] }";
    let warnings = |keys: &str| scene(&format!("{SHEET}{BALL}position = [0, -1, 0]\n{keys}\n{tie}")).warnings().len();
    assert_eq!(["mass = 40", "mass = 1e5", "kind = 'kinematic'"].map(warnings), [0, 1, 0]);
}

#[test]
fn too_few_substeps_are_warned_about_once_they_show() {
    let warnings = |world: &str| {
        let strip =
            "grid = { size = [0.02, 1], vertices = [2, 150] }\nrotation = [90, 0, 0]\npin = [0, 1]\ntethers = false";
        let mut scene = scene(&format!("[world]\nframe_rate = 5\n{world}\n[[cloth]]\nname = 'strip'\n{strip}"));
        run(&mut scene, 2);
        scene.run_warnings().len()
    };
    assert_eq!(["substeps = 1", ""].map(warnings), [1, 0]);
}
