//! `[world]`

use std::ops::RangeInclusive;

use crate::document::Table;
use crate::error::{Fault, Result};
use crate::{Scene, limits};

/// Frames a second: from one in ten seconds to finer than any substep.
const FRAME_RATES: RangeInclusive<f64> = 0.1..=1e6;

pub(super) fn configure(scene: &mut Scene, table: &Table) -> Result<()> {
    let world = &mut scene.world;
    table.try_with("gravity", |gravity: [f32; 3]| world.set_gravity(gravity))?;
    table.try_with("substeps", |substeps: u32| world.set_substeps(substeps))?;
    table.try_with("air_density", |density| world.set_air_density(density))?;
    table.try_with("wind", |wind: [f32; 3]| world.set_wind(wind))?;
    if let Some(sleep) = table.get("sleep")? {
        world.set_allows_sleep(sleep);
    }
    table.try_with("frame_rate", |rate| {
        scene.frame_rate = rate;
        let (least, most) = FRAME_RATES.into_inner();
        FRAME_RATES.contains(&rate).then_some(()).ok_or(format!("{rate} is outside the limits of {least} and {most}"))
    })?;
    table.try_with("frames", |frames: u32| {
        scene.frames = frames.into();
        let fault = Fault::OverLimit { what: "frames", limit: limits::FRAMES as usize };
        (scene.frames <= limits::FRAMES).then_some(()).ok_or(fault)
    })?;
    table.finish()
}
