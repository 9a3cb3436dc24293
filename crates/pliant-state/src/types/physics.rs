//! Fabrics, materials, filtering and attachments.

use pliant_attachment::{Attachment, ElementPoint, Side, Target};
use pliant_fabric::Fabric;
use pliant_filter::{ActorKind, Attributes, ElementGroups, FilterData, FilterObject, PairFlags, Verdict};
use pliant_material::{CombineMode, Material};

use crate::{FileError, Result, State, Value, Writer, choice};

impl State for Fabric {
    fn save(&self, out: &mut Writer) {
        let address = std::ptr::from_ref(self.arrays()).addr();
        out.shared(self, [address, 0, 0], |record| record.begin("fabric").blob(&self.to_bytes()));
    }

    fn read(value: Value) -> Result<Self> {
        value.shared(|fields| Self::from_bytes(fields.with("fabric", Value::blob)?).map_err(FileError::invalid))
    }
}

choice!(CombineMode { Average, Min, Multiply, Max });

macro_rules! material {
    ($($field:ident),+) => {
        impl State for Material {
            fn save(&self, out: &mut Writer) {
                out.record(|record| _ = record$(.field(stringify!($field), &self.$field()))+);
            }

            fn read(value: Value) -> Result<Self> {
                value.record(|fields| {
                    Self::builder()$(.$field(fields.read(stringify!($field))?))+.build().map_err(FileError::invalid)
                })
            }
        }
    };
}

material! {
    static_friction, dynamic_friction, restitution, damping, friction_combine, restitution_combine, damping_combine,
    disable_friction, acceleration_spring
}

choice!(ActorKind { Static, Kinematic, Dynamic, Surface, Volume, .. });
choice!(Verdict { Keep(flags), Suppress, Kill });
choice!(Side { A, B });

impl State for PairFlags {
    fn save(&self, out: &mut Writer) {
        out.value(&self.bits());
    }

    fn read(value: Value) -> Result<Self> {
        Self::from_bits(value.read()?).ok_or_else(|| FileError::invalid("a pair flag is unknown"))
    }
}

impl State for FilterData {
    fn save(&self, out: &mut Writer) {
        out.value(&self.0);
    }

    fn read(value: Value) -> Result<Self> {
        value.read().map(Self)
    }
}

impl State for FilterObject {
    fn save(&self, out: &mut Writer) {
        let Attributes { kind, trigger, .. } = &self.attributes;
        out.record(|record| _ = record.field("kind", kind).field("trigger", trigger).field("data", &self.data));
    }

    fn read(value: Value) -> Result<Self> {
        value.record(|fields| {
            let attributes = Attributes::new(fields.read("kind")?).with_trigger(fields.read("trigger")?);
            Ok(Self::new(attributes, fields.read("data")?))
        })
    }
}

impl State for ElementGroups {
    fn save(&self, out: &mut Writer) {
        out.record(|record| _ = record.slice("counts", self.counts()).slice("indices", self.indices()));
    }

    fn read(value: Value) -> Result<Self> {
        value.record(|fields| Ok(Self::new(fields.read::<Vec<_>>("counts")?, fields.read::<Vec<_>>("indices")?)))
    }
}

impl<const N: usize> State for ElementPoint<N> {
    fn save(&self, out: &mut Writer) {
        out.value(&(self.element, self.weights));
    }

    fn read(value: Value) -> Result<Self> {
        value.read().map(|(element, weights)| Self { element, weights })
    }
}

choice!(Target { Vertices(vertices), Triangles(points), Tetrahedra(points), Rigid { points, pose }, World { points, pose } });

/// It is still to be [validated](Attachment::validate) against its actors.
impl<Id: State + Copy> State for Attachment<Id> {
    fn save(&self, out: &mut Writer) {
        out.record(|record| {
            record.field("actors", &Side::BOTH.map(|side| self.actor(side)));
            record.begin("targets").list(Side::BOTH.into_iter(), |side, out| out.value(self.target(side)));
            record.field("stiffness", &self.stiffness()).field("damping", &self.damping());
            record.field("max_force", &self.max_force()).field("breaking_force", &self.breaking_force());
        });
    }

    fn read(value: Value) -> Result<Self> {
        value.record(|fields| {
            Ok(Self::from_parts(fields.read("actors")?, fields.read("targets")?)
                .with_stiffness(fields.read("stiffness")?)
                .with_damping(fields.read("damping")?)
                .with_max_force(fields.read("max_force")?)
                .with_breaking_force(fields.read("breaking_force")?))
        })
    }
}
