//! Damaged fabric files, and what must hold of any fabric.

use std::sync::LazyLock;

use arbitrary::Arbitrary;
use pliant_fabric::{CookOptions, Fabric, SurfaceMesh};

/// The mesh of the file that gets damaged.
pub static MESH: LazyLock<SurfaceMesh> = LazyLock::new(|| SurfaceMesh::grid([1.0; 2], [3; 2]).unwrap());
/// How that mesh is cooked.
pub static OPTIONS: LazyLock<CookOptions> = LazyLock::new(|| CookOptions::new().pin([0, 1]));
/// The fabric whose file gets damaged. Cooking it here keeps the seed in step with the format.
pub static WHOLE: LazyLock<Fabric> = LazyLock::new(|| Fabric::cook(&MESH, &OPTIONS).unwrap());

/// One change to a file of 4-byte words.
#[derive(Arbitrary, Debug)]
pub enum Damage {
    Overwrite { word: u16, value: u32 },
    Nudge { word: u16, by: i8 },
    Insert { word: u16, value: u8 },
    Remove { word: u16 },
    Cut { byte: u16 },
}

/// The file after each of the changes.
pub fn damaged(mut file: Vec<u8>, changes: &[Damage]) -> Vec<u8> {
    for change in changes {
        let words = file.len() / 4;
        if words == 0 {
            break;
        }
        let index = |word: u16| usize::from(word) % words;
        match *change {
            Damage::Overwrite { word, value } => file.as_chunks_mut().0[index(word)] = value.to_le_bytes(),
            Damage::Nudge { word, by } => {
                let bytes = &mut file.as_chunks_mut().0[index(word)];
                *bytes = i32::from_le_bytes(*bytes).wrapping_add(by.into()).to_le_bytes();
            }
            Damage::Insert { word, value } => drop(file.splice(4 * index(word)..4 * index(word), [value, 0, 0, 0])),
            Damage::Remove { word } => drop(file.drain(4 * index(word)..4 * index(word) + 4)),
            Damage::Cut { byte } => file.truncate(byte.into()),
        }
    }
    file
}

/// The fabric keeps its own rules, survives its file to the bit, and can be used.
pub fn assert_sound(fabric: &Fabric) {
    fabric.arrays().validate().unwrap();
    let file = fabric.to_bytes();
    assert!(Fabric::from_bytes(&file).unwrap().to_bytes() == file);
    assert!(fabric.masses(0.2).all(f32::is_finite));
    fabric.shading();
    fabric.unpinned_pieces();
    let last = fabric.particle_of().len() as u32 - 1;
    let variants = [fabric.with_pins([last]), fabric.with_rest_lengths_scaled(2.0), fabric.resized([1.0, 2.0, 3.0])];
    variants.iter().flatten().for_each(|variant| variant.arrays().validate().unwrap());
}
