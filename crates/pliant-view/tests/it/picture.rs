use pliant_geometry::{Pose, SurfaceMesh};
use pliant_view::{Actor, Error, Frame, Picture, Placement, Stage, Viewpoint};

use crate::{RED, ball_on_floor, frame};

const WIDTH: usize = 150;
const HEIGHT: usize = 100;

fn pixels((stage, frame): &(Stage, Frame), pitch: f32) -> Vec<[u8; 3]> {
    let picture = Picture::new(WIDTH as u32, HEIGHT as u32).unwrap().viewpoint(Viewpoint { yaw: 0.0, pitch });
    picture.pixels(stage, frame).unwrap()
}

fn is_red(&[red, green, _]: &[u8; 3]) -> bool {
    red / 2 > green
}

#[test]
fn a_ball_is_a_disc_in_the_middle_that_fills_most_of_the_height() {
    let pixels = pixels(&ball_on_floor("ball", 0.0), 30.0);
    let red: Vec<_> = (0..pixels.len()).filter(|&k| is_red(&pixels[k])).map(|k| [k % WIDTH, k / WIDTH]).collect();
    let span =
        |axis: usize| red.iter().fold((usize::MAX, 0), |(low, high), at| (low.min(at[axis]), high.max(at[axis])));
    let [(left, right), (top, bottom)] = [0, 1].map(span);
    assert!((left + right).abs_diff(WIDTH - 1) <= 1 && (top + bottom).abs_diff(HEIGHT - 1) <= 1);
    let diameter = (bottom - top + 1) as f64;
    assert!((75.0..90.0).contains(&diameter));
    assert!((red.len() as f64 / (std::f64::consts::FRAC_PI_4 * diameter * diameter) - 1.0).abs() < 0.04);
}

#[test]
fn the_shadow_falls_away_from_the_sun() {
    // From above, with the sun at the lower left.
    let pixels = pixels(&ball_on_floor("ball", 0.0), 89.0);
    let (lit, shaded) = (pixels[85 * WIDTH + 38], pixels[15 * WIDTH + 112]);
    assert!(!is_red(&lit) && !is_red(&shaded));
    assert!(f32::from(shaded[1]) < 0.8 * f32::from(lit[1]), "{shaded:?} against {lit:?}");
}

#[test]
fn a_scene_looks_the_same_far_from_the_origin() {
    assert!(pixels(&ball_on_floor("ball", 0.0), 30.0) == pixels(&ball_on_floor("ball", 1e7), 30.0));
}

#[test]
fn cloth_shows_from_both_sides_and_survives_a_lost_vertex() {
    let sheet = SurfaceMesh::grid([1.0, 1.0], [9, 9]).unwrap();
    let mut points: Vec<_> = sheet.positions().iter().map(|point| point.map(f64::from)).collect();
    points[0][1] = f64::NAN;
    let mut stage = Stage::new("sheet");
    stage.add(Actor::cloth("sheet", &sheet).colors(&[RED]));
    let scene = (stage, frame(vec![Placement::Points(points)]));
    for pitch in [60.0, -60.0] {
        assert!(is_red(&pixels(&scene, pitch)[HEIGHT / 2 * WIDTH + WIDTH / 2]));
    }
}

#[test]
fn removed_actors_are_not_drawn() {
    let (stage, _) = ball_on_floor("ball", 0.0);
    let scene = (stage, frame(vec![Placement::Pose(Pose::IDENTITY), Placement::Absent]));
    assert!(!pixels(&scene, 30.0).iter().any(is_red));
}

#[test]
fn bad_requests_are_refused() {
    assert!(Picture::new(0, 10).is_err());
    assert!(Picture::new(100_000, 10).unwrap_err().to_string().contains("limit"));
    let (stage, _) = ball_on_floor("ball", 0.0);
    for placements in [Vec::new(), vec![Placement::Absent, Placement::Points(Vec::new())]] {
        assert_eq!(Picture::default().png(&stage, &frame(placements)), Err(Error::FrameMismatch));
    }
}
