//! The files that a run writes. None takes its name until all are whole.

use std::cell::LazyCell;
use std::io::{self, Write};
use std::path::Path;

use indicatif::DecimalBytes;
use pliant_io::{AtomicFile, Scene, Trace};
use pliant_view::{Animation, Cast, Debugger, Film, Frame, Picture, Stage};

use crate::args::RunOptions;
use crate::extension;
use crate::failure::{Failure, Outcome};

/// In pixels. A GIF is drawn hundreds of times over, and is meant for a README or a chat.
const FILM_SIZE: [u32; 2] = [640, 360];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Trace,
    Page,
    Picture,
    Film,
    Animation,
    Snapshot,
    Recording,
}

impl Kind {
    pub fn of(path: &Path) -> Outcome<Self> {
        match extension(path).as_str() {
            "jsonl" => Ok(Self::Trace),
            "html" | "htm" => Ok(Self::Page),
            "png" => Ok(Self::Picture),
            "gif" => Ok(Self::Film),
            "glb" => Ok(Self::Animation),
            "snapshot" => Ok(Self::Snapshot),
            "recording" => Ok(Self::Recording),
            _ => Err(Failure::bad_file(
                path,
                "the extension does not say what to write; use .jsonl, .html, .png, .gif, .glb, .snapshot or .recording",
            )),
        }
    }
}

pub struct Outputs<'a> {
    files: Vec<Output<'a>>,
    /// How many there were at the start. A replay can add more, for which a film has no place.
    actors: usize,
}

struct Output<'a> {
    path: &'a Path,
    file: AtomicFile,
    content: Content,
}

enum Content {
    Trace(Trace),
    Page(Box<Debugger>),
    Picture(Picture),
    Film(Box<Film>),
    Animation(Animation),
    Snapshot,
    Recording,
}

impl Content {
    /// It fails if a run up to the frame `last` would not fit.
    fn new(kind: Kind, scene: &Scene, options: &RunOptions, last: u64) -> Result<Self, pliant_view::Error> {
        let (viewpoint, steps) = (options.view.unwrap_or_default(), last - scene.frame());
        let frames = 1 + last.div_ceil(options.every) - scene.frame() / options.every;
        Ok(match kind {
            Kind::Trace => Self::Trace(Trace::new()),
            Kind::Picture => Self::Picture(options.size.unwrap_or_default().viewpoint(viewpoint)),
            Kind::Snapshot => Self::Snapshot,
            Kind::Recording => Self::Recording,
            Kind::Page => {
                let page = Debugger::starting_at(Cast::of(scene), scene.world(), scene.frame(), scene.time())?;
                let page = page.viewpoint(viewpoint);
                page.check_room(frames)?;
                Self::Page(page.into())
            }
            Kind::Film => {
                let picture = options.size.unwrap_or(Picture::new(FILM_SIZE[0], FILM_SIZE[1])?).viewpoint(viewpoint);
                let film = Film::new(&Stage::of(scene), &Frame::of(scene), picture)?;
                film.check_room(frames, steps as f64 / scene.frame_rate())?;
                Self::Film(film.into())
            }
            Kind::Animation => {
                let animation = Animation::new(&Stage::of(scene), &Frame::of(scene))?;
                animation.check_room(frames)?;
                Self::Animation(animation)
            }
        })
    }
}

impl<'a> Outputs<'a> {
    /// Starts each file at the scene's first frame. `kinds` are those of `options.out`.
    pub fn open(scene: &Scene, kinds: &[Kind], options: &'a RunOptions, last: u64) -> Outcome<Self> {
        let open = |(path, &kind): (&'a std::path::PathBuf, &Kind)| {
            let file = AtomicFile::create(path).map_err(|error| Failure::bad_file(path, error))?;
            let content = Content::new(kind, scene, options, last);
            let content = content.map_err(|error| Failure::bad_file(path, format!("{error} with --every")))?;
            Ok(Output { path, file, content })
        };
        let files = options.out.iter().zip(kinds).map(open).collect::<Outcome<_>>()?;
        let mut outputs = Self { files, actors: scene.actors().len() };
        outputs.each(|Output { file, content, .. }| match content {
            Content::Trace(trace) => trace.write_line(scene, file),
            _ => Ok(()),
        })?;
        Ok(outputs)
    }

    /// Call it after every step. `keep` says that the frame is one to write.
    pub fn observe(&mut self, scene: &Scene, keep: bool) -> Outcome {
        let actors = self.actors;
        let frame = LazyCell::new(|| {
            let mut frame = Frame::of(scene);
            frame.placements.truncate(actors);
            frame
        });
        self.each(|Output { file, content, .. }| match content {
            Content::Trace(trace) => {
                trace.note_step(scene);
                if keep { trace.write_line(scene, file) } else { Ok(()) }
            }
            Content::Page(page) if keep => {
                page.add(scene.world(), scene.frame(), scene.time()).map_err(io::Error::other)
            }
            Content::Film(film) if keep => film.add(&frame).map_err(io::Error::other),
            Content::Animation(animation) if keep => animation.add(&frame).map_err(io::Error::other),
            _ => Ok(()),
        })
    }

    /// Returns a line about each file. `go_on` is told how many of a film's frames are drawn, of how many.
    pub fn finish(mut self, scene: &Scene, go_on: impl Fn(usize, usize) -> bool) -> Outcome<Vec<String>> {
        let mut is_stopped = false;
        let written = self.each(|Output { file, content, .. }| {
            match content {
                Content::Trace(_) => {}
                Content::Page(page) => file.write_all(page.html().as_bytes())?,
                Content::Snapshot => file.write_all(&scene.snapshot().to_bytes())?,
                Content::Recording => file.write_all(&scene.recording().map_err(io::Error::other)?.to_bytes())?,
                Content::Picture(picture) => {
                    file.write_all(&picture.png(&Stage::of(scene), &Frame::of(scene)).map_err(io::Error::other)?)?;
                }
                Content::Film(film) => film.write(&mut *file, |drawn, frames| {
                    is_stopped = !go_on(drawn, frames);
                    if is_stopped { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
                })?,
                Content::Animation(animation) => animation.write(&mut *file)?,
            }
            file.sync()
        });
        written.map_err(|failure| if is_stopped { Failure::interrupted(scene.frame()) } else { failure })?;
        let commit = |Output { path, file, .. }| {
            let metadata =
                file.commit().and_then(|()| path.metadata()).map_err(|error| Failure::writing(path, error))?;
            Ok(format!("wrote {} ({})", path.display(), DecimalBytes(metadata.len())))
        };
        self.files.into_iter().map(commit).collect()
    }

    fn each(&mut self, mut write: impl FnMut(&mut Output) -> io::Result<()>) -> Outcome {
        self.files.iter_mut().try_for_each(|output| write(output).map_err(|error| Failure::writing(output.path, error)))
    }
}
