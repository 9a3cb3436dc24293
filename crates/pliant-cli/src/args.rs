//! The command line. The comments here are its help text.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};
use pliant_io::limits;
use pliant_view::{Picture, Viewpoint};

/// More threads than any machine has cores.
const MAX_THREADS: i64 = 4096;

/// Real-time cloth, soft bodies and rigid bodies on the CPU
#[derive(Parser)]
#[command(name = "pliant", version, after_help = "Start with: pliant demo flag --out flag.html")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Simulate a scene
    Run {
        /// A .toml scene file
        scene: PathBuf,
        #[command(flatten)]
        options: RunOptions,
    },
    /// List the built-in scenes, or run one
    Demo {
        /// Left out, the demos are listed
        name: Option<String>,
        /// Print the demo's scene file, to start your own from
        #[arg(long, requires = "name", conflicts_with = "RunOptions")]
        source: bool,
        #[command(flatten)]
        options: RunOptions,
    },
    /// Validate a scene without simulating it
    Check {
        /// A .toml scene file
        scene: PathBuf,
    },
    /// Cook a mesh into a fabric, for gravity along -y
    Cook(CookOptions),
    /// Describe a mesh, a fabric, a snapshot or a recording
    Inspect {
        /// A surface mesh, a tetrahedral mesh, a .fabric, a .physx-fabric, a .snapshot or a .recording
        file: PathBuf,
        /// Only this object of a surface mesh
        #[arg(long, value_name = "NAME")]
        object: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Say whether two actors collide, why, and with which material
    Explain {
        /// A .toml scene file
        scene: PathBuf,
        /// One actor's name
        a: String,
        /// The other's
        b: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the step's job graph as Graphviz DOT
    Graph {
        /// A .toml scene file
        scene: PathBuf,
    },
    /// Run a recording again, and name the first frame that differs
    Replay {
        /// A .recording file
        recording: PathBuf,
        /// Go on after a frame that differs, and write the files
        #[arg(long)]
        keep_going: bool,
        #[command(flatten)]
        options: RunOptions,
    },
    /// Print a script that completes this command in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct RunOptions {
    /// Write a .jsonl trace, an .html page that plays the run, a .png of the last frame, a .gif, a .glb animation, a .snapshot of the last frame or a .recording; may be repeated
    #[arg(long, value_name = "FILE")]
    pub out: Vec<PathBuf>,
    /// Simulate up to this frame [default: the scene's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=limits::FRAMES))]
    pub frames: Option<u64>,
    /// Keep frame 0, every K-th frame and the last
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    pub every: u64,
    /// Threads to step on; the result is the same with any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_THREADS))]
    pub threads: Option<u32>,
    /// Where pictures and pages look from, in degrees [default: 30,18]
    #[arg(long, value_name = "YAW,PITCH", value_parser = viewpoint, allow_hyphen_values = true)]
    pub view: Option<Viewpoint>,
    /// A picture's size in pixels [default: 1280x720, and 640x360 for a .gif]
    #[arg(long, value_name = "WxH", value_parser = picture)]
    pub size: Option<Picture>,
    /// Serve the debugger's page on this machine, wait for a browser, and run in real time [default port: any]
    #[arg(long, value_name = "PORT", num_args = 0..=1, require_equals = true, default_missing_value = "0")]
    pub live: Option<u16>,
    /// Start from a .snapshot of the same scene
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
}

#[derive(Args)]
pub struct CookOptions {
    /// An OBJ or glTF file
    pub mesh: PathBuf,
    /// The .fabric file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Metres in one of the mesh's units
    #[arg(long, value_name = "S", default_value_t = 1.0, allow_negative_numbers = true)]
    pub scale: f32,
    /// Vertices to pin, counted from 0
    #[arg(long, value_name = "I,J,...", value_delimiter = ',', value_parser = |text: &str| text.trim().parse::<u32>())]
    pub pin: Vec<u32>,
    /// Only this object of the file
    #[arg(long, value_name = "NAME")]
    pub object: Option<String>,
}

fn pair<T: std::str::FromStr>(text: &str, separator: char) -> Option<(T, T)> {
    let (first, second) = text.split_once(separator)?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

fn viewpoint(text: &str) -> Result<Viewpoint, &'static str> {
    let angles = pair(text, ',').filter(|(yaw, pitch): &(f32, f32)| yaw.abs() <= 360.0 && pitch.abs() <= 90.0);
    angles.map(|(yaw, pitch)| Viewpoint { yaw, pitch }).ok_or("expected a yaw within ±360 and a pitch within ±90")
}

fn picture(text: &str) -> Result<Picture, String> {
    let (width, height) = pair(&text.to_lowercase(), 'x').ok_or("expected a size such as 1280x720")?;
    Picture::new(width, height).map_err(|error| error.to_string())
}
