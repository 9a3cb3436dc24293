//! `parent`, and the keys of a cloth or a soft body that go with it.

use std::path::PathBuf;
use std::rc::Rc;

use pliant::glam::Vec3;
use pliant::{ActorId, Channel, Garment, GarmentBuilder, Paint, Pose, World};
use pliant_mesh::Part;

use super::character::Cast;
use super::selection::Vertices;
use super::{Loader, common};
use crate::Handle;
use crate::document::{Table, Unbounded, Value};
use crate::error::Result;

/// The newest garments that a new one is compared with. A crowd has a few kinds, over and over.
const REMEMBERED: usize = 16;

/// What a deformable is worn by.
pub(super) struct Wearer {
    actor: ActorId,
    /// At the start.
    pose: Pose,
    cast: Option<Rc<Cast>>,
    /// The deformable's number among the objects of the character's own file, if it is one.
    part: Option<usize>,
}

/// How a garment is worn, once its deformable is in the world.
pub(super) struct Outfit {
    parent: ActorId,
    garment: Garment,
    inertia: [f32; 2],
}

impl Wearer {
    /// `None` if there is no `parent`.
    pub fn read(loader: &Loader, table: &Table) -> Result<Option<Self>> {
        let Some(name) = table.value("parent") else {
            let keys = ["max_distance", "backstop", "drive", "blend", "inertia", "bone"];
            return table.refuse(&keys, "it needs a `parent`").map(|()| None);
        };
        let handle = name.check(loader.scene.names.find_actor(name.read()?))?;
        let cast = match handle {
            Handle::Character(id) => loader.casts.by_character.get(&id).cloned(),
            Handle::Body(_) => None,
            _ => return Err(name.error("a parent must be a rigid body or a character")),
        };
        Ok(Some(Self { actor: handle.into(), pose: name.check(loader.scene.pose_of(handle))?, cast, part: None }))
    }

    /// Takes a cloth's `object` from the character's own file, unless the cloth names another.
    pub fn with_object(mut self, table: &Table) -> Result<Self> {
        let file = table.get::<PathBuf>("mesh")?;
        let cast = self.cast.as_ref().filter(|cast| file.is_none() || file == cast.path);
        if let Some((cast, object)) = cast.and_then(|cast| Some((cast, table.value("object")?))) {
            self.part = Some(object.check(cast.model.part(object.read()?))?);
        }
        Ok(self)
    }

    /// The object, and a number that stands for its model.
    pub fn part(&self) -> Option<(&Part, (usize, usize))> {
        let (cast, part) = self.cast.as_ref().zip(self.part)?;
        Some((&cast.model.parts()[part], (Rc::as_ptr(cast).addr(), part)))
    }

    /// A deformable's pose against the bind pose. A character's own object is where the character is, unless told otherwise.
    pub fn pose(wearer: Option<&Self>, table: &Table) -> Result<Pose> {
        common::pose(table, wearer.filter(|wearer| wearer.part.is_some()).map_or(Pose::IDENTITY, |wearer| wearer.pose))
    }

    /// How much larger a mesh is worn than it is placed.
    pub fn growth(wearer: Option<&Self>) -> f32 {
        wearer.and_then(|wearer| wearer.cast.as_ref()).map_or(1.0, |cast| cast.armature_scale)
    }

    /// What a deformable's mesh is multiplied by to be worn.
    pub fn scale(wearer: Option<&Self>, table: &Table) -> Result<Vec3> {
        match wearer.filter(|wearer| wearer.part.is_some()).and_then(|wearer| wearer.cast.as_ref()) {
            Some(_) if table.value("scale").is_none() => Ok(Vec3::ONE),
            Some(cast) => Ok(common::scale(table)? / cast.scale),
            None => Ok(common::scale(table)? * Self::growth(wearer)),
        }
    }

    /// Reads the keys. `vertices` are the deformable's, as it is placed.
    pub fn outfit(
        &self,
        loader: &mut Loader,
        table: &Table,
        garment: GarmentBuilder,
        vertices: Vertices,
    ) -> Result<Outfit> {
        let position = self.pose.inverse_transform_point(vertices.pose.translation) * Self::growth(Some(self));
        let mut garment = garment.position(position).rotation((self.pose.inverse() * vertices.pose).rotation);
        garment = match (&self.cast, table.value("bone"), self.part()) {
            (None, Some(bone), _) => return Err(bone.error("only a character has bones")),
            (None, ..) => garment,
            (Some(cast), Some(bone), _) => garment.bone(bone.check(cast.model.bone(bone.read()?))?),
            (_, None, Some((part, _))) => garment.weights(part.weights.clone()),
            (Some(cast), None, None) => garment.weights_from(&cast.body),
        };
        type Setter = fn(GarmentBuilder, Paint) -> GarmentBuilder;
        let keys: [(_, f32, Setter); 4] = [
            ("max_distance", f32::INFINITY, GarmentBuilder::max_distance),
            ("backstop", f32::INFINITY, GarmentBuilder::backstop),
            ("drive", 0.0, GarmentBuilder::drive),
            ("blend", 1.0, GarmentBuilder::blend),
        ];
        for (key, usual, set) in keys {
            if let Some(value) = table.value(key) {
                garment = set(garment, paint(loader, &value, usual, vertices)?.into());
            }
        }
        let inertia = match table.value("inertia") {
            Some(value) if value.length().is_some() => value.read()?,
            value => [value.map_or(Ok(1.0), |value| value.read())?; 2],
        };

        let built = table.check(garment.build())?;
        let known = loader.garments.iter().rev().take(REMEMBERED).find(|known| **known == built).cloned();
        loader.garments.extend(known.is_none().then(|| built.clone()));
        Ok(Outfit { parent: self.actor, garment: known.unwrap_or(built), inertia })
    }
}

/// Puts on the outfit, if there is one, and sets the cap on substeps.
pub(super) fn dress(
    world: &mut World,
    actor: ActorId,
    outfit: Option<Outfit>,
    cap: Option<u32>,
) -> Result<(), pliant::Error> {
    if let Some(Outfit { parent, garment, inertia: [linear, angular] }) = outfit {
        world.wear(actor, parent, &garment)?;
        world.worn_mut(actor)?.set_inertia(linear, angular)?;
    }
    world.deformable_mut(actor)?.set_max_substeps(cap)
}

/// One number; one for each vertex; or strokes, which cover `usual` and each other.
pub(super) fn paint(loader: &mut Loader, value: &Value, usual: f32, vertices: Vertices) -> Result<Vec<f32>> {
    let number = |value: &Value| value.read().map(|Unbounded(number)| number as f32);
    let apply = |paint: Paint| value.check(paint.values(vertices.positions, vertices.colors));
    let items = value.one_or_many()?;
    if !items.iter().any(Value::is_table) && value.length().is_some() {
        return apply(items.iter().map(number).collect::<Result<Vec<_>>>()?.into());
    }
    let mut values = apply(usual.into())?;
    for item in items {
        if !item.is_table() {
            values.fill(number(&item)?);
            continue;
        }
        let stroke: Table = item.read()?;
        match stroke.one_of(&["vertices", "channel"])? {
            ("vertices", chosen) => {
                let amount = number(&stroke.require("value")?)?;
                loader.select(&chosen, vertices)?.into_iter().for_each(|vertex| values[vertex as usize] = amount);
            }
            (_, channel) => {
                let names = [
                    ("red", Channel::Red),
                    ("green", Channel::Green),
                    ("blue", Channel::Blue),
                    ("alpha", Channel::Alpha),
                ];
                let [Unbounded(low), Unbounded(high)] = stroke.require("range")?;
                values = apply(Paint::channel(channel.keyword(&names)?, low as f32, high as f32))?;
            }
        }
        stroke.finish()?;
    }
    Ok(values)
}
