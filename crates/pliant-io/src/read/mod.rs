//! From a scene file's tables to a world. There is one module for each kind of table.

mod action;
mod attachment;
mod character;
mod cloth;
mod common;
mod deformable;
mod element_filter;
mod fabric;
mod joint;
mod material;
mod meshes;
mod one_way;
mod rigid_body;
mod selection;
mod shape;
mod soft_body;
mod soft_mesh;
mod wear;
mod world;

use std::collections::BTreeMap;

use pliant::{ActorId, Garment, MaterialId};

use crate::document::{Document, Table, Value};
use crate::error::{Place, Result, Warning};
use crate::{Actor, Scene};
use character::Casts;
use fabric::Fabrics;
use meshes::Meshes;
use soft_mesh::SoftMeshes;

/// The scene so far, and what later entries may share with earlier ones.
struct Loader<'a> {
    scene: Scene,
    materials: BTreeMap<&'a str, MaterialId>,
    meshes: Meshes,
    fabrics: Fabrics,
    soft_meshes: SoftMeshes,
    casts: Casts,
    garments: Vec<Garment>,
    /// Of all deformables so far.
    vertices: u64,
    /// Each `never_pushes`, with its actor's number.
    one_way: Vec<(usize, Value<'a>)>,
}

/// Adds one entry, given its name and its table.
type AddEntry = for<'a> fn(&mut Loader<'a>, &str, &Table<'a>) -> Result<()>;

/// The lists of named entries, each after those that it may refer to.
const LISTS: &[(&str, AddEntry)] = &[
    ("rigid_body", rigid_body::add),
    ("character", character::add),
    ("cloth", cloth::add),
    ("soft_body", soft_body::add),
    ("joint", joint::add),
    ("attachment", attachment::add),
    ("element_filter", element_filter::add),
];

pub(crate) fn fill<'a>(scene: Scene, document: &'a Document<'a>) -> Result<Scene> {
    let root = document.root()?;
    let (settings, materials) = (root.get("world")?, root.get("material")?);
    let lists = LISTS.iter().map(|&(kind, add)| Ok((kind, add, entries(&root, kind)?))).collect::<Result<Vec<_>>>()?;
    let actions = entries(&root, "action")?;
    root.finish()?;

    let mut loader = Loader {
        scene,
        materials: BTreeMap::new(),
        meshes: Meshes::default(),
        fabrics: Fabrics::default(),
        soft_meshes: SoftMeshes::default(),
        casts: Casts::default(),
        garments: Vec::new(),
        vertices: 0,
        one_way: Vec::new(),
    };
    loader.casts.claim_objects(&entries(&root, "cloth")?);
    settings.as_ref().map_or(Ok(()), |table| world::configure(&mut loader.scene, table))?;
    materials.map_or(Ok(()), |table| material::add_all(&mut loader, &table))?;
    let mut named = Vec::new();
    for (kind, add, tables) in lists {
        for table in tables {
            let name = loader.new_name(&table.require("name")?)?;
            let table = table.titled(format!("{kind} `{name}`"));
            add(&mut loader, name, &table)?;
            named.push((name, table.as_value()));
        }
    }
    one_way::apply(&mut loader)?;
    action::add_all(&mut loader, &actions)?;
    loader.pass_on_warnings(settings.as_ref(), &named);
    if loader.scene.actors().is_empty() {
        let place = Place::of_file(loader.scene.path.as_deref());
        loader.warn(place, "the scene has no actors; add a [[cloth]], a [[soft_body]] or a [[rigid_body]]");
    }
    Ok(loader.scene)
}

fn entries<'a>(root: &Table<'a>, kind: &'static str) -> Result<Vec<Table<'a>>> {
    match root.value(kind) {
        Some(value) if value.is_table() => {
            Err(value.error(format!("start each entry with [[{kind}]], in double brackets")))
        }
        value => value.map_or(Ok(Vec::new()), |value| value.read()),
    }
}

impl<'a> Loader<'a> {
    fn new_name(&self, value: &Value<'a>) -> Result<&'a str> {
        match value.read()? {
            "" => Err(value.error("a name cannot be empty")),
            name if self.scene.names.is_taken(name) => Err(value.error(format!("the name `{name}` is used twice"))),
            name => Ok(name),
        }
    }

    /// The actor that a value names.
    fn actor(&self, name: &Value) -> Result<ActorId> {
        name.check(self.scene.names.find_actor(name.read()?)).map(ActorId::from)
    }

    fn add_actor(&mut self, actor: Actor, table: &Table<'a>) {
        let file = ["surface", "mesh"].into_iter().find_map(|key| table.get(key).ok()?);
        self.scene.names.mesh_files.extend(file.map(|file| (actor.handle.into(), file)));
        self.scene.names.add_actor(actor);
    }

    fn warn(&mut self, place: Place, advice: impl Into<String>) {
        self.scene.warnings.push(Warning { place, advice: advice.into(), source: None });
    }

    /// Puts each of the world's warnings at the entry that it is about.
    fn pass_on_warnings(&mut self, settings: Option<&Table>, named: &[(&str, Value)]) {
        for found in self.scene.world.review().to_vec() {
            let entry = self.scene.name_of(found.subject).and_then(|name| named.iter().find(|entry| entry.0 == name));
            let place = entry.map(|entry| entry.1.place()).or(settings.map(Table::place)).unwrap_or_default();
            let warning = self.scene.word(found, place);
            self.scene.warnings.push(warning);
        }
    }
}
