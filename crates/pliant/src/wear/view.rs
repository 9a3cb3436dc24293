//! Changing how a deformable is worn.

use glam::Vec3;
use pliant_geometry::vertex_normals;

use super::{Fade, Targets, Wear};
use crate::error::Result;
use crate::recording::Command;
use crate::{ActorId, Actors, DeformableMut, Error, Shape, World, check};

const IS_WORN: &str = "the view is made only of what is worn";

/// A worn cloth or soft body, to change between steps. An error changes nothing.
#[derive(Debug)]
pub struct WornMut<'a>(DeformableMut<'a>);

impl WornMut<'_> {
    /// Sets the shares of its parent's linear and angular acceleration that it feels; both 1 at first.
    ///
    /// At 0 it moves on its parent as if that stood still, but for the air. About 0.5 calms a cape on a character that
    /// starts and turns faster than any person can.
    ///
    /// # Errors
    ///
    /// Unless both are from 0 to 1.
    pub fn set_inertia(&mut self, linear: f32, angular: f32) -> Result<()> {
        self.0.journal.note(|| Command::SetInertia(self.0.deformable.actor, linear, angular));
        self.wear().inertia = [share("inertia", linear)?, share("angular inertia", angular)?];
        Ok(())
    }

    /// Goes over to showing this share of its simulated motion, within `seconds`. It multiplies the garment's blend.
    ///
    /// At 0 it is switched off: it lies on its skinned pose, and is not simulated.
    ///
    /// # Errors
    ///
    /// If the share is not from 0 to 1, or the time is negative or not finite.
    pub fn fade_to(&mut self, blend: f32, seconds: f32) -> Result<()> {
        self.0.journal.note(|| Command::FadeTo(self.0.deformable.actor, blend, seconds));
        let (to, seconds) = (share("blend", blend)?, check::not_negative("time of a fade", seconds)?);
        let fade = self.0.deformable.wear.as_ref().expect(IS_WORN).fade;
        // A game may well ask for the same in every frame.
        if seconds == 0.0 && (fade.to != to || fade.progress < 1.0) {
            self.wear().fade = Fade::fixed(to);
        } else if fade.to != to {
            self.wear().fade = Fade { from: fade.share(), to, progress: 0.0, rate: seconds.recip() };
        }
        Ok(())
    }

    /// Gives each vertex a position of your own skinning, in metres, which it is to have when the next frame ends.
    ///
    /// These take the place of the garment's bind pose. So for a garment without weights they are in the parent's frame;
    /// for one with weights they are skinned in turn, which suits morph targets. Only the first call allocates.
    ///
    /// # Errors
    ///
    /// If there is not one for each vertex, or one is not finite.
    pub fn set_skinned_positions<P: Copy + Into<[f32; 3]>>(&mut self, positions: &[P]) -> Result<()> {
        self.0.journal.note(|| {
            Command::SetSkinnedPositions(self.0.deformable.actor, positions.iter().map(|&each| each.into()).collect())
        });
        self.0.check_count("skinned positions", positions.len())?;
        let mut numbers = positions.iter().flat_map(|&position| position.into());
        numbers.try_for_each(|x| check::within("skinned position", x, Shape::MAX_SIZE))?;
        let own = &mut *self.0.deformable;
        let (wear, count) = (own.wear.as_mut().expect(IS_WORN), own.particles.count());
        let cut = &wear.garment.0;
        let Targets { goal, scratch: [points, normals], .. } = &mut **wear.targets.get_or_insert_with(|| {
            let [from, to, goal] = [(); 3].map(|()| cut.shape.clone());
            Box::new(Targets { from, to, goal, scratch: [(); 2].map(|()| vec![Vec3::ZERO; count]) })
        });
        for (vertex, &position) in positions.iter().enumerate().rev() {
            points[own.interior.particle_of(vertex as u32) as usize] = position.into().into();
        }
        // A finer collision mesh's triangles are not between these particles, and give them no normals.
        let triangles = if count == cut.particles { own.interior.triangles() } else { &[] };
        vertex_normals(triangles, |particle| points[particle as usize], normals);
        goal.fill(&points[..cut.particles], &normals[..cut.particles]);
        Ok(())
    }

    fn wear(&mut self) -> &mut Wear {
        self.0.change().wear.as_mut().expect(IS_WORN)
    }
}

fn share(name: &'static str, value: f32) -> Result<f32> {
    check::that(name, value, (0.0..=1.0).contains(&value), "from 0 to 1")
}

impl DeformableMut<'_> {
    /// Caps its substeps in each frame of up to 1/30 s, or with `None` lifts the cap. Held below its need, it stretches.
    ///
    /// The cap gives way while it touches or is tied to a dynamic body, or to a deformable with a higher cap or none.
    ///
    /// # Errors
    ///
    /// If the cap is 0.
    pub fn set_max_substeps(&mut self, cap: impl Into<Option<u32>>) -> Result<()> {
        let cap = cap.into();
        self.journal.note(|| Command::SetMaxSubsteps(self.deformable.actor, cap));
        let cap = cap.unwrap_or(u32::MAX);
        self.change().max_substeps = check::that("max substeps", 0.0, cap > 0, "at least 1").map(|_| cap)?;
        Ok(())
    }
}

impl Actors {
    /// As [`World::worn_mut`].
    pub fn worn_mut(&mut self, id: impl Into<ActorId>) -> Result<WornMut<'_>> {
        let id = id.into();
        let view = self.deformable_mut(id)?;
        if view.deformable.wear.is_some() { Ok(WornMut(view)) } else { Err(Error::NotWorn(id)) }
    }
}

impl World {
    /// How a cloth or a soft body is worn, to change.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or the actor is not worn.
    pub fn worn_mut(&mut self, id: impl Into<ActorId>) -> Result<WornMut<'_>> {
        self.actors.worn_mut(id)
    }
}
