//! Keys that several kinds of entry have.

use pliant::glam::{DVec3, Quat, Vec3};
use pliant::{FilterData, Pose, math};

use crate::document::{Read, Table, Value};
use crate::error::Result;
use crate::motion::{Keyframe, Motion};

/// A typed quaternion, such as `[0, 0.707, 0, 0.707]`, is taken for a unit one if its length is this near to 1.
const UNIT_TOLERANCE: f32 = 0.01;

/// `position` and `rotation`. What is left out is as in `usual`.
pub(super) fn pose(table: &Table, usual: Pose) -> Result<Pose> {
    let translation = table.get::<[f64; 3]>("position")?.map_or(usual.translation, DVec3::from);
    Ok(Pose { translation, rotation: table.get("rotation")?.unwrap_or(usual.rotation) })
}

impl Read<'_> for Quat {
    fn read(value: &Value) -> Result<Self> {
        match *value.read::<Vec<f32>>().or_else(|error| value.length().map_or(Ok(Vec::new()), |_| Err(error)))? {
            [x, y, z] => Ok(math::from_angles([x, y, z].map(|degrees| (degrees % 360.0).to_radians()))),
            [x, y, z, w] => {
                let quaternion = Self::from_xyzw(x, y, z, w);
                let length = math::dot(quaternion, quaternion).sqrt();
                if (length - 1.0).abs() > UNIT_TOLERANCE {
                    return Err(value.error(format!("a quaternion must have length 1, not {length}")));
                }
                Ok(math::normalize(quaternion))
            }
            _ => Err(value.expected("three angles in degrees, or a quaternion x, y, z, w")),
        }
    }
}

pub(super) fn scale(table: &Table) -> Result<Vec3> {
    let Some(value) = table.value("scale") else { return Ok(Vec3::ONE) };
    let scale: [f32; 3] = if value.length().is_some() { value.read()? } else { [value.read()?; 3] };
    if scale.contains(&0.0) { Err(value.error("a scale cannot be 0")) } else { Ok(scale.into()) }
}

/// `group` and `mask`. What is left out is as in `usual`.
pub(super) fn filter(table: &Table, usual: FilterData) -> Result<FilterData> {
    let (group, mask) = (table.get("group")?, table.get("mask")?);
    Ok(FilterData::new(group.unwrap_or(usual.group()), mask.unwrap_or(usual.mask())))
}

/// `color`: one, or a list.
pub(super) fn colors(table: &Table) -> Result<Vec<[u8; 3]>> {
    let Some(value) = table.value("color") else { return Ok(Vec::new()) };
    value.one_or_many()?.iter().map(color).collect()
}

pub(super) fn color(value: &Value) -> Result<[u8; 3]> {
    let digits = value.read::<&str>().ok().and_then(|text| text.strip_prefix('#'));
    let digits = digits.filter(|digits| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
    let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    let [_, red, green, blue] = number.ok_or_else(|| value.expected("a colour such as \"#d6453d\""))?.to_be_bytes();
    Ok([red, green, blue])
}

/// `motion`. What a keyframe leaves out is as in `own`.
pub(super) fn motion(table: &Table, own: Pose) -> Result<Option<Motion>> {
    let mut keyframes: Vec<Keyframe> = Vec::new();
    for table in table.get::<Vec<Table>>("motion")?.unwrap_or_default() {
        let keyframe = Keyframe { time: table.require("time")?, pose: pose(&table, own)? };
        table.finish()?;
        if let Some(before) = keyframes.last().filter(|before| before.time >= keyframe.time) {
            return Err(table.error(format!("times must increase, but {} follows {}", keyframe.time, before.time)));
        }
        keyframes.push(keyframe);
    }
    Ok((!keyframes.is_empty()).then_some(Motion(keyframes)))
}
