use pliant::glam::{DVec3, Vec3};
use pliant::{Bone, BoneCollider, Character, Cloth, CookOptions, Fabric, Mount, RenderMesh, Shape, SurfaceMesh, World};
use pliant_mesh::Model;
use pliant_view::{Cast, Debugger, Placement};

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Each actor's points; none for a rigid or an absent one. The page must take the same frame.
fn points(cast: Cast, world: &World) -> Vec<Vec<DVec3>> {
    let points = |placement| match placement {
        Placement::Points(points) => points.into_iter().map(DVec3::from).collect(),
        _ => Vec::new(),
    };
    let placements = cast.frame(world, 0, 0.0).placements;
    Debugger::new(cast, world).unwrap();
    placements.into_iter().map(points).collect()
}

#[test]
fn characters_are_drawn_as_their_skin_or_else_as_their_capsules() -> Outcome {
    let mut world = World::new();
    let skinned = world.add(Character::of(&Model::mannequin().skin(|_, _| true)?))?;
    let bare = Character::new([Bone::new("root", None, pliant::JointMatrix::IDENTITY)]).position([5.0, 0.0, 0.0]);
    let ball = BoneCollider::sphere(Mount::Bone(0), Vec3::Y, 0.5);
    let round = world.add(bare.clone().colliders([ball.clone()]))?;
    world.add(bare.colliders([BoneCollider::shape(
        Mount::Character,
        Shape::cuboid([1.0; 3])?,
        pliant::Pose::IDENTITY,
    )]))?;

    let cast = Cast::of_world("cast", &world, |_| None);
    let [skin, sphere, none] = &points(cast.clone(), &world)[..] else { panic!("not three actors") };
    assert!(world.character(skinned)?.positions().eq(skin.iter().copied()) && none.is_empty());
    assert!(
        sphere.len() > 50 && sphere.iter().all(|point| (point.distance([5.0, 1.0, 0.0].into()) - 0.5).abs() < 1e-6)
    );

    world.character_mut(round)?.set_colliders([ball.clone(), ball])?;
    assert!(points(cast, &world)[1].is_empty());
    Ok(())
}

#[test]
fn cloth_is_drawn_as_its_render_mesh() -> Outcome {
    let fabric = Fabric::cook(&SurfaceMesh::grid([1.0; 2], [2; 2])?, &CookOptions::new())?;
    let fine = RenderMesh::new(&fabric, SurfaceMesh::grid([1.0; 2], [3; 2])?)?;
    let mut world = World::new();
    let cloth = world.add(Cloth::new(&fabric).position([0.0, 2.0, 0.0]))?;
    let drawn = points(Cast::of_world("cast", &world, |_| None).render_mesh(cloth, &fine), &world);
    assert!(drawn[0].len() == 9 && drawn[0][4].abs_diff_eq([0.5, 2.0, 0.5].into(), 1e-6));
    Ok(())
}
