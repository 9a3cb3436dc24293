//! `pliant explain`

use pliant_io::Scene;
use serde_json::json;

use crate::failure::Outcome;
use crate::terminal::{print, print_facts};

pub fn explain(scene: &Scene, [a, b]: [&str; 2], json: bool) -> Outcome {
    let answer = scene.explain(a, b)?;
    let material = answer.material;
    let filters: Vec<_> = answer.element_filters.iter().filter_map(|&id| scene.element_filter_name(id)).collect();
    let attachments: Vec<_> = answer.attachments.iter().filter_map(|&id| scene.attachment_name(id)).collect();
    if json {
        return print(json!({
            "collide": answer.collides,
            "reason": answer.reason.to_string(),
            "element_filters": filters,
            "attachments": attachments,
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
    let verdict = if answer.collides { "collide" } else { "do not collide" };
    let mut lines = vec![format!("`{a}` and `{b}` {verdict}: {}", answer.reason)];
    let lists = [
        ("Element filters that let parts of them pass", filters),
        ("Attachments that tie them, with no effect on collision", attachments),
    ];
    for (title, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
        lines.push(format!("{title}: `{}`", names.join("`, `")));
    }
    print_facts(format!("{}\nTheir combined material:", lines.join("\n")), &facts)
}
