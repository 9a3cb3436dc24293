//! Ways to choose vertices, for `pin` and the like.

use pliant::glam::{DVec3, Vec3};
use pliant::{Aabb, Pose};

use super::{Loader, common};
use crate::document::{Table, Unbounded, Value};
use crate::error::Result;

/// A box reaches this share of the mesh's size further, so that rounding does not drop a vertex on its face.
const BOX_MARGIN: f32 = 1e-6;

/// How far each channel of a painted vertex may be from the colour asked for, of 1: the soft rim of a brush stroke.
const COLOR_TOLERANCE: f32 = 0.25;

/// The vertices to choose from, as they are at the start.
#[derive(Clone, Copy)]
pub(super) struct Vertices<'a> {
    pub positions: &'a [[f32; 3]],
    pub colors: Option<&'a [[f32; 4]]>,
    /// What is still to be applied to `positions`, before the pose.
    pub scale: Vec3,
    pub pose: Pose,
}

impl Loader<'_> {
    /// The vertices that an index, a box, a colour or a list of these chooses: in order, and each once.
    pub(super) fn select(&mut self, value: &Value, vertices: Vertices) -> Result<Vec<u32>> {
        let mut chosen = Vec::new();
        for item in value.one_or_many()? {
            if item.is_table() {
                let found = vertices.matching(&item.read()?)?;
                if found.is_empty() {
                    self.warn(item.place(), vertices.advice(&item.read()?));
                }
                chosen.extend(found);
            } else {
                let (vertex, count) = (item.read()?, vertices.positions.len());
                if vertex as usize >= count {
                    return Err(item.error(pliant::Error::NoSuchVertex { vertex, count }));
                }
                chosen.push(vertex);
            }
        }
        chosen.sort_unstable();
        chosen.dedup();
        Ok(chosen)
    }
}

impl Vertices<'_> {
    fn matching(&self, table: &Table) -> Result<Vec<u32>> {
        let found = match table.one_of(&["min", "color"])? {
            ("min", min) => self.inside(corner(&min)?, &table.require("max")?)?,
            (_, color) => self.painted(&color, table.get("tolerance")?.unwrap_or(COLOR_TOLERANCE))?,
        };
        table.finish()?;
        Ok(found)
    }

    fn inside(&self, min: DVec3, max: &Value) -> Result<Vec<u32>> {
        let (place, max) = (max, corner(max)?);
        if min.cmpgt(max).any() {
            return Err(place.error("it must be at least `min` along each axis"));
        }
        let margin = f64::from(BOX_MARGIN * self.size());
        let is_inside = |point: DVec3| point.cmpge(min - margin).all() && point.cmple(max + margin).all();
        Ok((0..).zip(self.in_world()).filter(|&(_, point)| is_inside(point)).map(|(vertex, _)| vertex).collect())
    }

    fn painted(&self, color: &Value, tolerance: f32) -> Result<Vec<u32>> {
        let wanted = Vec3::from(common::color(color)?.map(f32::from)) / 255.0;
        let colors = self.colors.ok_or_else(|| color.error("the mesh has no vertex colours"))?;
        let is_painted = |color: &[f32; 4]| Vec3::from_slice(color).abs_diff_eq(wanted, tolerance);
        Ok((0..).zip(colors).filter(|(_, color)| is_painted(color)).map(|(vertex, _)| vertex).collect())
    }

    fn advice(&self, table: &Table) -> String {
        if table.value("color").is_some() {
            return "no vertex has this colour; check the paint, or raise `tolerance`".into();
        }
        let [min, max] = [DVec3::min, DVec3::max].map(|pick| self.in_world().reduce(pick).unwrap_or_default());
        format!("the box holds no vertex; it is in world space, where the mesh starts between {min:.3} and {max:.3}")
    }

    fn in_world(&self) -> impl Iterator<Item = DVec3> {
        self.positions.iter().map(|&point| self.pose.transform_point(Vec3::from(point) * self.scale))
    }

    /// The longest side of the mesh's own bounds, in metres.
    pub fn size(&self) -> f32 {
        (Aabb::from_points(self.positions.iter().copied()).size() * self.scale.abs()).max_element()
    }
}

fn corner(value: &Value) -> Result<DVec3> {
    Ok(value.read::<[Unbounded; 3]>()?.map(|Unbounded(coordinate)| coordinate).into())
}
