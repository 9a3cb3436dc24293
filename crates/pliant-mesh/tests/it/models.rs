//! Skins and clips.

use std::f32::consts::FRAC_1_SQRT_2;

use base64::prelude::{BASE64_STANDARD, Engine};
use pliant_geometry::glam::Vec3;
use pliant_mesh::{Error, Model};
use serde_json::{Value, json};

/// A triangle on a hip at the origin and a knee at y = 1, whose last corner they share; and a hat on the knee.
pub fn leg() -> Value {
    let bind = |y: f32| [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -y, 0.0, 1.0];
    let arrays: [(&str, usize, &[f32]); 8] = [
        ("VEC3", 3, &[0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 1.0, 1.0, 0.0]),
        ("VEC4", 3, &[0.0, 99.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0]),
        ("VEC4", 3, &[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 2.0, 0.0, 0.0]),
        ("MAT4", 2, &[bind(0.0), bind(1.0)].concat()),
        ("SCALAR", 2, &[1.0, 3.0]),
        // No turn, and then a quarter turn about z, written the long way round.
        ("VEC4", 2, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -FRAC_1_SQRT_2, -FRAC_1_SQRT_2]),
        ("VEC3", 2, &[0.0, 0.0, 0.0, 4.0, 0.0, 0.0]),
        // x = (t - 1)³, with its slopes.
        ("VEC3", 6, &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 12.0, 0.0, 0.0, 8.0, 0.0, 0.0, 0.0, 0.0, 0.0]),
    ];
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    for (kind, count, numbers) in arrays {
        accessors.push(
            json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "count": count, "type": kind }),
        );
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }
    let clip = |name, node, path, output, curve| {
        let channels = [
            json!({ "sampler": 0, "target": { "node": node, "path": path } }),
            json!({ "target": { "path": "weights" } }),
        ];
        json!({ "name": name, "channels": channels, "samplers": [{ "input": 4, "output": output, "interpolation": curve }] })
    };
    json!({
        "nodes": [
            { "name": "armature", "children": [1, 2] },
            { "name": "leg", "mesh": 0, "skin": 0, "translation": [50, 0, 0] },
            { "name": "hip", "children": [3] },
            { "name": "knee", "translation": [0, 1, 0], "children": [4] },
            { "name": "hat", "mesh": 1, "translation": [0, 0, 5] },
        ],
        "meshes": [
            { "primitives": [{ "attributes": { "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 } }] },
            { "primitives": [{ "attributes": { "POSITION": 0 } }] },
        ],
        "skins": [{ "joints": [2, 3], "inverseBindMatrices": 3 }],
        "animations": [
            clip("bend", 3, "rotation", 5, "LINEAR"),
            clip("hop", 2, "translation", 6, "STEP"),
            clip("dash", 2, "translation", 7, "CUBICSPLINE"),
        ],
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "byteLength": bytes.len(), "uri": format!("data:;base64,{}", BASE64_STANDARD.encode(&bytes)) }],
    })
}

pub fn parse(file: &Value) -> Result<Model, Error> {
    Model::from_bytes(file.to_string().as_bytes())
}

#[track_caller]
fn assert_at(model: &Model, (clip, time): (&str, f64), vertex: usize, expected: [f32; 3]) {
    let joints = model.joints(model.clip(clip).ok(), time);
    let found = model.skin(|_, _| true).unwrap().posed(&joints).nth(vertex).unwrap();
    assert!(found.abs_diff_eq(Vec3::from(expected), 1e-5), "{found} is not {expected:?}");
}

#[test]
fn clips_step_turn_and_curve_and_hold_at_their_ends() {
    let model = parse(&leg()).unwrap();
    assert_at(&model, ("bend", 0.0), 1, [0.0, 2.0, 0.0]);
    assert_at(&model, ("bend", 1.5), 1, [-22.5f32.to_radians().sin(), 1.0 + 22.5f32.to_radians().cos(), 0.0]);
    assert_at(&model, ("bend", 9.0), 2, [0.5, 1.5, 0.0]);
    assert_at(&model, ("hop", 2.9), 0, [0.0; 3]);
    assert_at(&model, ("hop", 3.0), 0, [4.0, 0.0, 0.0]);
    assert_at(&model, ("dash", 2.5), 0, [3.375, 0.0, 0.0]);
    assert_eq!((model.clips()[0].duration(), model.clips()[0].looped(7.0)), (3.0, 1.0));
}

#[test]
fn an_object_on_a_bone_is_placed_against_the_bind_pose() {
    let mut file = leg();
    file["nodes"][3]["rotation"] = json!([1, 0, 0, 0]);
    let model = parse(&file).unwrap();
    let hat = &model.parts()[model.part("hat").unwrap()];
    assert_eq!((hat.is_skinned, hat.mesh.positions()[0]), (false, [0.0, 1.0, 5.0]));
    assert_at(&model, ("", 0.0), 3, [0.0, 1.0, -5.0]);
    assert_eq!(model.bones()[model.bone("knee").unwrap() as usize].parent, Some(0));
}

#[test]
fn a_turned_and_scaled_armature_carries_the_mesh() {
    let mut file = leg();
    file["nodes"][0]["rotation"] = json!([FRAC_1_SQRT_2, 0, 0, FRAC_1_SQRT_2]);
    file["nodes"][0]["scale"] = json!([0.1, 0.1, 0.1]);
    let model = parse(&file).unwrap();
    assert_at(&model, ("bend", 3.0), 1, [-0.1, 0.0, 0.1]);
    let doubled = model.scaled([2.0; 3]).unwrap();
    assert_at(&doubled, ("bend", 3.0), 1, [-0.2, 0.0, 0.2]);
    assert!((model.armature_scale() - 0.1).abs() < 1e-6 && doubled.armature_scale() == 1.0);
    assert!(doubled.bones()[1].bind.translation.abs_diff_eq(Vec3::new(0.0, 0.2, 0.0), 1e-6));
}

#[test]
fn unknown_names_list_the_known_ones() {
    let model = parse(&leg()).unwrap();
    assert_eq!(
        model.clip("run").unwrap_err().to_string(),
        "there is no clip `run`; the file has `bend`, `hop`, `dash`"
    );
    assert_eq!(model.bone("toe").unwrap_err().to_string(), "there is no bone `toe`; the file has `hip`, `knee`");
    assert_eq!(model.part("cape").unwrap_err().to_string(), "there is no object `cape`; the file has `leg`, `hat`");
}

#[test]
fn the_mannequin_is_covered_by_its_capsules() {
    let skin = Model::mannequin().skin(|_, _| true).unwrap();
    let capsules = skin.fit_capsules();
    assert!((13..=26).contains(&capsules.len()));
    for &point in skin.mesh().positions() {
        let spheres = capsules.iter().flat_map(|capsule| {
            let ([a, b], [r, s]) = (capsule.ends, capsule.radii);
            (0..=20).map(move |k| k as f32 / 20.0).map(move |t| (a.lerp(b, t), r + (s - r) * t))
        });
        let outside = spheres.map(|(center, radius)| center.distance(point.into()) - radius).fold(f32::MAX, f32::min);
        assert!(outside < 0.02, "{point:?} is {outside} outside");
    }
}
