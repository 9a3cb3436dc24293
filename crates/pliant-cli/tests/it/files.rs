use serde_json::json;

use crate::Desk;

/// Two unit squares, one above the other, each with its own copy of the seam between them.
const BANNER: &str = "
o upper\nv 0 0 0\nv 1 0 0\nv 1 -1 0\nv 0 -1 0\nf 1 2 3 4
o lower\nv 0 -1 0\nv 1 -1 0\nv 1 -2 0\nv 0 -2 0\nf 5 6 7 8
";

#[test]
fn inspect_counts_a_mesh_after_welding() {
    let desk = Desk::with(&[("banner.obj", BANNER)]);
    let expected = json!({ "vertices": 8, "particles": 6, "triangles": 4, "pieces": 1, "area": 2.0 });
    assert_eq!(desk.json("inspect banner.obj"), expected);
    assert_eq!(desk.json("inspect banner.obj --object lower")["vertices"], 4);
    assert!(desk.exits(0, "inspect banner.obj").out.contains("merged 2 duplicate vertices"));
    assert!(desk.exits(2, "inspect banner.obj --object middle").err.contains("`upper`, `lower`"));
}

#[test]
fn a_cooked_fabric_is_scaled_once_and_tethered_to_its_pins() {
    let desk = Desk::with(&[("banner.obj", BANNER)]);
    desk.exits(0, "cook banner.obj --scale 0.5 --pin 0,\t1 --out banner.fabric");
    let fabric = desk.json("inspect banner.fabric");
    assert_eq!(fabric["particles"], 6);
    assert_eq!(fabric["tether_lengths"], json!([0.0, 0.0, 0.5, 0.5, 1.0, 1.0]));
}

#[test]
fn bad_files_and_pins_are_refused() {
    let desk = Desk::with(&[("banner.obj", BANNER), ("torn.obj", "v 0 0 0\nf 1 1 9"), ("torn.fabric", "nonsense")]);
    for (arguments, words) in [
        ("cook banner.obj --pin 8 --out a.fabric", "banner.obj: pin 8"),
        ("cook banner.obj --scale 0 --out a.fabric", "scale"),
        ("cook banner.obj --out torn.obj", "must end in .fabric"),
        ("inspect torn.obj", "torn.obj:2: there is no vertex 9"),
        ("inspect torn.fabric", "torn.fabric: "),
        ("run banner.obj", "[[cloth]]\nname = \"banner\"\nmesh = \"banner.obj\""),
        ("inspect banner.fbx", ".obj, .gltf, .glb"),
    ] {
        let said = desk.exits(2, arguments);
        assert!(said.err.contains(words), "{}", said.err);
    }
    assert_eq!(desk.files(), 3);
}
