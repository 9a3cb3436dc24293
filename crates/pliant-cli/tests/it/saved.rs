//! Snapshots, recordings and completions.

use pliant::{RigidBody, Shape, World};
use serde_json::Value;

use crate::Desk;

/// A cart with keyframes is teleported, and a ball is removed later.
const SCENE: &str = r#"
[[rigid_body]]
name = "cart"
kind = "kinematic"
shape = { type = "box", size = [1, 0.2, 1] }
motion = [{ time = 0, position = [0, 0, 0] }, { time = 1, position = [1, 0, 0] }]

[[rigid_body]]
name = "ball"
shape = { type = "sphere", radius = 0.1 }
position = [0, 0.3, 0]

[[cloth]]
name = "flag"
grid = { size = [0.5, 0.5], vertices = [5, 5] }
position = [0, 1, 0]
pin = [0, 4]
parent = "cart"

[[action]]
time = 0.1
teleport = "cart"
position = [0, 0, 0.2]

[[action]]
time = 0.5
remove = "ball"
"#;

fn state(line: &Value) -> [&Value; 3] {
    [&line["frame"], &line["hash"], &line["actors"]]
}

#[test]
fn a_resumed_run_and_its_replay_end_as_an_unbroken_run_does() {
    let desk = Desk::with(&[("a.toml", SCENE)]);
    let whole = desk.trace("run a.toml --frames 40");
    for pause in [0, 6, 7, 30, 31] {
        desk.exits(0, &format!("run a.toml --frames {pause} --out a.snapshot"));
        let resumed = desk.trace("run a.toml --frames 40 --resume a.snapshot --out a.recording --out a.html");
        let replayed = desk.trace("replay a.recording --threads 3");
        for trace in [resumed, replayed] {
            assert_eq!(state(&trace[0])[..2], state(&whole[pause])[..2]);
            assert_eq!(state(trace.last().unwrap()), state(&whole[40]));
        }
    }
    assert!(desk.exits(0, "replay a.recording").out.contains("every frame matches"));
}

#[test]
fn a_snapshot_must_suit_the_scene() {
    let (renamed, faster) = (SCENE.replace("flag", "banner"), format!("world.frame_rate = 90\n{SCENE}"));
    let desk = Desk::with(&[("a.toml", SCENE), ("renamed.toml", &renamed), ("faster.toml", &faster)]);
    desk.exits(0, "run a.toml --frames 5 --out a.snapshot --out a.recording");
    assert_eq!(
        desk.json("inspect a.recording"),
        serde_json::json!({ "solver_version": pliant::SOLVER_VERSION, "actors": 3, "frames": 5 })
    );
    std::fs::write(desk.path("windy.toml"), format!("world.wind = [1, 0, 0]\n{SCENE}")).unwrap();
    for (scene, is_edited) in [("a", false), ("windy", true)] {
        let said = desk.exits(0, &format!("run {scene}.toml --resume a.snapshot --frames 6")).err;
        assert_eq!(said.contains("have changed since the snapshot"), is_edited, "{said}");
    }
    for (arguments, cause) in [
        ("run renamed.toml --resume a.snapshot", "differ at `banner`"),
        ("run faster.toml --resume a.snapshot", "60 frames a second"),
        ("run a.toml --resume a.snapshot --frames 3", "starts at frame 5"),
        ("run a.toml --resume a.recording", "not a Pliant snapshot"),
        ("run a.snapshot", "--resume"),
        ("run a.recording", "pliant replay"),
        ("replay a.snapshot", "not a Pliant recording"),
        ("replay a.recording --frames 6", "ends at frame 5"),
    ] {
        let said = desk.exits(2, arguments).err;
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn a_programs_recording_is_named_and_a_difference_is_found() -> Result<(), pliant::Error> {
    let (desk, mut world) = (Desk::with(&[]), World::new());
    world.start_recording();
    let mut hashes = Vec::new();
    for x in 0..4 {
        world.add(RigidBody::dynamic(Shape::sphere(0.1)?).position([x.into(), 0.0, 0.0]))?;
        world.step(0.01)?;
        hashes.push(world.hash());
    }
    let mut file = world.stop_recording()?.to_bytes();
    std::fs::write(desk.path("a.recording"), &file).unwrap();
    let last = desk.trace("replay a.recording --out a.gif --out a.png --out a.glb --out a.html").pop().unwrap();
    assert!(last["actors"]["body 3"].is_object() && (last["time"].as_f64().unwrap() - 0.04).abs() < 1e-6);

    let at = file.windows(8).position(|bytes| bytes == hashes[2].to_be_bytes()).unwrap();
    file[at + 7] ^= 1;
    let checksum = crc32fast::hash(&file[12..]);
    file[8..12].copy_from_slice(&checksum.to_le_bytes());
    std::fs::write(desk.path("b.recording"), &file).unwrap();
    assert!(desk.exits(1, "replay b.recording").err.contains("frame 3 is the first"));
    assert!(desk.exits(0, "replay b.recording --keep-going").err.contains("warning: frame 3"));
    Ok(())
}

#[test]
fn completions_know_the_commands() {
    let desk = Desk::with(&[]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(desk.exits(0, &format!("completions {shell}")).out.contains("keep-going"));
    }
}
