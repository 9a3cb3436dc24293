//! From a file's animations to clips. Channels that move no node, such as those of morph targets, are passed over.

use gltf::json::{Accessor, Index};
use serde::Deserialize;

use super::document::{Document, item};
use crate::clip::{self, Clip, Curve, Property};
use crate::{Fault, limits};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Animation {
    name: Option<String>,
    channels: Vec<Channel>,
    samplers: Vec<Sampler>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Channel {
    sampler: usize,
    target: Target,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Target {
    node: Option<usize>,
    path: String,
}

#[derive(Deserialize)]
struct Sampler {
    input: Index<Accessor>,
    output: Index<Accessor>,
    interpolation: Option<String>,
}

/// `places` has the model's number for each of the file's nodes.
pub(super) fn read(document: &Document, places: &[usize]) -> Result<Vec<Clip>, Fault> {
    let mut keys = 0;
    let read_clip = |animation: &Animation| {
        let mut clip = Clip { name: animation.name.clone().unwrap_or_default(), duration: 0.0, channels: Vec::new() };
        for Channel { sampler, target } in &animation.channels {
            let (node, property) = match (target.node, target.path.as_str()) {
                (Some(node), "translation") => (node, Property::Translation),
                (Some(node), "rotation") => (node, Property::Rotation),
                (Some(node), "scale") => (node, Property::Scale),
                _ => continue,
            };
            let sampler = item(&animation.samplers, *sampler, "sampler")?;
            let channel = channel(document, sampler, *item(places, node, "node")?, property, &clip.name)?;
            keys += channel.values.len();
            limits::check("animation keys", keys, limits::KEYS)?;
            clip.duration = channel.times.iter().copied().fold(clip.duration, f32::max);
            clip.channels.push(channel);
        }
        Ok(clip)
    };
    document.json.animations.iter().map(read_clip).collect()
}

fn channel(
    document: &Document,
    sampler: &Sampler,
    node: usize,
    property: Property,
    clip: &str,
) -> Result<clip::Channel, Fault> {
    let fault = |what: &str| Err(Fault::Malformed(format!("the clip `{clip:.80}` has {what}")));
    let (curve, values_per_key) = match sampler.interpolation.as_deref() {
        Some("STEP") => (Curve::Step, 1),
        Some("LINEAR") | None => (Curve::Linear, 1),
        Some("CUBICSPLINE") => (Curve::Cubic, 3),
        Some(_) => return fault("an interpolation other than STEP, LINEAR and CUBICSPLINE"),
    };
    let times = document.floats::<1>(sampler.input, 1)?.into_flattened();
    let values = document.floats(sampler.output, if property == Property::Rotation { 4 } else { 3 })?;
    if times.is_empty() || values.len() != values_per_key * times.len() {
        return fault("keys whose times and values do not match");
    }
    if !times.is_sorted() || !times.iter().chain(values.as_flattened()).all(|number| number.is_finite()) {
        return fault("keys that are out of order or not finite");
    }
    Ok(clip::Channel { node, property, curve, times, values })
}
