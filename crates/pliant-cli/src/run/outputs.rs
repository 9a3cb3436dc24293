//! The files that a run writes. None takes its name until all are whole.

use std::io::{self, Write};
use std::path::Path;

use indicatif::DecimalBytes;
use pliant_io::{AtomicFile, Scene, Trace};
use pliant_view::{Frame, Page, Picture, Stage};

use crate::args::RunOptions;
use crate::extension;
use crate::failure::{Failure, Outcome};

#[derive(Clone, Copy)]
pub enum Kind {
    Trace,
    Page,
    Picture,
}

impl Kind {
    pub fn of(path: &Path) -> Outcome<Self> {
        let refuse = |cause: &str| Err(Failure::bad_file(path, format!("{cause}; write .jsonl, .html or .png")));
        match extension(path).as_str() {
            "jsonl" => Ok(Self::Trace),
            "html" | "htm" => Ok(Self::Page),
            "png" => Ok(Self::Picture),
            other @ ("gif" | "glb" | "snapshot" | "recording") => {
                refuse(&format!("this version does not support .{other} output"))
            }
            _ => refuse("the extension does not say what to write"),
        }
    }
}

pub struct Outputs<'a>(Vec<Output<'a>>);

struct Output<'a> {
    path: &'a Path,
    file: AtomicFile,
    content: Content,
}

enum Content {
    Trace(Trace),
    Page(Box<Page>),
    Picture(Picture, Stage),
}

impl<'a> Outputs<'a> {
    /// Starts each file at the scene's first frame. `kinds` are those of `options.out`.
    pub fn open(scene: &Scene, kinds: &[Kind], options: &'a RunOptions, last: u64) -> Outcome<Self> {
        let viewpoint = options.view.unwrap_or_default();
        let open = |(path, kind): (&'a std::path::PathBuf, &Kind)| {
            let mut file = AtomicFile::create(path).map_err(|error| Failure::bad_file(path, error))?;
            let content = match kind {
                Kind::Trace => {
                    let mut trace = Trace::new();
                    trace.write_line(scene, &mut file).map_err(|error| Failure::writing(path, error))?;
                    Content::Trace(trace)
                }
                Kind::Page => {
                    let page = Page::new(&Stage::of(scene), &Frame::of(scene)).map_err(Failure::running)?;
                    let fits = page.check_room(1 + last.div_ceil(options.every));
                    fits.map_err(|error| Failure::bad_file(path, format!("{error} with --every")))?;
                    Content::Page(Box::new(page.viewpoint(viewpoint)))
                }
                Kind::Picture => {
                    Content::Picture(options.size.unwrap_or_default().viewpoint(viewpoint), Stage::of(scene))
                }
            };
            Ok(Output { path, file, content })
        };
        options.out.iter().zip(kinds).map(open).collect::<Outcome<_>>().map(Self)
    }

    /// Call it after every step. `keep` says that the frame is one to write.
    pub fn observe(&mut self, scene: &Scene, keep: bool) -> Outcome {
        self.each(|Output { file, content, .. }| match content {
            Content::Trace(trace) => {
                trace.note_step(scene);
                if keep { trace.write_line(scene, file) } else { Ok(()) }
            }
            Content::Page(page) if keep => page.add(&Frame::of(scene)).map_err(io::Error::other),
            _ => Ok(()),
        })
    }

    /// Returns a line about each file.
    pub fn finish(mut self, scene: &Scene) -> Outcome<Vec<String>> {
        self.each(|Output { file, content, .. }| {
            match content {
                Content::Trace(_) => {}
                Content::Page(page) => file.write_all(page.html().as_bytes())?,
                Content::Picture(picture, stage) => {
                    file.write_all(&picture.png(stage, &Frame::of(scene)).map_err(io::Error::other)?)?;
                }
            }
            file.sync()
        })?;
        let commit = |Output { path, file, .. }| {
            let metadata =
                file.commit().and_then(|()| path.metadata()).map_err(|error| Failure::writing(path, error))?;
            Ok(format!("wrote {} ({})", path.display(), DecimalBytes(metadata.len())))
        };
        self.0.into_iter().map(commit).collect()
    }

    fn each(&mut self, mut write: impl FnMut(&mut Output) -> io::Result<()>) -> Outcome {
        self.0.iter_mut().try_for_each(|output| write(output).map_err(|error| Failure::writing(output.path, error)))
    }
}
