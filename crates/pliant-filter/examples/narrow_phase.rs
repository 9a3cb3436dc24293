//! Another engine's narrow phase that takes only the filter and material crates.
//!
//! The engine has its own geometry, in which everything is made of balls. Pliant decides which pairs and which elements
//! collide, and with what friction.

use std::collections::HashMap;
use std::error::Error;

use pliant_filter::{
    ActorKind, Attributes, ElementFilter, ElementFilterSet, ElementGroups, Elements, Feature, FilterData, FilterObject,
    PairFilter, Relation,
};
use pliant_material::{CombineMode, Material};

const LEVEL: u32 = 1 << 0;
const CLOTHES: u32 = 1 << 1;
const GHOSTS: u32 = 1 << 2;

struct Actor {
    name: &'static str,
    object: FilterObject,
    material: Material,
    /// The middle of a rigid body, or the vertices of a cloth.
    points: Vec<[f32; 3]>,
    radius: f32,
}

#[derive(Debug, PartialEq)]
struct Contact {
    names: [&'static str; 2],
    features: [Feature; 2],
    friction: f32,
}

#[derive(Default)]
struct NarrowPhase {
    pair_filter: PairFilter,
    /// By the names of two actors, in the order in which the engine lists them.
    element_filters: HashMap<[&'static str; 2], ElementFilterSet>,
}

impl Actor {
    fn features(&self) -> impl Iterator<Item = (Feature, [f32; 3])> {
        let is_deformable = self.object.attributes.kind.is_deformable();
        let feature = move |vertex| if is_deformable { Feature::Vertex(vertex) } else { Feature::Body };
        (0..).map(feature).zip(self.points.iter().copied())
    }
}

impl NarrowPhase {
    fn contacts(&self, actors: &[Actor]) -> Vec<Contact> {
        let mut contacts = Vec::new();
        for (index, a) in actors.iter().enumerate() {
            actors[index + 1..].iter().for_each(|b| self.collide(a, b, &mut contacts));
        }
        contacts
    }

    fn collide(&self, a: &Actor, b: &Actor, contacts: &mut Vec<Contact>) {
        let decision = self.pair_filter.decide(&a.object, &b.object, Relation::Unrelated);
        if !decision.collides() {
            return println!("{} passes {}: {}", a.name, b.name, decision.reason);
        }
        let (names, friction) = ([a.name, b.name], a.material.combine(&b.material).dynamic_friction);
        let filters = self.element_filters.get(&names);
        for (on_a, p) in a.features() {
            for (on_b, q) in b.features() {
                let distance = (0..3).map(|axis| (p[axis] - q[axis]).powi(2)).sum::<f32>().sqrt();
                if distance < a.radius + b.radius && !filters.is_some_and(|set| set.exempts(on_a, on_b)) {
                    contacts.push(Contact { names, features: [on_a, on_b], friction });
                }
            }
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let silk = Material::builder().friction(0.2).friction_combine(CombineMode::Min).build()?;
    let stone = Material::builder().friction(0.8).build()?;
    let object = |kind, group, mask| FilterObject::new(Attributes::new(kind), FilterData::new(group, mask));
    let ball = |name, object| Actor { name, object, material: stone, points: vec![[0.0; 3]], radius: 0.5 };

    // A scarf of three triangles, all of it inside both a statue and a ghost.
    let triangles = [[0, 1, 2], [1, 3, 2], [2, 3, 4]];
    let points = (0..5u8).map(|vertex| [0.1 * f32::from(vertex), 0.0, 0.0]).collect();
    let actors = [
        Actor { name: "scarf", object: object(ActorKind::Surface, CLOTHES, !0), material: silk, points, radius: 0.01 },
        ball("statue", object(ActorKind::Static, LEVEL, !0)),
        ball("ghost", object(ActorKind::Dynamic, GHOSTS, GHOSTS)),
    ];

    // Its first triangle is tied to the statue, and must not be pushed out of it.
    let knot = [ElementGroups::single([0]), ElementGroups::all()];
    let knot = ElementFilter::new(knot, [Elements::Deformable(3), Elements::Rigid])?;
    let mut set = ElementFilterSet::between_actors();
    set.insert(&knot, |_side, triangle| triangles[triangle as usize]);

    let mut narrow_phase = NarrowPhase::default();
    assert_eq!(narrow_phase.contacts(&actors).len(), 5);
    narrow_phase.element_filters.insert(["scarf", "statue"], set);
    let on_statue = |vertex| Contact {
        names: ["scarf", "statue"],
        features: [Feature::Vertex(vertex), Feature::Body],
        friction: 0.2,
    };
    assert_eq!(narrow_phase.contacts(&actors), [on_statue(3), on_statue(4)]);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
