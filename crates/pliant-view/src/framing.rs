//! What the camera should show.

use pliant_geometry::Aabb;
use pliant_geometry::glam::{DVec3, Vec3};

use crate::stage::{Finish, Frame, Stage};

/// Scenery is framed if it is within this many sizes of what moves: a pole or a table is, a whole level is not.
const SCENERY_REACH: f32 = 2.0;

/// What strays more than this many sizes from the first frame has fallen or flown away.
const STRAY_REACH: f32 = 1.0;

/// The points worth showing in one frame, as offsets from `origin`.
pub(crate) fn subject(stage: &Stage, frame: &Frame, origin: DVec3) -> Vec<Vec3> {
    let points_of = |scenery: bool| {
        let actors = stage.present(frame).filter(move |(actor, _)| actor.is_scenery == scenery);
        actors.map(|(actor, placement)| actor.placed(placement, origin))
    };
    let mut points: Vec<_> = points_of(false).flatten().filter(|point| point.is_finite()).collect();
    let near = if points.is_empty() { Aabb::EVERYTHING } else { reach(&points, SCENERY_REACH) };
    points.extend(points_of(true).filter(|scenery| scenery.iter().all(|&point| near.contains_point(point))).flatten());

    // Seeing the ground below the subject tells how high it is.
    let bounds = Aabb::from_points(points.iter().copied());
    for (actor, placement) in stage.present(frame) {
        for model in &actor.models {
            if let Finish::Ground(place) = model.finish {
                let place = placement.locate(place, origin);
                let foot = place.transform_point(place.inverse_transform_point(bounds.center()).with_y(0.0));
                points.extend(Some(foot).filter(|&foot| foot.is_finite() && near.contains_point(foot)));
            }
        }
    }
    points
}

/// The bounds of `points`, grown by so many times their longest side.
fn reach(points: &[Vec3], sizes: f32) -> Aabb {
    let bounds = Aabb::from_points(points.iter().copied());
    bounds.expanded(sizes * bounds.size().max_element())
}

/// The space that a whole run is worth showing in.
pub(crate) struct Tour {
    home: Aabb,
    /// Of the points seen so far, the farthest along each of 26 directions.
    extremes: Vec<(Vec3, Vec3)>,
}

impl Tour {
    pub fn new(first: &[Vec3]) -> Self {
        let Some(&start) = first.first() else { return Self { home: Aabb::EMPTY, extremes: Vec::new() } };
        let directions = (0..27).map(|k| Vec3::from([k % 3, k / 3 % 3, k / 9].map(|step| step as f32 - 1.0)));
        let extremes = directions.filter(|&direction| direction != Vec3::ZERO).map(|direction| (direction, start));
        Self { home: reach(first, STRAY_REACH), extremes: extremes.collect() }
    }

    pub fn visit(&mut self, subject: &[Vec3]) {
        for &point in subject.iter().filter(|&&point| self.home.contains_point(point)) {
            for (direction, extreme) in &mut self.extremes {
                if direction.dot(point - *extreme) > 0.0 {
                    *extreme = point;
                }
            }
        }
    }

    pub fn subject(&self) -> Vec<Vec3> {
        self.extremes.iter().map(|&(_, point)| point).collect()
    }
}
