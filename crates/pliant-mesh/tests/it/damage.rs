//! A damaged file gives an error or a valid mesh, and never a panic.

use pliant_geometry::SurfaceMesh;
use pliant_mesh::{Error, Reader, SurfaceFormat};
use serde_json::Value;

use crate::{gltf, models, obj};

fn assert_sound(result: Result<SurfaceMesh, Error>) {
    match result {
        Ok(mesh) => {
            assert!(mesh.positions().as_flattened().iter().all(|number| number.is_finite()));
            assert!(mesh.triangles().as_flattened().iter().all(|&vertex| (vertex as usize) < mesh.positions().len()));
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

#[test]
fn every_cut_and_every_changed_byte() {
    for (whole, format) in [(obj::SQUARE.into(), SurfaceFormat::Obj), (gltf::glb(), SurfaceFormat::Gltf)] {
        for at in 0..whole.len() {
            assert_sound(Reader::new().read_bytes(&whole[..at], format));
            for byte in [0, b'9', b'-', 0xff] {
                let mut damaged = whole.clone();
                damaged[at] = byte;
                assert_sound(Reader::new().read_bytes(&damaged, format));
            }
        }
    }
}

fn pointers_to_numbers(value: &Value, path: String) -> Vec<String> {
    let below = |key: &dyn ToString, item| pointers_to_numbers(item, format!("{path}/{}", key.to_string()));
    match value {
        Value::Number(_) => vec![path],
        Value::Array(items) => items.iter().enumerate().flat_map(|(key, item)| below(&key, item)).collect(),
        Value::Object(items) => items.iter().flat_map(|(key, item)| below(key, item)).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn every_wrong_number_in_a_gltf() {
    let mut whole = gltf::square();
    whole["meshes"][0]["primitives"][1] = serde_json::json!({ "indices": 4, "attributes": { "POSITION": 5 } });
    for pointer in pointers_to_numbers(&whole, String::new()) {
        for number in [0, 1, 2, 3, 5, 200, 5120, 5125, 5126, u32::MAX.into(), u64::MAX] {
            let mut damaged = whole.clone();
            *damaged.pointer_mut(&pointer).unwrap() = number.into();
            assert_sound(gltf::parse(&damaged));
        }
    }
}

#[test]
fn every_wrong_number_in_a_model() {
    let whole = models::leg();
    for pointer in pointers_to_numbers(&whole, String::new()) {
        for number in [0, 1, 2, 3, 4, 7, 200, 5121, u64::MAX] {
            let mut damaged = whole.clone();
            *damaged.pointer_mut(&pointer).unwrap() = number.into();
            let Ok(model) = models::parse(&damaged) else { continue };
            let (skin, joints) = (model.skin(|_, _| true).unwrap(), model.joints(Some(2), 2.0));
            assert_eq!((skin.posed(&joints).len(), joints.len()), (skin.mesh().positions().len(), skin.bones().len()));
        }
    }
}
