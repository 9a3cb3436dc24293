//! A material is read through its builder, so it is as valid as any other.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{CombineMode, Material};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Material", rename = "Material", default = "Material::default", deny_unknown_fields)]
struct Fields {
    static_friction: f32,
    dynamic_friction: f32,
    restitution: f32,
    damping: f32,
    friction_combine: CombineMode,
    restitution_combine: CombineMode,
    damping_combine: CombineMode,
    disable_friction: bool,
    acceleration_spring: bool,
}

impl Serialize for Material {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Fields::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Material {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Fields::deserialize(deserializer)?.to_builder().build().map_err(Error::custom)
    }
}
