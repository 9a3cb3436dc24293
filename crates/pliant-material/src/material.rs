use crate::{CombineMode, MaterialBuilder};

/// How a surface grips and bounces. Every value in it is in range; make one with [`Material::builder`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub(crate) static_friction: f32,
    pub(crate) dynamic_friction: f32,
    pub(crate) restitution: f32,
    pub(crate) damping: f32,
    pub(crate) friction_combine: CombineMode,
    pub(crate) restitution_combine: CombineMode,
    pub(crate) damping_combine: CombineMode,
    pub(crate) disable_friction: bool,
    pub(crate) acceleration_spring: bool,
}

impl Material {
    /// Friction 0.5, no bounce, rigid, and every mode [`CombineMode::Average`].
    pub const DEFAULT: Self = Self {
        static_friction: 0.5,
        dynamic_friction: 0.5,
        restitution: 0.0,
        damping: 0.0,
        friction_combine: CombineMode::Average,
        restitution_combine: CombineMode::Average,
        damping_combine: CombineMode::Average,
        disable_friction: false,
        acceleration_spring: false,
    };

    /// Starts describing a material, from the values of [`Material::DEFAULT`].
    pub const fn builder() -> MaterialBuilder {
        Self::DEFAULT.to_builder()
    }

    /// Starts describing a material, from the values of this one.
    pub const fn to_builder(self) -> MaterialBuilder {
        MaterialBuilder(self)
    }

    /// The ratio of sideways to normal force at which a contact starts to slide.
    pub const fn static_friction(&self) -> f32 {
        self.static_friction
    }

    /// The ratio of sideways to normal force while a contact slides.
    pub const fn dynamic_friction(&self) -> f32 {
        self.dynamic_friction
    }

    /// The share of its approach speed that a bounce gives back, or, below zero, minus a spring's stiffness.
    pub const fn restitution(&self) -> f32 {
        self.restitution
    }

    /// A compliant contact's damping: N·s/m for a force spring, 1/s for an acceleration spring.
    pub const fn damping(&self) -> f32 {
        self.damping
    }

    /// The mode that this side asks for both frictions.
    pub const fn friction_combine(&self) -> CombineMode {
        self.friction_combine
    }

    /// The mode that this side asks for restitution, or stiffness.
    pub const fn restitution_combine(&self) -> CombineMode {
        self.restitution_combine
    }

    /// The mode that this side asks for damping.
    pub const fn damping_combine(&self) -> CombineMode {
        self.damping_combine
    }

    /// Whether contacts with this material have no friction, whatever the other side says.
    pub const fn disable_friction(&self) -> bool {
        self.disable_friction
    }

    /// Whether stiffness and damping are per unit of mass. It means nothing on a rigid material.
    pub const fn acceleration_spring(&self) -> bool {
        self.acceleration_spring
    }

    /// Whether contacts with this material are springs, which is when its restitution is below zero.
    pub const fn is_compliant(&self) -> bool {
        self.restitution < 0.0
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::DEFAULT
    }
}
