use pliant::glam::DVec3;
use pliant::{
    BodyKind, Cloth, ClothId, CookOptions, DebugLine, ElementFilter, ElementGroups, Fabric, Joint, Layer, RigidBody,
    Shape, SoftBody, SoftMesh, SurfaceMesh, World,
};

fn lines(world: &World, layer: Layer) -> Vec<DebugLine> {
    let mut lines = Vec::new();
    world.debug_lines(layer, |line| lines.push(line));
    lines
}

/// Four by four vertices a metre apart, hanging from the top row.
fn curtain(world: &mut World) -> ClothId {
    let options = CookOptions::new().pin(0..4).gravity([0.0, 0.0, 1.0]);
    world.add(Cloth::new(&Fabric::cook(&SurfaceMesh::grid([3.0; 2], [4; 2]).unwrap(), &options).unwrap())).unwrap()
}

#[test]
fn a_cloths_layers_have_a_line_for_each_of_its_parts() {
    let mut world = World::new();
    let cloth = curtain(&mut world);
    let layers = [Layer::Wireframe, Layer::Pins, Layer::Vertical, Layer::Horizontal, Layer::Shearing, Layer::Bending];
    assert_eq!(layers.map(|layer| lines(&world, layer).len()), [24 + 9, 4 * 3, 12, 9, 18, 14]);
    let tethers: Vec<_> = lines(&world, Layer::Tethers).iter().map(|line| line.vertices.unwrap()).collect();
    assert_eq!(tethers, (4..16).map(|vertex| [vertex, vertex % 4]).collect::<Vec<_>>());

    let ball = world.add(RigidBody::new(BodyKind::Static).shape(Shape::sphere(1.0).unwrap())).unwrap();
    let filter = ElementFilter::new((cloth, ElementGroups::new([2], [0, 1])), (ball, ElementGroups::default()));
    let filter = world.add(filter).unwrap();
    assert_eq!(lines(&world, Layer::FilteredElements).len(), 5);
    world.remove(filter).unwrap();
    assert!(lines(&world, Layer::FilteredElements).is_empty());
}

#[test]
fn strain_is_the_stretch_of_threads_and_not_their_shear() {
    let mut world = World::new();
    let cloth = curtain(&mut world);
    let rest: Vec<_> = world.cloth(cloth).unwrap().positions().collect();
    for (along, across, strain, color) in [(0.6, 0.8, 0.0, 0), (1.05, 0.0, 0.05, 2), (2.0, 0.0, 1.0, 4)] {
        let moved: Vec<_> = rest.iter().map(|p| DVec3::new(p.x + across * p.z, 0.0, along * p.z)).collect();
        world.cloth_mut(cloth).unwrap().set_positions(&moved).unwrap();
        assert!(world.cloth(cloth).unwrap().vertex_strains().iter().all(|got| (got - strain).abs() < 1e-5));
        assert!(lines(&world, Layer::Strain).iter().all(|line| line.color == Layer::HEAT[color]));
    }
}

#[test]
fn a_stretched_block_has_hookes_stress_at_every_vertex() {
    let mut world = World::new();
    let mesh = SoftMesh::cuboid([1.0; 3], [1; 3]).unwrap();
    let block = world.add(SoftBody::new(&mesh).youngs_modulus(1e5).poisson_ratio(0.0)).unwrap();
    let moved: Vec<_> = world.soft_body(block).unwrap().positions().map(|p| p * DVec3::new(1.01, 1.0, 1.0)).collect();
    world.soft_body_mut(block).unwrap().set_positions(&moved).unwrap();
    assert!(world.soft_body(block).unwrap().vertex_stresses().iter().all(|stress| (stress - 1e3).abs() < 20.0));
    assert_eq!(lines(&world, Layer::Wireframe).len(), 12 + 6);
}

#[test]
fn a_ball_on_the_floor_shows_its_outline_its_weight_and_its_sleep() {
    let mut world = World::new();
    world.add(RigidBody::new(BodyKind::Static).shape(Shape::plane())).unwrap();
    let ball = RigidBody::new(BodyKind::Dynamic).shape(Shape::sphere(0.5).unwrap()).mass(10.0 / 9.81);
    let ball = world.add(ball.position([0.0, 0.5, 0.0])).unwrap();
    let mut ends =
        lines(&world, Layer::Colliders).into_iter().filter(|line| line.actor == ball).flat_map(|line| line.ends);
    assert!(ends.all(|end| (end.distance(0.5 * DVec3::Y) - 0.5).abs() < 1e-6));
    assert!(lines(&world, Layer::Sleep).is_empty());

    (0..120).for_each(|_| world.step(1.0 / 60.0).unwrap());
    // 10 N is four factors of ten above 1 mN.
    let [DebugLine { ends: [foot, tip], .. }] = lines(&world, Layer::Contacts)[..] else { panic!("not one contact") };
    assert!(foot.length() < 0.01 && ((tip - foot).y - 0.12).abs() < 1e-3);
    assert_eq!(lines(&world, Layer::Sleep).len(), 12);

    world.add(Joint::ball(ball, [0.0, 2.0, 0.0])).unwrap();
    let is_rod = |line: &DebugLine| (line.ends[0].distance(line.ends[1]) - 1.5).abs() < 0.01;
    assert_eq!(lines(&world, Layer::Joints).into_iter().filter(is_rod).count(), 1);
}

#[test]
fn colliders_on_bones_are_outlined_where_the_bones_are() {
    use pliant::{Bone, BoneCollider, Character, JointMatrix, Mount, Pose};

    let cone = BoneCollider::capsule(Mount::Bone(0), [[0.0; 3], [1.0, 0.0, 0.0]], [0.3, 0.1]);
    let cube = BoneCollider::shape(Mount::Character, Shape::cuboid([2.0; 3]).unwrap(), Pose::IDENTITY);
    let raised = JointMatrix { translation: [0.0, 4.0, 0.0].into(), ..JointMatrix::IDENTITY };
    let mut world = World::new();
    let hero = Character::new([Bone::new("root", None, JointMatrix::IDENTITY)]).colliders([cone, cube]);
    world.add(hero.joints(&[raised])).unwrap();

    let (cone, cube): (Vec<_>, Vec<_>) = lines(&world, Layer::Colliders).into_iter().partition(|line| line.shape == 0);
    let is_on = |end: DVec3, x: f64, radius: f64| (end.distance(DVec3::new(x, 4.0, 0.0)) - radius).abs() < 1e-5;
    assert!(
        !cone.is_empty()
            && cone.iter().flat_map(|line| line.ends).all(|end| is_on(end, 0.0, 0.3) || is_on(end, 1.0, 0.1))
    );
    assert!(cube.len() == 12 && cube.iter().flat_map(|line| line.ends).all(|end| end.abs() == DVec3::ONE));
}
