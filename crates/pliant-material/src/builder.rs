use crate::{CombineMode, Material};

/// The value that kept a [`Material`] from being built.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MaterialError {
    /// Static friction was negative or not finite.
    #[error("static_friction must be a finite number, 0 or more, but is {0}")]
    StaticFriction(f32),
    /// Dynamic friction was negative or not finite.
    #[error("dynamic_friction must be a finite number, 0 or more, but is {0}")]
    DynamicFriction(f32),
    /// Restitution was above 1 or not finite.
    #[error("restitution must be a finite number, 1 or less, but is {0}")]
    Restitution(f32),
    /// Damping was negative or not finite.
    #[error("damping must be a finite number, 0 or more, but is {0}")]
    Damping(f32),
}

/// A [`Material`] whose values have not been checked yet.
#[derive(Clone, Copy, Debug, Default)]
#[must_use = "call `build` to get the material"]
pub struct MaterialBuilder(pub(crate) Material);

impl MaterialBuilder {
    /// Sets both frictions. Typical: 0.03 for ice, 0.4 for wood or cotton, 0.9 for rubber.
    pub const fn friction(self, friction: f32) -> Self {
        self.static_friction(friction).dynamic_friction(friction)
    }

    /// Sets the ratio of sideways to normal force at which sliding starts; 0 or more.
    pub const fn static_friction(self, static_friction: f32) -> Self {
        Self(Material { static_friction, ..self.0 })
    }

    /// Sets the ratio of sideways to normal force while sliding; 0 or more.
    pub const fn dynamic_friction(self, dynamic_friction: f32) -> Self {
        Self(Material { dynamic_friction, ..self.0 })
    }

    /// Sets the bounce, from 0 (clay) to 1 (lossless).
    ///
    /// A negative value makes the material compliant: a spring whose stiffness is minus the value, in N/m, or in 1/s²
    /// for an [acceleration spring](Self::acceleration_spring).
    pub const fn restitution(self, restitution: f32) -> Self {
        Self(Material { restitution, ..self.0 })
    }

    /// Sets a compliant contact's damping, in N·s/m, or in 1/s for an acceleration spring; 0 or more.
    pub const fn damping(self, damping: f32) -> Self {
        Self(Material { damping, ..self.0 })
    }

    /// Sets the mode that this side asks for both frictions.
    pub const fn friction_combine(self, friction_combine: CombineMode) -> Self {
        Self(Material { friction_combine, ..self.0 })
    }

    /// Sets the mode that this side asks for restitution, or stiffness.
    pub const fn restitution_combine(self, restitution_combine: CombineMode) -> Self {
        Self(Material { restitution_combine, ..self.0 })
    }

    /// Sets the mode that this side asks for damping.
    pub const fn damping_combine(self, damping_combine: CombineMode) -> Self {
        Self(Material { damping_combine, ..self.0 })
    }

    /// Takes friction out of every contact with this material.
    pub const fn disable_friction(self, disable_friction: bool) -> Self {
        Self(Material { disable_friction, ..self.0 })
    }

    /// Makes stiffness and damping per unit of mass, so that light and heavy bodies sink equally deep.
    pub const fn acceleration_spring(self, acceleration_spring: bool) -> Self {
        Self(Material { acceleration_spring, ..self.0 })
    }

    /// Checks the values.
    ///
    /// # Errors
    ///
    /// The first value that is out of range.
    pub fn build(self) -> Result<Material, MaterialError> {
        let Self(draft) = self;
        Ok(Material {
            static_friction: within(draft.static_friction, 0.0, f32::MAX).map_err(MaterialError::StaticFriction)?,
            dynamic_friction: within(draft.dynamic_friction, 0.0, f32::MAX).map_err(MaterialError::DynamicFriction)?,
            restitution: within(draft.restitution, f32::MIN, 1.0).map_err(MaterialError::Restitution)?,
            damping: within(draft.damping, 0.0, f32::MAX).map_err(MaterialError::Damping)?,
            ..draft
        })
    }
}

fn within(value: f32, least: f32, most: f32) -> Result<f32, f32> {
    // Adding zero turns -0.0 into 0.0, so that Min and Max give the same bits in either order.
    if (least..=most).contains(&value) { Ok(value + 0.0) } else { Err(value) }
}
