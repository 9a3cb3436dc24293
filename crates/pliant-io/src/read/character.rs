//! `[[character]]`. Each model is read and fitted once, however many characters use it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use pliant::glam::Vec3;
use pliant::{BoneCollider, Character, CharacterId, FilterData, FittedCapsule, Mount, Pose, Skin};
use pliant_mesh::Model;

use super::{Loader, common, shape};
use crate::cue::Playing;
use crate::document::{Table, Value};
use crate::error::Result;
use crate::names::{Actor, Handle};
use crate::scene::Moved;

/// The characters so far. The maps are only looked into.
#[derive(Default)]
pub(super) struct Casts {
    by_recipe: HashMap<Recipe, Rc<Cast>>,
    pub by_character: HashMap<CharacterId, Rc<Cast>>,
    /// The parent, object and file of each cloth that may be one of its parent's own objects.
    claims: Vec<(String, String, Option<PathBuf>)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Recipe {
    /// `None` for the mannequin.
    path: Option<PathBuf>,
    scale: [u32; 3],
    hidden: Vec<String>,
    worn: Vec<String>,
}

/// A model at its size in the scene.
pub(super) struct Cast {
    pub path: Option<PathBuf>,
    pub model: Arc<Model>,
    pub scale: Vec3,
    /// How much its armature scales what is placed against the stored mesh.
    pub armature_scale: f32,
    /// All that is drawn.
    drawn: Skin,
    /// Without hats and swords.
    pub body: Skin,
    capsules: Vec<FittedCapsule>,
}

impl Casts {
    /// Looks ahead, since an object that becomes cloth is no longer part of its character. Faults are reported later.
    pub fn claim_objects(&mut self, cloths: &[Table]) {
        let claim = |table: &Table| {
            let text = |key| table.get::<&str>(key).ok()?.map(str::to_owned);
            Some((text("parent")?, text("object")?, table.get("mesh").ok()?))
        };
        self.claims = cloths.iter().filter_map(claim).collect();
    }
}

pub(super) fn add<'a>(loader: &mut Loader<'a>, name: &str, table: &Table<'a>) -> Result<()> {
    let own_pose = common::pose(table, Pose::IDENTITY)?;
    let motion = common::motion(table, own_pose)?;
    let pose = motion.as_ref().map_or(own_pose, |motion| motion.at(0.0));
    let cast = cast(loader, name, table)?;
    let clip = match table.value("animation") {
        Some(value) if value.read::<bool>().is_ok_and(|plays| !plays) => None,
        Some(value) => Some(value.check(cast.model.clip(value.read()?))?),
        None => (!cast.model.clips().is_empty()).then_some(0),
    };
    let ease_in = match table.value("ease_in") {
        Some(value) if value.read::<f64>()? < 0.0 => {
            return Err(value.error("it is a time in seconds, and cannot be negative"));
        }
        value => value.map_or(Ok(0.0), |value| value.read())?,
    };
    let playing = Playing { model: cast.model.clone(), clip, speed: table.get("speed")?.unwrap_or(1.0), ease_in };

    let mut character =
        Character::of(&cast.drawn).position(pose.translation).rotation(pose.rotation).joints(&playing.joints(0.0));
    character = character.material(loader.material(table)?).filter(common::filter(table, FilterData::DEFAULT)?);
    character = character.colliders(fitted_capsules(table, &cast)?);
    for table in table.get::<Vec<Table>>("colliders")?.unwrap_or_default() {
        character = character.colliders([collider(loader, &table, &cast.model)?]);
    }
    let colors = common::colors(table)?;
    table.finish()?;

    let id = table.check(loader.scene.world.add(character))?;
    loader.scene.motions.extend(motion.map(|motion| (Moved::Character(id), motion)));
    loader.scene.playing.push((id, playing));
    loader.casts.by_character.insert(id, cast);
    loader.add_actor(Actor { name: name.to_owned(), handle: Handle::Character(id), colors }, table);
    Ok(())
}

fn cast(loader: &mut Loader, name: &str, table: &Table) -> Result<Rc<Cast>> {
    let (path, source) = match table.one_of(&["mesh", "mannequin"])? {
        ("mesh", file) => (Some(file.read::<PathBuf>()?), file),
        (_, flag) if flag.read()? => (None, flag),
        (_, flag) => return Err(flag.error("leave it out, and give a `mesh`")),
    };
    let (scale, hide) = (common::scale(table)?, table.value("hide"));
    let hidden = hide.as_ref().map_or(Ok(Vec::new()), Value::one_or_many)?;
    let claims =
        loader.casts.claims.iter().filter(|(parent, _, file)| parent == name && (file.is_none() || *file == path));
    let recipe = Recipe {
        scale: scale.to_array().map(f32::to_bits),
        hidden: hidden.iter().map(|value| value.read().map(str::to_owned)).collect::<Result<_>>()?,
        worn: claims.map(|(_, object, _)| object.clone()).collect(),
        path,
    };
    let cast = match loader.casts.by_recipe.get(&recipe) {
        Some(known) => known.clone(),
        None => Rc::new(Cast::new(&recipe, &source, &hidden)?),
    };
    loader.admit_vertices(cast.drawn.weights().len() as u64, table)?;
    loader.casts.by_recipe.insert(recipe, cast.clone());
    Ok(cast)
}

impl Cast {
    fn new(recipe: &Recipe, source: &Value, hidden: &[Value]) -> Result<Self> {
        let stored = source.check(recipe.path.as_ref().map_or_else(|| Ok(Model::mannequin()), Model::read))?;
        let scale = Vec3::from(recipe.scale.map(f32::from_bits));
        let model = source.check(stored.scaled(scale))?;
        if !model.parts().iter().any(|part| part.is_skinned) {
            return Err(source.error("the file has no skinned mesh; export it with its armature and skinning"));
        }
        let mut gone = hidden.iter().map(|name| name.check(model.part(name.read()?))).collect::<Result<Vec<_>>>()?;
        gone.extend(recipe.worn.iter().filter_map(|object| model.part(object).ok()));
        let has_body =
            model.parts().iter().enumerate().any(|(number, part)| part.is_skinned && !gone.contains(&number));
        // A file may hold nothing but a garment and its skeleton.
        let is_kept = |number| !has_body || !gone.contains(&number);
        let drawn = source.check(model.skin(|number, _| is_kept(number)))?;
        let body = source.check(model.skin(|number, part| part.is_skinned && is_kept(number)))?;
        let capsules = if has_body { body.fit_capsules() } else { Vec::new() };
        let (path, armature_scale) = (recipe.path.clone(), stored.armature_scale());
        Ok(Self { path, model: Arc::new(model), scale, armature_scale, drawn, body, capsules })
    }
}

/// All, none, or all but those on some bones and the bones below them.
fn fitted_capsules(table: &Table, cast: &Cast) -> Result<Vec<FittedCapsule>> {
    let choice: Table = match table.value("fit_capsules") {
        Some(value) if value.is_table() => value.read()?,
        Some(value) if !value.read::<bool>()? => return Ok(Vec::new()),
        _ => return Ok(cast.capsules.clone()),
    };
    let names = choice.require::<Value>("except")?.one_or_many()?;
    let bare = names.iter().map(|name| name.check(cast.model.bone(name.read()?))).collect::<Result<Vec<_>>>()?;
    choice.finish()?;
    let bones = cast.body.bones();
    let line = |bone| std::iter::successors(Some(bone), |&bone: &u32| bones[bone as usize].parent).take(bones.len());
    Ok(cast.capsules.iter().copied().filter(|capsule| !line(capsule.bone).any(|bone| bare.contains(&bone))).collect())
}

fn collider(loader: &mut Loader, table: &Table, model: &Model) -> Result<BoneCollider> {
    let mount = match table.value("bone") {
        Some(name) => {
            let bone = name.check(model.bone(name.read()?))?;
            let frames = [("bone", Mount::Bone(bone)), ("bind_pose", Mount::BindPose(bone))];
            table.value("frame").map_or(Ok(Mount::Bone(bone)), |frame| frame.keyword(&frames))?
        }
        None => Mount::Character,
    };
    let collider = match table.get::<[[f32; 3]; 2]>("ends")? {
        Some(ends) => {
            table.require::<Value>("type")?.keyword(&[("capsule", ())])?;
            let radius: Value = table.require("radius")?;
            BoneCollider::capsule(
                mount,
                ends,
                if radius.length().is_some() { radius.read()? } else { [radius.read()?; 2] },
            )
        }
        None => {
            let (shape, pose) = shape::read(table, Vec3::ONE, &mut loader.meshes)?;
            BoneCollider::shape(mount, shape, pose)
        }
    };
    table.finish().map(|()| collider)
}
