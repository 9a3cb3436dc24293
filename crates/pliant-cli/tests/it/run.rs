use serde_json::json;

use crate::{DROP, Desk};

#[test]
fn a_trace_keeps_the_first_frame_every_kth_and_the_last() {
    let lines = Desk::with(&[("drop.toml", DROP)]).trace("run drop.toml --every 20");
    let frames: Vec<_> = lines.iter().map(|line| line["frame"].as_u64().unwrap()).collect();
    assert_eq!(frames, [0, 20, 40, 60, 80, 90]);
    assert_eq!((&lines[5]["time"], &lines[0]["step_ms"]), (&json!(1.5), &json!(0.0)));
    assert!(lines[1]["step_ms"].as_f64().unwrap() > 0.0);

    assert_eq!(lines[0]["actors"]["ball"]["mass"], 2.0);
    assert!(lines[1]["actors"]["ball"].get("mass").is_none() && lines[0]["actors"]["floor"].get("mass").is_none());
    let speed = lines[1]["actors"]["ball"]["velocity"][1].as_f64().unwrap();
    assert!((speed + 9.81 / 3.0).abs() < 1e-3, "{speed}");

    // The landing falls between two kept frames, and is reported once.
    let events: Vec<_> = lines.iter().map(|line| line["events"].as_array().unwrap().len()).collect();
    assert_eq!(events, [0, 0, 1, 0, 0, 0]);
    assert_eq!(lines[2]["events"][0], json!({ "type": "touch_found", "actors": ["floor", "ball"] }));
    let contact = &lines[5]["contacts"][0];
    assert_eq!(contact["actors"], json!(["floor", "ball"]));
    assert!((contact["force"][1].as_f64().unwrap() + 2.0 * 9.81).abs() < 0.2, "{contact}");
}

#[test]
fn the_thread_count_changes_no_hash() {
    let desk = Desk::with(&[]);
    let hashes = |threads: u32| -> Vec<_> {
        let lines = desk.trace(&format!("demo bodies --frames 20 --every 10 --threads {threads}"));
        lines.iter().map(|line| line["hash"].clone()).collect()
    };
    let serial = hashes(1);
    assert_eq!(serial, hashes(3));
    assert!(serial[0] != serial[1] && serial[1] != serial[2]);
}

#[test]
fn recording_a_page_changes_no_hash() {
    let desk = Desk::with(&[]);
    let last = |more: &str| desk.trace(&format!("demo dress --frames 15 --every 15{more}")).remove(1);
    let (plain, watched) = (last(""), last(" --out a.html"));
    assert!(plain["hash"] == watched["hash"] && plain["contacts"] != json!([]));
}

#[test]
fn one_run_writes_every_kind_of_file() {
    let desk = Desk::with(&[("drop.toml", DROP)]);
    let said =
        desk.exits(0, "run drop.toml --frames 3 --size 64x48 --view -20,40 --out a.PNG --out a.html --out a.jsonl --out a.gif --out a.glb");
    assert!(said.out.starts_with("drop: 3 frames (0.05 s) of 2 actors") && said.out.contains("wrote a.html"));
    assert_eq!(said.err, "");
    assert_eq!(desk.read("a.PNG")[12..24], *b"IHDR\0\0\0\x40\0\0\0\x30");
    assert!(desk.read("a.html").starts_with(b"<!doctype html>"));
    assert!(desk.read("a.gif").starts_with(b"GIF89a\x40\0\x30\0") && desk.read("a.glb").starts_with(b"glTF"));
    assert_eq!(desk.files(), 6);
}

#[test]
fn a_refused_run_leaves_older_output_as_it_was() {
    let desk = Desk::with(&[("drop.toml", DROP), ("bad.toml", &DROP.replace("0.5", "-1")), ("old.jsonl", "precious")]);
    for (arguments, words) in [
        ("bad.toml", "radius"),
        ("absent.toml", "absent.toml"),
        ("drop.toml --out absent/a.png", "folder does not exist"),
        ("drop.toml --out a.mp4", ".png, .gif, .glb"),
        ("drop.toml --out a.gif --frames 900000000", "limit"),
        ("drop.toml --out a.glb --frames 900000000", "limit"),
        ("drop.toml --resume a.snapshot", "a.snapshot"),
        ("drop.toml --out a.html --frames 900000000", "limit"),
        ("drop.toml --every 0", "--every"),
        ("drop.toml --threads 0", "--threads"),
        ("drop.toml --size 0x9", "limit"),
    ] {
        let said = desk.exits(2, &format!("run --out old.jsonl {arguments}"));
        assert!(said.err.contains(words), "{}", said.err);
        assert_eq!((desk.read("old.jsonl").as_slice(), desk.files()), (&b"precious"[..], 3));
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_older_output_as_it_was() {
    let desk = Desk::with(&[("drop.toml", DROP), ("old.jsonl", "precious")]);
    let mut command = desk.command("run drop.toml --frames 1000000000 --every 100000 --out old.jsonl");
    let mut child = command.stderr(std::process::Stdio::null()).spawn().unwrap();
    // Its draft appears once it is ready for the signal.
    while desk.files() < 3 && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!((desk.read("old.jsonl").as_slice(), desk.files()), (&b"precious"[..], 2));
}
