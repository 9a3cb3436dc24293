//! One frame as a flat list of triangles.

use pliant_geometry::Isometry;
use pliant_geometry::glam::{DVec3, Vec3};

use crate::camera::Camera;
use crate::look;
use crate::stage::{Finish, Frame, Stage};

#[derive(Default)]
pub(super) struct Soup {
    pub triangles: Vec<Triangle>,
    pub grounds: Vec<Isometry>,
}

pub(super) struct Triangle {
    pub corners: [Vec3; 3],
    pub normals: [Vec3; 3],
    pub color: Vec3,
    pub surface: Surface,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Surface {
    Cloth,
    Solid,
    /// An index into the soup's grounds.
    Ground(usize),
}

impl Soup {
    pub fn gather(stage: &Stage, frame: &Frame, origin: DVec3, camera: &Camera) -> Self {
        let mut soup = Self::default();
        for (actor, placement) in stage.present(frame) {
            let points = actor.placed(placement, origin);
            for model in &actor.models {
                if let Finish::Ground(place) = model.finish {
                    soup.add_ground(placement.locate(place, origin), model.color_of(0), camera);
                }
                let normals = model.normals(&points);
                let triangles = model.triangles.iter().enumerate().map(|(number, triangle)| Triangle {
                    corners: triangle.map(|vertex| points[model.vertices[vertex as usize] as usize]),
                    normals: triangle.map(|vertex| normals[vertex as usize]),
                    color: model.color_of(number),
                    surface: if model.finish == Finish::Cloth { Surface::Cloth } else { Surface::Solid },
                });
                soup.triangles.extend(triangles.filter(|triangle| triangle.corners.iter().all(|c| c.is_finite())));
            }
        }
        soup
    }

    /// One triangle that reaches past the haze. From below, a ground would hide everything, so it is left out.
    fn add_ground(&mut self, place: Isometry, color: Vec3, camera: &Camera) {
        let eye = place.inverse_transform_point(camera.eye());
        if eye.y > 0.0 {
            let reach = 2.0 * look::HAZE[1] * camera.distance;
            let offsets = [Vec3::new(-1.0, 0.0, -0.6), Vec3::new(0.0, 0.0, 1.2), Vec3::new(1.0, 0.0, -0.6)];
            let corners = offsets.map(|offset| place.transform_point(eye.with_y(0.0) + reach * offset));
            let surface = Surface::Ground(self.grounds.len());
            self.triangles.push(Triangle { corners, normals: [place.rotation.y_axis; 3], color, surface });
            self.grounds.push(place);
        }
    }
}
