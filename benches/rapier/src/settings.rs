//! Rapier's cheapest known settings that keep each scene's limits. At its defaults it misses most of them.

use rapier3d::prelude::IntegrationParameters;

#[derive(Default)]
pub struct Settings {
    pub integration: IntegrationParameters,
    /// Whether deformables use the implicit solver, in place of constraints.
    pub implicit: bool,
    /// Further passes over each deformable's constraints in a substep.
    pub extra_passes: Option<usize>,
    /// The frequency of cloth edges that should not stretch, in Hz.
    pub edge_frequency: Option<f32>,
    /// Whether a pulling edge ties each cloth particle to the nearest pin. Its length suits flat cloth only.
    pub tethers: bool,
    /// The distance that deformables keep from what they touch, in metres, in place of half a cloth's thickness.
    pub skin: Option<f32>,
}

/// As stiff as the substeps allow.
const RIGID: Option<f32> = Some(1e5);

impl Settings {
    pub fn of(scene: &str) -> Self {
        let plain = Self::default();
        match scene {
            "hang_32" => Self { edge_frequency: Some(150.0), tethers: true, ..Self::implicit(12) },
            "hang_64" => Self { edge_frequency: Some(200.0), tethers: true, ..Self::implicit(20) },
            "hang_128" => Self { edge_frequency: Some(295.0), tethers: true, ..Self::implicit(40) },
            "garment" => Self { edge_frequency: RIGID, extra_passes: Some(0), ..plain }.substeps(25),
            "crowd" => Self { edge_frequency: RIGID, tethers: true, skin: Some(0.025), ..plain }.looking_ahead(0.005),
            "drape" => Self { edge_frequency: RIGID, extra_passes: Some(3), ..plain }.substeps(15).looking_ahead(0.002),
            "beam" => Self::implicit(1000),
            "jelly" => Self { extra_passes: Some(2), ..plain }.looking_ahead(0.002),
            _ => plain.substeps(4),
        }
    }

    /// One implicit step a frame, with at most this many conjugate gradient iterations.
    fn implicit(iterations: usize) -> Self {
        let mut settings = Self { implicit: true, extra_passes: Some(0), ..Self::default() }.substeps(1);
        settings.integration.soft_bodies.fem.max_linear_iterations = iterations;
        settings
    }

    fn substeps(mut self, count: usize) -> Self {
        self.integration.num_solver_iterations = count;
        self
    }

    /// Contacts are made within this many metres, and fast deformables get no further substeps.
    fn looking_ahead(mut self, distance: f32) -> Self {
        self.integration.normalized_prediction_distance = distance;
        self.integration.soft_bodies.max_extra_substeps = 0;
        self
    }
}
