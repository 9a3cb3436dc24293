//! `pliant explain`

use pliant_io::Scene;
use serde_json::json;

use crate::failure::Outcome;
use crate::terminal::{print, print_facts};

pub fn explain(scene: &Scene, [a, b]: [&str; 2], json: bool) -> Outcome {
    let answer = scene.explain(a, b)?;
    let material = answer.material;
    if json {
        return print(json!({
            "collide": answer.collide,
            "reason": answer.reason.to_string(),
            "material": {
                "static_friction": material.static_friction,
                "dynamic_friction": material.dynamic_friction,
                "restitution": material.restitution,
                "damping": material.damping,
                "acceleration_spring": material.acceleration_spring,
            },
        }));
    }
    let mut facts = vec![
        ("static friction", material.static_friction.to_string()),
        ("dynamic friction", material.dynamic_friction.to_string()),
    ];
    match material.stiffness() {
        Some(stiffness) => {
            let kind = if material.acceleration_spring { "an acceleration spring, in 1/s²" } else { "N/m" };
            facts.extend([("stiffness", format!("{stiffness} ({kind})")), ("damping", material.damping.to_string())]);
        }
        None => facts.push(("restitution", material.restitution.to_string())),
    }
    let verdict = if answer.collide { "collide" } else { "do not collide" };
    print_facts(format!("`{a}` and `{b}` {verdict}: {}\nTheir combined material:", answer.reason), &facts)
}
