//! The quality that each scene must keep. Some limits only show that the scene happened: that a cloth fell, say.

use pliant_geometry::glam::DVec3;

use crate::measure::{self, least, mean, most};
use crate::{Form, Sample, Setup};

/// A limit that a run missed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{what} is {found:.4}, and must be {side} {limit}")]
pub struct Miss {
    /// The quantity.
    pub what: &'static str,
    /// Its value.
    pub found: f64,
    side: &'static str,
    limit: f64,
}

type Verdict = Result<(), Miss>;

pub(crate) fn at_most(what: &'static str, found: f64, limit: f64) -> Verdict {
    if found <= limit { Ok(()) } else { Err(Miss { what, found, side: "at most", limit }) }
}

pub(crate) fn at_least(what: &'static str, found: f64, limit: f64) -> Verdict {
    if found >= limit { Ok(()) } else { Err(Miss { what, found, side: "at least", limit }) }
}

fn between(what: &'static str, found: f64, [low, high]: [f64; 2]) -> Verdict {
    at_least(what, found, low).and(at_most(what, found, high))
}

/// One deformable's vertices in each sample.
fn history(samples: &[Sample], deformable: usize) -> impl Iterator<Item = &[DVec3]> {
    samples.iter().map(move |sample| &sample.deformables[deformable][..])
}

fn ends(samples: &[Sample]) -> [&Sample; 2] {
    [&samples[0], &samples[samples.len() - 1]]
}

fn heights(points: &[DVec3]) -> impl Iterator<Item = f64> {
    points.iter().map(|point| point.y)
}

/// The mean and the 99th percentile of the edges' stretch, each averaged over the samples after the first.
fn keeps_its_length(setup: &Setup, samples: &[Sample], cloth: usize, percentile_limit: f64) -> Verdict {
    let pins = &setup.cloths[cloth].pins;
    let mut edges = measure::sides(setup.cloths[cloth].surface.mesh().polygons());
    edges.retain(|ends| !ends.iter().all(|end| pins.contains(end)));
    let rest = &samples[0].deformables[cloth];
    let stretches: Vec<_> = history(&samples[1..], cloth).map(|now| measure::stretch(&edges, rest, now)).collect();
    at_most("the mean stretch", mean(stretches.iter().map(|stretch| stretch.mean)), 0.01)?;
    at_most("the 99th percentile of stretch", mean(stretches.iter().map(|stretch| stretch.high)), percentile_limit)
}

pub(crate) fn hang(setup: &Setup, samples: &[Sample]) -> Verdict {
    keeps_its_length(setup, samples, 0, 0.05)?;
    let row = setup.cloths[0].pins.len();
    let hem_behind_pins = |points: &[DVec3]| -mean(points.iter().rev().take(row).map(|point| point.z));
    at_least("the swing", most(history(samples, 0).map(hem_behind_pins)), 0.85)
}

pub(crate) fn garment(setup: &Setup, samples: &[Sample]) -> Verdict {
    keeps_its_length(setup, samples, 0, 0.1)?;
    let middles: Vec<_> = history(samples, 0).map(|points| mean(points.iter().map(|point| point.x))).collect();
    at_least("the swing", most(middles.iter().copied()) - middles[0], 0.1)
}

/// The capes are alike, so the first and the last stand for all.
pub(crate) fn crowd(setup: &Setup, samples: &[Sample]) -> Verdict {
    [0, setup.cloths.len() - 1].into_iter().try_for_each(|cape| {
        keeps_its_length(setup, samples, cape, 0.05)?;
        between("the least distance from the capsule", clearance(setup, samples, cape, cape), [-0.005, 0.02])
    })
}

pub(crate) fn drape(setup: &Setup, samples: &[Sample]) -> Verdict {
    keeps_its_length(setup, samples, 0, 0.05)?;
    at_most("the depth in the ball", -clearance(setup, samples, 0, 1), 0.002)?;
    let last = &ends(samples)[1].deformables[0];
    at_least("the top", most(heights(last)), 0.49)?;
    at_most("the hem", least(heights(last)), 0.3)?;
    let crossings = measure::crossings(last, setup.cloths[0].surface.mesh().triangles());
    at_most("the number of crossings at the end", crossings as f64, 0.0)
}

/// The least signed distance that any vertex of a deformable ever has from a body that does not turn.
fn clearance(setup: &Setup, samples: &[Sample], deformable: usize, body: usize) -> f64 {
    let distance = |offset: DVec3| match setup.bodies[body].form {
        Form::Floor => offset.y,
        Form::Ball(radius) => offset.length() - f64::from(radius),
        Form::Cube(side) => offset.abs().max_element() - f64::from(side) / 2.0,
        Form::Bar { radius, length } => {
            offset.with_x((offset.x.abs() - f64::from(length) / 2.0).max(0.0)).length() - f64::from(radius)
        }
    };
    least(samples.iter().flat_map(|now| now.deformables[deformable].iter().map(|&at| distance(at - now.bodies[body]))))
}

/// Euler-Bernoulli theory gives wL⁴/8EI. Linear tetrahedra on this mesh are about 11% stiffer.
pub(crate) fn beam(setup: &Setup, samples: &[Sample]) -> Verdict {
    let beam = &setup.soft_boxes[0];
    let [length, height, width] = beam.size.as_dvec3().to_array();
    let weight_per_metre = f64::from(Setup::DENSITY) * height * width * setup.gravity.length();
    let rigidity = f64::from(beam.youngs_modulus) * width * height.powi(3) / 12.0;
    let theory = weight_per_metre * length.powi(4) / (8.0 * rigidity);

    let [first, last] = ends(samples).map(|sample| &sample.deformables[0]);
    let tip = first.iter().zip(last).filter(|(start, _)| start.x > 0.9999 * length);
    between("the sag over theory's", mean(tip.map(|(start, end)| start.y - end.y)) / theory, [0.84, 1.05])
}

pub(crate) fn jelly(setup: &Setup, samples: &[Sample]) -> Verdict {
    let (mesh, cubes) = (setup.soft_boxes[0].mesh(), 0..setup.soft_boxes.len());
    let loss = |points: &[DVec3]| 1.0 - measure::volume(points, &mesh) / mesh.volume();
    let worst_loss = most(cubes.clone().flat_map(|cube| history(samples, cube)).map(loss));
    between("the worst loss of volume", worst_loss, [0.01, 0.2])?;
    at_most("the depth in the floor", -least(cubes.map(|cube| clearance(setup, samples, cube, 0))), 0.01)?;

    let last = &ends(samples)[1].deformables;
    at_most("the loss of volume at the end", mean(last.iter().map(|points| loss(points))), 0.03)?;
    let centres: Vec<_> = last.iter().map(|points| measure::centre_of_mass(points, &mesh)).collect();
    let gaps = centres.iter().enumerate().flat_map(|(k, a)| centres[..k].iter().map(|b| a.distance(*b)));
    at_least("the least distance between centres", least(gaps), 0.24)?;
    at_most("the lowest centre", least(heights(&centres)), 0.16)
}

pub(crate) fn pyramid(setup: &Setup, samples: &[Sample]) -> Verdict {
    let ([first, last], top) = (ends(samples), setup.bodies.len() - 1);
    at_most("the top box's drift", first.bodies[top].distance(last.bodies[top]), 0.01)?;
    let cubes = setup.bodies.iter().map(|body| if let Form::Cube(side) = body.form { side.powi(3) } else { 0.0 });
    let weight = f64::from(Setup::DENSITY * cubes.sum::<f32>()) * setup.gravity.length();
    between("the load on the floor over the weight", last.load / weight, [0.98, 1.02])
}
