use std::sync::{Arc, Mutex};

use pliant::{
    Anchor, Attachment, Cloth, Concern, CookOptions, ElementFilter, ElementGroups, Fabric, FilterData, Joint, Quantity,
    RigidBody, Shape, SoftBody, SoftMesh, Subject, SurfaceMesh, TetMesh, World,
};
use tracing::field::Field;
use tracing::{Event, Level, Metadata, Subscriber, span};

use crate::support::{Outcome, ball, block, run, space, with_floor};

fn sheet(side: f32, options: CookOptions) -> Cloth {
    Cloth::new(&Fabric::cook(&SurfaceMesh::grid([side; 2], [4; 2]).unwrap(), &options).unwrap())
}

fn jelly() -> SoftBody {
    SoftBody::new(&SoftMesh::cuboid([0.5; 3], [1; 3]).unwrap())
}

fn kinds(world: &mut World) -> Vec<&'static str> {
    world.review().iter().map(|warning| warning.concern.name()).collect()
}

#[test]
fn a_plain_world_has_none() -> Outcome {
    let (mut world, _) = with_floor();
    (0..3).try_for_each(|level| world.add(block([1.0; 3], [0.0, 0.5 + level as f32, 0.0])).map(drop))?;
    world.add(sheet(1.0, CookOptions::new().pin([0])).position([2.0, 2.0, 0.0]))?;
    world.add(jelly().position([-2.0, 0.25, 0.0]))?;
    run(&mut world, 40);
    assert_eq!(world.warnings(), []);
    Ok(())
}

#[test]
fn wrong_units_are_named_once_for_a_crowd() -> Outcome {
    let mut world = World::new();
    world.set_gravity([0.0, -981.0, 0.0])?;
    let large = sheet(100.0, CookOptions::new()).filter(FilterData::new(1, 0));
    let first = world.add(large.clone())?;
    world.add(large)?;
    world.add(sheet(1.0, CookOptions::new()).area_density(200.0).position([0.0, 5.0, 0.0]))?;
    world.add(jelly().youngs_modulus(2.5).position([0.0, 9.0, 0.0]))?;
    let found = world.review().iter().map(|warning| match warning.concern {
        Concern::Units { quantity, value, .. } => (quantity, (10.0 * value).round() / 10.0),
        other => panic!("{other}"),
    });
    let expected =
        [(Quantity::Gravity, 981.0), (Quantity::Size, 100.0), (Quantity::AreaDensity, 200.0), (Quantity::Modulus, 2.5)];
    assert_eq!(found.collect::<Vec<_>>(), expected);
    assert_eq!([0, 1].map(|index| world.warnings()[index].subject), [Subject::World, first.into()]);
    Ok(())
}

#[test]
fn a_pin_region_that_holds_nothing() -> Outcome {
    for (corner, expected) in [(0.0, &[][..]), (5.0, &["empty_pin_region"])] {
        let mut world = World::new();
        world.add(sheet(1.0, CookOptions::new().pin_region([corner; 3], [corner + 0.1; 3])))?;
        assert_eq!(kinds(&mut world), expected);
    }
    Ok(())
}

#[test]
fn a_piece_that_neither_a_pin_nor_an_attachment_holds() -> Outcome {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let points: Vec<_> = corners.into_iter().chain(corners.map(|[x, y, z]| [x + 2.0, y, z])).collect();
    let mesh = SoftMesh::new(TetMesh::new(points, [[0, 1, 2, 3], [4, 5, 6, 7]])?)?;
    for is_attached in [false, true] {
        let mut world = World::new();
        let body = world.add(SoftBody::new(&mesh))?;
        world.soft_body_mut(body)?.set_pins([1])?;
        if is_attached {
            world.add(Attachment::new(Anchor::vertices(body, [4]), Anchor::world([[2.0, 0.0, 0.0]])))?;
        }
        match world.review() {
            [] => assert!(is_attached),
            [only] => assert!(!is_attached && matches!(only.concern, Concern::LoosePiece { vertex: 4, pieces: 1, .. })),
            more => panic!("{more:?}"),
        }
    }
    Ok(())
}

#[test]
fn a_start_deep_in_any_kind_of_body() -> Outcome {
    type Add = fn(&mut World) -> Outcome;
    let cases: [(Add, &[&str]); 6] = [
        (|world| world.add(jelly()).map(drop), &["deep_start"]),
        (|world| world.add(ball(0.1, [0.0; 3])).map(drop), &["deep_start"]),
        (|world| world.add(RigidBody::fixed(Shape::plane())).map(drop), &["deep_start"]),
        (|world| world.add(sheet(0.2, CookOptions::new())).map(drop), &["deep_start"]),
        (|world| world.add(jelly().position([0.495, 0.0, 0.0])).map(drop), &[]),
        (|world| world.add(jelly().filter(FilterData::new(1, 0))).map(drop), &[]),
    ];
    for (add, expected) in cases {
        let mut world = space();
        world.add(jelly())?;
        run(&mut world, 1);
        add(&mut world)?;
        assert_eq!(kinds(&mut world), expected);
    }
    Ok(())
}

#[test]
fn links_that_are_empty_far_apart_or_lopsided() -> Outcome {
    let mut world = World::new();
    let cloth = world.add(sheet(1.0, CookOptions::new()))?;
    let [light, heavy] =
        [(1e-3, 3.0), (100.0, 5.0)].map(|(mass, y)| world.add(ball(0.1, [0.0, y, 0.0]).mass(mass)).unwrap());
    let none = ElementGroups::default;
    let filter = world.add(ElementFilter::new((cloth, none()), (light, none())))?;
    let tie = world.add(Attachment::new(Anchor::vertices(cloth, [0]), Anchor::world([[0.0, 1.0, 0.0]])))?;
    world.add(Joint::ball(heavy, [0.0, 4.0, 0.0]).to(light))?;
    assert_eq!(kinds(&mut world), ["empty_filter", "far_points", "mass_ratio"]);
    let subjects: Vec<_> = world.warnings().iter().map(|warning| warning.subject).collect();
    assert_eq!(subjects, [Subject::ElementFilter(filter), Subject::Attachment(tie), light.into()]);
    assert!(world.warnings()[2].concern.advice(|_| "the anvil".into()).contains("the anvil, which is 100000 times"));
    Ok(())
}

#[test]
fn a_mistake_that_a_game_keeps_making_takes_bounded_memory() -> Outcome {
    let (mut world, _) = with_floor();
    for shot in 0..20 {
        world.add(ball(0.1, [shot as f32, -1.0 - shot as f32, 0.0]))?;
        run(&mut world, 1);
    }
    assert_eq!(world.take_warnings().len(), 8);
    assert_eq!(world.warnings(), []);
    Ok(())
}

/// Keeps each event's level and fields.
#[derive(Default)]
struct Log(Mutex<Vec<(Level, String)>>);

impl Subscriber for Log {
    fn event(&self, event: &Event) {
        let mut text = event.metadata().target().to_owned();
        event.record(&mut |field: &Field, value: &dyn std::fmt::Debug| text += &format!(" {field}={value:?}"));
        self.0.lock().unwrap().push((*event.metadata().level(), text));
    }

    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn new_span(&self, _: &span::Attributes) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

#[test]
fn stepping_alone_sends_each_to_tracing_once() -> Outcome {
    let (mut world, _) = with_floor();
    world.add(ball(1.0, [0.0, -0.5, 0.0]))?;
    let log = Arc::new(Log::default());
    // While there is only one subscriber, another test's thread can mark the event as unwanted for all.
    let _second = tracing::Dispatch::new(Log::default());
    tracing::subscriber::with_default(log.clone(), || run(&mut world, 30));
    let [(Level::WARN, text)] = &log.0.lock().unwrap()[..] else { panic!("not one warning") };
    assert!(
        text.starts_with("pliant message=it starts 1.500 m deep") && text.ends_with("kind=\"deep_start\""),
        "{text}"
    );
    Ok(())
}

#[test]
fn a_thickness_in_millimetres_and_a_body_in_centimetres() -> Result<(), pliant::Error> {
    let fabric = pliant::Fabric::cook(&pliant::SurfaceMesh::grid([1.0; 2], [4; 2])?, &pliant::CookOptions::new())?;
    let mut world = World::new();
    world.add(pliant::Cloth::new(&fabric).thickness(2.0).position([500.0, 0.0, 0.0]))?;
    world.add(pliant::RigidBody::dynamic(pliant::Shape::capsule(30.0, 120.0)?))?;
    let found: Vec<_> = world.review().iter().map(|warning| warning.concern).collect();
    assert!(matches!(
        found[..],
        [Concern::Units { quantity: pliant::Quantity::Thickness, .. }, Concern::Units { value: 180.0, .. }]
    ));
    Ok(())
}
