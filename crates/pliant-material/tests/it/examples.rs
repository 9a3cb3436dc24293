use pliant_material::CombineMode::{self, Average, Max, Min, Multiply};
use pliant_material::{CombinedMaterial, Material, MaterialBuilder, MaterialError};

fn combine(a: MaterialBuilder, b: MaterialBuilder) -> CombinedMaterial {
    a.build().unwrap().combine(&b.build().unwrap())
}

fn normal(restitution: f32, damping: f32, mode: CombineMode) -> MaterialBuilder {
    Material::builder().restitution(restitution).damping(damping).restitution_combine(mode).damping_combine(mode)
}

fn spring_of(contact: CombinedMaterial) -> (Option<f32>, f32, bool) {
    (contact.stiffness(), contact.damping, contact.acceleration_spring)
}

#[test]
fn each_mode_does_its_arithmetic() {
    for (mode, expected) in [(Average, 0.5), (Min, 0.25), (Multiply, 0.1875), (Max, 0.75)] {
        let contact = combine(
            normal(0.25, 0.25, mode).friction(0.25).friction_combine(mode),
            normal(0.75, 0.75, Average).friction(0.75),
        );
        let values = [contact.static_friction, contact.dynamic_friction, contact.restitution, contact.damping];
        assert_eq!(values, [expected; 4], "{mode:?}");
    }
}

#[test]
fn static_friction_is_raised_to_the_dynamic() {
    let side = Material::builder().static_friction(0.1).dynamic_friction(0.6);
    assert_eq!(combine(side, side).static_friction, 0.6);
}

#[test]
fn either_side_disables_friction() {
    let contact = combine(Material::builder().disable_friction(true), Material::builder().friction_combine(Max));
    assert_eq!((contact.static_friction, contact.dynamic_friction), (0.0, 0.0));
}

#[test]
fn a_spring_decides_against_a_rigid_material() {
    let rigid = normal(0.9, 50.0, Max).acceleration_spring(true);
    assert_eq!(spring_of(combine(normal(-100.0, 2.0, Average), rigid)), (Some(100.0), 2.0, false));
    assert_eq!(spring_of(combine(rigid, rigid)), (None, 50.0, false));
}

#[test]
fn springs_of_one_kind_combine_their_signed_values() {
    let expected = [(Average, 60.0, 3.0), (Min, 100.0, 2.0), (Multiply, 2000.0, 8.0), (Max, 20.0, 4.0)];
    for (mode, stiffness, damping) in expected {
        for kind in [false, true] {
            let (a, b) = (normal(-100.0, 2.0, mode), normal(-20.0, 4.0, Average));
            let contact = combine(a.acceleration_spring(kind), b.acceleration_spring(kind));
            assert_eq!(spring_of(contact), (Some(stiffness), damping, kind), "{mode:?}");
        }
    }
}

#[test]
fn an_acceleration_spring_decides_against_a_force_spring() {
    let contact = combine(normal(-100.0, 9.0, Max), normal(-20.0, 4.0, Average).acceleration_spring(true));
    assert_eq!(spring_of(contact), (Some(20.0), 4.0, true));
}

#[test]
fn multiplied_springs_stay_finite_springs() {
    let (stiff, soft) = (normal(-1e30, 1e30, Multiply), normal(-1e-30, 0.0, Multiply));
    assert_eq!(spring_of(combine(stiff, stiff)), (Some(f32::MAX), f32::MAX, false));
    assert_eq!(combine(soft, soft).stiffness(), Some(f32::MIN_POSITIVE));
}

#[test]
fn negative_zero_is_rigid() {
    let contact = combine(normal(-0.0, 0.0, Average), normal(0.5, 0.0, Average));
    assert_eq!((contact.restitution, contact.stiffness()), (0.25, None));
}

#[test]
fn a_material_reads_back_as_described() {
    let described = normal(-3.0, 4.0, Min).static_friction(2.0).dynamic_friction(0.25).damping_combine(Max);
    let material = described.friction_combine(Multiply).disable_friction(true).build().unwrap();
    let values = [material.static_friction(), material.dynamic_friction(), material.restitution(), material.damping()];
    assert_eq!(values, [2.0, 0.25, -3.0, 4.0]);
    let modes = [material.friction_combine(), material.restitution_combine(), material.damping_combine()];
    assert_eq!(modes, [Multiply, Min, Max]);
    assert!(material.disable_friction() && !material.acceleration_spring());
    let changed = material.to_builder().disable_friction(false).acceleration_spring(true).build().unwrap();
    assert!(!changed.disable_friction() && changed.acceleration_spring());
}

#[test]
fn values_out_of_range_are_named() {
    let draft = Material::builder();
    for bad in [-0.1, f32::INFINITY, f32::NEG_INFINITY, f32::NAN] {
        assert!(matches!(draft.static_friction(bad).build(), Err(MaterialError::StaticFriction(_))));
        assert!(matches!(draft.dynamic_friction(bad).build(), Err(MaterialError::DynamicFriction(_))));
        assert!(matches!(draft.damping(bad).build(), Err(MaterialError::Damping(_))));
    }
    for bad in [1.0f32.next_up(), f32::INFINITY, f32::NEG_INFINITY, f32::NAN] {
        assert!(matches!(draft.restitution(bad).build(), Err(MaterialError::Restitution(_))));
    }
    assert!(draft.restitution(1.0).friction(0.0).build().is_ok());
}
