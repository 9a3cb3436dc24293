//! A damaged `.physx-fabric` stream, read alone and against its mesh.

#![no_main]

use pliant_fabric::{Fabric, FabricArrays};
use pliant_fuzz::fabric::{Damage, MESH, OPTIONS, WHOLE, assert_sound, damaged};

libfuzzer_sys::fuzz_target!(|changes: Vec<Damage>| {
    let stream = damaged(WHOLE.arrays().to_physx().unwrap(), &changes);
    if let Ok(arrays) = FabricArrays::from_physx(&stream) {
        assert!(arrays.to_physx().unwrap() == stream);
    }
    if let Ok(fabric) = Fabric::from_physx(&stream, &MESH, &OPTIONS) {
        assert_sound(&fabric);
    }
});
