//! One number for each vertex, chosen by index, by region or by colour.

use glam::Vec3;
use pliant_state::{choice, record};

use crate::error::Result;
use crate::{Aabb, Error};

/// A number for each vertex of a mesh: one for all, and strokes over it, of which later ones cover earlier ones.
///
/// It also converts from a single number, and from a list with one for each vertex.
///
/// ```
/// use pliant::{Aabb, Paint};
///
/// let points = [[0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 2.0, 0.0]];
/// let paint = Paint::new(0.5).region(Aabb::new([-1.0, 0.9, -1.0], [1.0, 9.0, 1.0]), 0.1).vertices([2], 0.0);
/// assert_eq!(paint.values(&points, None)?, [0.5, 0.1, 0.0]);
/// # Ok::<(), pliant::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Paint {
    ground: f32,
    strokes: Vec<Stroke>,
}

/// One of a vertex colour's four numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Channel {
    Red,
    Green,
    Blue,
    Alpha,
}

#[derive(Clone, Debug, PartialEq)]
enum Stroke {
    Each(Vec<f32>),
    Vertices(Vec<u32>, f32),
    Region(Aabb, f32),
    Color { color: Vec3, tolerance: f32, value: f32 },
    Ramp(Channel, [f32; 2]),
}

choice!(Channel { Red, Green, Blue, Alpha });
choice!(Stroke {
    Each(values), Vertices(vertices, value), Region(bounds, value), Color { color, tolerance, value }, Ramp(channel, range)
});
record!(Paint { ground, strokes });

impl Paint {
    /// The same number everywhere.
    pub fn new(value: f32) -> Self {
        Self { ground: value, strokes: Vec::new() }
    }

    /// From `low` where a channel of the vertex colours is 0, to `high` where it is 1.
    pub fn channel(channel: Channel, low: f32, high: f32) -> Self {
        Self::new(low).with(Stroke::Ramp(channel, [low, high]))
    }

    /// Gives these vertices a value.
    pub fn vertices(self, vertices: impl IntoIterator<Item = u32>, value: f32) -> Self {
        self.with(Stroke::Vertices(vertices.into_iter().collect(), value))
    }

    /// Gives a value to the vertices in a box, in the mesh's own coordinates.
    pub fn region(self, region: Aabb, value: f32) -> Self {
        self.with(Stroke::Region(region, value))
    }

    /// Gives a value to the vertices whose red, green and blue are each within `tolerance` of `color`'s.
    pub fn color(self, color: [f32; 3], tolerance: f32, value: f32) -> Self {
        self.with(Stroke::Color { color: color.into(), tolerance, value })
    }

    fn with(mut self, stroke: Stroke) -> Self {
        self.strokes.push(stroke);
        self
    }

    /// Each vertex's number, for a mesh of these positions and colours.
    ///
    /// # Errors
    ///
    /// If it names a vertex that does not exist, is a list of another length, or needs colours that the mesh lacks.
    pub fn values(&self, positions: &[[f32; 3]], colors: Option<&[[f32; 4]]>) -> Result<Vec<f32>> {
        let (count, mut values) = (positions.len(), vec![self.ground; positions.len()]);
        let colors = || colors.filter(|colors| colors.len() == count).ok_or(Error::NoVertexColors);
        for stroke in &self.strokes {
            match *stroke {
                Stroke::Each(ref each) if each.len() == count => values.clone_from(each),
                Stroke::Each(ref each) => {
                    return Err(Error::NotOnePerVertex { name: "values", given: each.len(), vertices: count });
                }
                Stroke::Vertices(ref vertices, value) => {
                    for &vertex in vertices {
                        *values.get_mut(vertex as usize).ok_or(Error::NoSuchVertex { vertex, count })? = value;
                    }
                }
                Stroke::Region(region, value) => {
                    cover(&mut values, positions, |&point| region.contains_point(point.into()).then_some(value));
                }
                Stroke::Color { color, tolerance, value } => cover(&mut values, colors()?, |own| {
                    Vec3::from_slice(own).abs_diff_eq(color, tolerance).then_some(value)
                }),
                Stroke::Ramp(channel, [low, high]) => cover(&mut values, colors()?, |own| {
                    // An end that has no share is left out, since it may be infinite.
                    let share = own[channel as usize].clamp(0.0, 1.0);
                    let ends = [(low, 1.0 - share), (high, share)].into_iter().filter(|&(_, share)| share > 0.0);
                    Some(ends.map(|(end, share)| end * share).sum())
                }),
            }
        }
        Ok(values)
    }
}

fn cover<T>(values: &mut [f32], vertices: &[T], stroke: impl Fn(&T) -> Option<f32>) {
    values.iter_mut().zip(vertices).for_each(|(value, vertex)| *value = stroke(vertex).unwrap_or(*value));
}

impl From<f32> for Paint {
    fn from(value: f32) -> Self {
        Self::new(value)
    }
}

impl From<Vec<f32>> for Paint {
    fn from(values: Vec<f32>) -> Self {
        Self::new(0.0).with(Stroke::Each(values))
    }
}
