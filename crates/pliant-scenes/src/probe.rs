//! Short runs whose hashes must be the same on every machine. They open no file, so they also run on WebAssembly.

use pliant::{Cloth, CookOptions, Executor, Fabric, Simd};
use pliant_io::{Demo, Scene};

use crate::{Setup, dress};

/// Long enough for things in the demos to land on each other.
const DEMO_FRAMES: u32 = 40;

/// A scene, and the number of frames after which its state is hashed.
pub struct Probe {
    /// Its name.
    pub name: &'static str,
    frames: u32,
    build: Box<dyn Fn() -> Scene>,
}

impl Probe {
    /// The demos, for their many features, and benchmark scenes that are large enough to be spread over threads.
    pub fn all() -> impl Iterator<Item = Self> {
        let demo = |demo: &'static Demo| Self {
            name: demo.name(),
            frames: DEMO_FRAMES,
            build: Box::new(|| demo.scene().expect("the demos are valid")),
        };
        let setup = |name, frames, setup: Setup| Self { name, frames, build: Box::new(move || load(&setup)) };
        Demo::ALL.iter().map(demo).chain([
            setup("hang_128", 5, Setup::hang(128)),
            Self { name: "garment", frames: 5, build: Box::new(garment) },
            setup("crowd_4", 20, Setup::crowd([2, 2])),
            setup("drape_32", 30, Setup::drape(32)),
            setup("beam", 5, Setup::beam()),
            setup("jelly_4", 20, Setup::jelly([2, 2, 1], 6)),
            setup("pyramid", 3, Setup::pyramid(16)),
        ])
    }

    /// The hash with these instructions, on exactly this many threads.
    pub fn hash(&self, simd: Simd, threads: usize) -> u64 {
        let mut scene = (self.build)();
        scene.world_mut().set_simd(simd);
        scene.world_mut().set_executor(Executor::eager(threads));
        (0..self.frames).for_each(|_| scene.step().expect("the scene's script is valid"));
        scene.world().hash()
    }

    /// The one hash that every instruction set of this CPU gives, and the fastest gives on several threads too.
    ///
    /// # Errors
    ///
    /// Names the first that differs from the fastest on one thread.
    pub fn agreed_hash(&self) -> Result<u64, String> {
        let fastest = Simd::detect();
        let hash = self.hash(fastest, 1);
        let slower = Simd::available().filter(|&simd| simd != fastest).map(|simd| (simd, 1));
        let threaded =
            [2, 3, 8].map(|threads| (fastest, threads)).into_iter().filter(|_| !cfg!(target_family = "wasm"));
        match slower.chain(threaded).find(|&(simd, threads)| self.hash(simd, threads) != hash) {
            Some((simd, threads)) => Err(format!(
                "{}: {} on {threads} thread(s) differs from {} on one",
                self.name,
                simd.name(),
                fastest.name()
            )),
            None => Ok(hash),
        }
    }

    /// Its line in `hashes.txt`.
    pub fn line(&self, hash: u64) -> String {
        format!("{hash:016x} {}", self.name)
    }
}

fn load(setup: &Setup) -> Scene {
    Scene::parse(&setup.text("probe"), None).expect("a setup without meshes needs no file")
}

fn garment() -> Scene {
    let mut setup = Setup::garment();
    let pins = setup.cloths.remove(0).pins;
    let fabric = Fabric::cook(&dress::mesh(), &CookOptions::new().pin(pins)).expect("the dress cooks");
    let mut scene = load(&setup);
    scene.world_mut().add(Cloth::new(&fabric)).expect("the defaults are valid");
    scene
}
