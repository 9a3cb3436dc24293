//! `[[character]]`, `parent`, and the actions that go with them.

use pliant::glam::DVec3;
use serde_json::Value;

use crate::{BALL, assert_near, assert_refused, scene, trace};

const HERO: &str = "[[character]]\nname = 'hero'\nmannequin = true\n";
const CAPE: &str = "[[cloth]]\nname = 'cape'\nparent = 'hero'\ngrid = { size = [0.4, 0.8], vertices = [3, 5] }
position = [-0.2, 1.45, -0.15]\nrotation = [90, 0, 0]\npin = [0, 1, 2]\n";

fn point(line: &Value, actor: &str, vertex: usize) -> [f64; 3] {
    serde_json::from_value(line["actors"][actor]["positions"][vertex].clone()).unwrap()
}

#[test]
fn a_character_is_placed_scaled_and_given_colliders() {
    let keys = "animation = false\nscale = 2\nposition = [5, 0, 0]\nfit_capsules = false
colliders = [{ bone = 'shin.l', type = 'capsule', ends = [[0, 0, 0], [0, -0.5, 0]], radius = [0.2, 0.1] }]";
    let [first, _] = trace(scene(&format!("{HERO}{keys}")), 0);
    assert_near(point(&first, "hero", 0), [5.0, 3.6, 0.02], 1e-6);
    let capsules: Vec<([f64; 3], [f64; 3], f64, f64)> =
        serde_json::from_value(first["actors"]["hero"]["capsules"].clone()).unwrap();
    let [(knee, ankle, upper, lower)] = capsules[..] else { panic!("{capsules:?}") };
    assert_near(knee, [5.2, 1.0, 0.0], 1e-6);
    assert_near([ankle[1], upper, lower], [0.5, 0.2, 0.1], 1e-6);
}

#[test]
fn a_clip_loops_and_strokes_paint_limits() {
    let paint =
        "max_distance = [inf, { vertices = { min = [-1, 0, -1], max = [1, 0.7, 1] }, value = 0 }]\nbone = 'chest'";
    let [first, last] = trace(scene(&format!("{HERO}fit_capsules = false\n{CAPE}{paint}")), 42);
    for (actor, vertex) in [("hero", 0), ("hero", 500), ("cape", 0), ("cape", 14)] {
        assert_near(point(&last, actor, vertex), point(&first, actor, vertex), 1e-4);
    }
}

#[test]
fn a_teleport_takes_cloth_and_keyframes_along() {
    let walk = "animation = false\nmotion = [{ time = 0 }, { time = 1, position = [0, 0, 1] }]\n";
    let jump = "[[action]]\ntime = 0.5\nteleport = 'hero'\nposition = [100, 0, 0]\nrotation = [0, 90, 0]";
    let [_, last] = trace(scene(&format!("{HERO}{walk}{CAPE}{jump}")), 60);
    assert_near(point(&last, "cape", 1), [100.35, 1.45, 0.0], 1e-5);
}

#[test]
fn a_characters_own_object_becomes_cloth() {
    let sleeve = "[[cloth]]\nname = 'sleeve'\nparent = 'hero'\nobject = 'arm.l'\n[[action]]\ntime = 0\nfade = 'sleeve'\nblend = 0";
    let hero = format!("{HERO}position = [3, 0, 0]\nscale = 0.5\n");
    let ([_, bare], [_, dressed]) = (trace(scene(&hero), 10), trace(scene(&format!("{hero}{sleeve}")), 10));
    let count = |line: &Value, actor: &str| line["actors"][actor]["positions"].as_array().unwrap().len();
    assert_eq!(count(&bare, "hero"), count(&dressed, "hero") + count(&dressed, "sleeve"));
    // The body's 14 rings of 16 vertices come first.
    assert_near(point(&dressed, "sleeve", 100), point(&bare, "hero", 14 * 16 + 100), 1e-5);
}

#[test]
fn mistakes_are_named() {
    assert_refused(&format!("{HERO}animation = 'walk'"), "`run`, `kick`, `idle`");
    assert_refused(&format!("{HERO}hide = 'hat'"), "`body`, `arm.l`");
    assert_refused(&format!("{HERO}{CAPE}bone = 'neck'"), "`hips`, `chest`");
    assert_refused(&format!("{HERO}{CAPE}backstop = [0, 0]"), "15 vertices");
    assert_refused(&format!("{HERO}{CAPE}inertia = 2"), "from 0 to 1");
    assert_refused(&format!("{HERO}{CAPE}max_distance = {{ channel = 'red', range = [0, 1] }}"), "no vertex colours");
    assert_refused(&format!("{HERO}{CAPE}[[action]]\ntime = 0\nteleport = 'cape'"), "has a parent");
    assert_refused(&format!("{BALL}[[action]]\ntime = 0\nreset = 'ball'"), "with a `parent`");
    assert_refused(&CAPE.replace("parent = 'hero'", "backstop = 0"), "needs a `parent`");
}

#[test]
fn a_clip_is_eased_in_from_the_bind_pose() {
    let [still, eased, plain] =
        ["animation = false", "ease_in = 0.5", ""].map(|key| trace(scene(&format!("{HERO}{key}")), 31));
    let reach = |line| DVec3::from(point(line, "hero", 0)).distance(point(line, "hero", 600).into());
    assert_near([reach(&eased[0])], [reach(&still[0])], 1e-5);
    assert!((reach(&plain[0]) - reach(&still[0])).abs() > 1e-3);
    assert_eq!(point(&eased[1], "hero", 600), point(&plain[1], "hero", 600));
    assert_refused(&format!("{HERO}ease_in = -1"), "cannot be negative");
}

#[test]
fn a_long_cape_is_not_torn_between_the_legs() {
    let cape = CAPE.replace("[0.4, 0.8], vertices = [3, 5]", "[0.4, 1.2], vertices = [3, 13]").replace("90,", "100,");
    let [first, _] = trace(scene(&format!("{HERO}{cape}")), 0);
    let width = DVec3::from(point(&first, "cape", 36)).distance(point(&first, "cape", 38).into());
    assert_near([width], [0.4], 0.02);
}

#[test]
fn limbs_can_be_left_without_capsules() {
    let [first, _] = trace(scene(&format!("{HERO}animation = false\nfit_capsules = {{ except = ['arm.l'] }}")), 0);
    let capsules = first["actors"]["hero"]["capsules"].as_array().unwrap();
    let beside = |side: f64| capsules.iter().filter(|capsule| side * capsule[0][0].as_f64().unwrap() > 0.18).count();
    assert!(beside(1.0) == 0 && beside(-1.0) >= 2, "{capsules:?}");
    assert_refused(&format!("{HERO}fit_capsules = {{ except = 'arm' }}"), "there is no bone `arm`");
}
