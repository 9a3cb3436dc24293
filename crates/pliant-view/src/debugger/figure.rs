use pliant::{Layer, World};
use pliant_geometry::glam::DVec3;

use super::Cast;

/// The lines of one layer.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Figure {
    /// An actor's number and two of its nodes, which the line follows from frame to frame.
    pub bound: Vec<[u32; 3]>,
    pub free: Vec<[DVec3; 2]>,
    /// How many free lines there was no room for.
    pub omitted: usize,
}

impl Figure {
    /// If there are over `room` free lines, an even share of them is kept.
    pub(super) fn draw(cast: &Cast, world: &World, layer: Layer, room: usize) -> Self {
        let mut figure = Self::default();
        world.debug_lines(layer, |line| match (cast.number_of(line.actor), line.vertices) {
            (Some(actor), Some([a, b])) => figure.bound.push([actor, a, b]),
            (Some(_), None) => figure.free.push(line.ends),
            (None, _) => {}
        });
        // The arms of a cross on a vertex come to one dot.
        figure.bound.dedup();
        let all = figure.free.len();
        if all > room {
            figure.free = (0..room).map(|kept| figure.free[kept * all / room]).collect();
            figure.omitted = all - room;
        }
        figure
    }
}
