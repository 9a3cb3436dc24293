//! `web/test` also gives a file to Khronos's validator.

use gltf::animation::Property;
use gltf::animation::util::ReadOutputs;
use pliant_geometry::glam::Vec3;
use pliant_io::Scene;
use pliant_view::{Animation, Frame, Stage};

/// Two triangles with a UV seam between them, and a ball. All fall for four frames of 0.1 s, but the ball is removed.
fn falling() -> gltf::Gltf {
    let folder = tempfile::tempdir().unwrap();
    let obj = "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nvt 0 0\nvt 1 0.25\nf 1/1 2/1 3/1\nf 1/2 3/2 4/2";
    std::fs::write(folder.path().join("a.obj"), obj).unwrap();
    let text = "world = { air_density = 0, frame_rate = 10, substeps = 200, gravity = [0, -10, 0] }
        rigid_body = [{ name = 'ball', shape = { type = 'sphere', radius = 1 }, position = [9, 0, 0] }]
        cloth = [{ name = 'sheet', mesh = 'a.obj' }]
        action = [{ time = 0.2, remove = 'ball' }]";
    let mut scene = Scene::parse(text, Some(folder.path())).unwrap();
    let mut animation = Animation::new(&Stage::of(&scene), &Frame::of(&scene)).unwrap();
    for _ in 0..4 {
        scene.step().unwrap();
        animation.add(&Frame::of(&scene)).unwrap();
    }
    assert!(animation.check_room(5000).is_err());
    let mut file = Vec::new();
    animation.write(&mut file).unwrap();
    gltf::Gltf::from_slice(&file).unwrap()
}

#[test]
fn cloth_keeps_its_uvs_and_morphs_through_its_frames() {
    let file = falling();
    let sheet = file.nodes().find(|node| node.name() == Some("sheet")).unwrap();
    let primitive = sheet.mesh().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| file.blob.as_deref());
    // An OBJ file's v runs up the texture, and glTF's down.
    let uvs: Vec<_> = reader.read_tex_coords(0).unwrap().into_f32().collect();
    assert_eq!(uvs, [[[0.0, 1.0]; 3], [[1.0, 0.75]; 3]].concat());
    for (frame, (moves, ..)) in (1..).zip(reader.read_morph_targets()) {
        let drop = Vec3::NEG_Y * 5.0 * (0.1 * frame as f32).powi(2);
        assert!(moves.unwrap().all(|moved| drop.abs_diff_eq(moved.into(), 0.005)));
    }

    let channel = file.animations().flat_map(|all| all.channels()).find(|c| c.target().node().index() == sheet.index());
    let channel = channel.unwrap();
    let outputs = channel.reader(|_| file.blob.as_deref()).read_outputs();
    let Some(ReadOutputs::MorphTargetWeights(weights)) = outputs else { panic!("it has no weights") };
    let expected = (0..5).flat_map(|frame| (1..5).map(move |target| f32::from(frame == target)));
    assert!(weights.into_f32().eq(expected));
}

#[test]
fn a_body_moves_until_it_is_removed_and_then_has_no_size() {
    let file = falling();
    let times = |property| -> Vec<f32> {
        let channel = file.animations().flat_map(|all| all.channels()).find(|c| c.target().property() == property);
        channel.unwrap().reader(|_| file.blob.as_deref()).read_inputs().unwrap().collect()
    };
    assert_eq!((times(Property::Translation), times(Property::Scale)), (vec![0.0, 0.1, 0.2], vec![0.0, 0.3]));
}
