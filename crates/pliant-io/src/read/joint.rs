//! `[[joint]]`

use pliant::{BodyId, Joint, JointKind, Motor};

use super::Loader;
use crate::document::{Table, Unbounded, Value};
use crate::error::Result;
use crate::names::{Handle, Named};

const KINDS: [(&str, JointKind); 5] = [
    ("fixed", JointKind::Fixed),
    ("ball", JointKind::Ball),
    ("hinge", JointKind::Hinge),
    ("slider", JointKind::Slider),
    ("distance", JointKind::Distance),
];

pub(super) fn add(loader: &mut Loader, name: &str, table: &Table) -> Result<()> {
    let kind = table.require::<Value>("type")?.keyword(&KINDS)?;
    let a = body(loader, &table.require("a")?)?;
    let b = table.value("b").map(|b| body(loader, &b)).transpose()?;
    let anchor: [f64; 3] = table.require("anchor")?;
    let axis = || table.require::<[f32; 3]>("axis");
    let mut joint = match kind {
        JointKind::Fixed => Joint::fixed(a, anchor),
        JointKind::Ball => Joint::ball(a, anchor),
        JointKind::Hinge => Joint::hinge(a, anchor, axis()?),
        JointKind::Slider => Joint::slider(a, anchor, axis()?),
        _ => {
            let center = table.check(loader.scene.world.body(a))?.center_of_mass();
            Joint::distance(a, table.get("anchor_a")?.unwrap_or(center.to_array()), anchor)
        }
    };
    // A scene's angles are in degrees.
    let coordinate = |value: f64| if kind == JointKind::Hinge { value.to_radians() } else { value } as f32;
    if let Some([Unbounded(lower), Unbounded(upper)]) = table.get::<[_; 2]>("limits")? {
        joint = joint.limits(coordinate(lower), coordinate(upper));
    }
    if let Some(table) = table.get("motor")? {
        joint = joint.motor(motor(&table, coordinate)?);
    }
    joint = table.set("collide", joint.to(b), Joint::collide)?;
    table.finish()?;

    let id = table.check(loader.scene.world.add(joint))?;
    loader.scene.names.add(name, Named::Joint(id));
    Ok(())
}

fn body(loader: &Loader, value: &Value) -> Result<BodyId> {
    match value.check(loader.scene.names.find_actor(value.read()?))? {
        Handle::Body(id) => Ok(id),
        _ => Err(value.error("a joint holds rigid bodies; hold a cloth or a soft body with an [[attachment]]")),
    }
}

fn motor(table: &Table, coordinate: impl Fn(f64) -> f32) -> Result<Motor> {
    let motor = match table.one_of(&["speed", "target"])? {
        ("speed", speed) => Motor::speed(speed.read()?),
        (_, target) => {
            Motor::spring(coordinate(target.read()?), table.require("stiffness")?, table.get("damping")?.unwrap_or(0.0))
        }
    };
    let motor = table.set("max_force", motor, Motor::max_force)?;
    table.finish()?;
    Ok(motor)
}
