//! Scenes that were written for a release, and that every later one must read.

use crate::{scene, trace};

#[test]
fn the_scene_of_the_first_release_means_what_it_did() {
    let sample = scene(include_str!("../samples/release-0.1.toml"));
    assert_eq!((sample.actors().len(), sample.frames(), sample.warnings().len()), (7, 12, 0));
    let [first, last] = trace(sample, 12);
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    let masses = first["actors"]["jelly"]["masses"].as_array().unwrap();
    assert!((masses.iter().map(number).sum::<f64>() - 500.0 * 0.4f64.powi(3)).abs() < 1e-3);
    assert!((number(&last["actors"]["pole"]["position"][2]) - 0.2).abs() < 1e-6);
    assert!((number(&last["actors"]["door"]["angular_velocity"][1]) - 1.0).abs() < 0.01);
    assert!((number(&last["actors"]["mat"]["positions"][3][1]) - 1.0).abs() < 1e-3);
    assert!(first["actors"]["gate"].is_object() && last["actors"]["gate"].is_null());
}
