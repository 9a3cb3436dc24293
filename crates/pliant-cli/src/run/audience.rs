//! `--live`

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use pliant_io::Scene;
use pliant_view::{Cast, Live};

use crate::args::RunOptions;
use crate::failure::{Failure, Outcome};
use crate::terminal::print;

/// Long enough for a viewer to be sent one frame, and to ask for the next.
const MOMENT: Duration = Duration::from_millis(100);

pub struct Audience {
    live: Live,
    cast: Cast,
    /// When the frame before was due.
    due: Instant,
}

impl Audience {
    /// Waits for the first viewer, and shows it the first frame.
    pub fn gather(scene: &Scene, port: u16, options: &RunOptions, interrupted: &AtomicBool) -> Outcome<Self> {
        let live =
            Live::open(port).map_err(|error| Failure::input(format!("--live: cannot open port {port}: {error}")))?;
        let mut live = live.viewpoint(options.view.unwrap_or_default());
        print(format!("open {} to start", live.url()))?;
        while live.viewers() == 0 {
            if interrupted.load(Ordering::Relaxed) {
                return Err(Failure::interrupted(scene.frame()));
            }
            sleep(MOMENT);
        }
        let mut audience = Self { live, cast: Cast::of(scene), due: Instant::now() };
        audience.show(scene);
        Ok(audience)
    }

    /// Also holds the run back to real time.
    pub fn show(&mut self, scene: &Scene) {
        self.due = Instant::now().max(self.due + Duration::from_secs_f64(scene.frame_rate().recip()));
        sleep(self.due.saturating_duration_since(Instant::now()));
        self.live.show(&self.cast, scene.world(), scene.frame(), scene.time());
    }

    /// Gives viewers the time to get the last frame.
    pub fn dismiss(mut self, scene: &Scene) {
        sleep(MOMENT);
        self.show(scene);
        sleep(MOMENT);
    }
}
