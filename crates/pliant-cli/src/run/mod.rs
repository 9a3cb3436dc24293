//! The loop of `pliant run`, `demo` and `replay`.

mod audience;
mod outputs;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use pliant_io::Scene;
use pliant_view::Debugger;

use crate::args::RunOptions;
use crate::failure::{Failure, Outcome};
use crate::saved::read_snapshot;
use crate::terminal::{complain, count, print, rounded};
use audience::Audience;
use outputs::{Kind, Outputs};

/// `load` is called once the options are known to be good, because cooking a large scene takes a while.
/// With `must_match`, a replay fails at the first frame that differs.
pub fn run(load: impl FnOnce() -> Outcome<Scene>, options: &RunOptions, must_match: bool) -> Outcome {
    let kinds = options.out.iter().map(|path| Kind::of(path)).collect::<Outcome<Vec<_>>>()?;
    let snapshot = options.resume.as_deref().map(|path| Ok::<_, Failure>((path, read_snapshot(path)?))).transpose()?;
    let mut scene = load()?;
    if let Some((path, snapshot)) = snapshot {
        let told = scene.warnings().len();
        scene.resume(&snapshot).map_err(|error| Failure::bad_file(path, error))?;
        scene.warnings()[told..].iter().for_each(|warning| complain("warning", warning));
    }
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    scene.world_mut().set_threads(options.threads.map_or_else(cores, |threads| threads as usize));
    let (first, last) = (scene.frame(), options.frames.unwrap_or(scene.frames()));
    if last < first {
        return Err(Failure::input(format!("the run starts at frame {first}, after {last}; give a later --frames")));
    }
    if options.live.is_some() || kinds.contains(&Kind::Page) {
        Debugger::prepare(scene.world_mut());
    }
    if kinds.contains(&Kind::Recording) {
        scene.start_recording();
    }

    let interrupted = catch_interrupts();
    let mut outputs = Outputs::open(&scene, &kinds, options, last)?;
    let mut audience = options.live.map(|port| Audience::gather(&scene, port, options, &interrupted)).transpose()?;
    let progress = progress_bar(last).with_position(first);
    let mut stepping = Duration::ZERO;
    while scene.frame() < last {
        if interrupted.load(Ordering::Relaxed) {
            return Err(Failure::interrupted(scene.frame()));
        }
        scene.step().map_err(|error| Failure::running(format!("frame {}: {error}", scene.frame() + 1)))?;
        if let Some(frame) = scene.first_difference().filter(|_| must_match) {
            let advice = "add --keep-going to see what follows";
            return Err(Failure::running(format!(
                "frame {frame} is the first that differs from the recording; {advice}"
            )));
        }
        stepping += scene.step_time();
        outputs.observe(&scene, scene.frame().is_multiple_of(options.every) || scene.frame() == last)?;
        audience.iter_mut().for_each(|audience| audience.show(&scene));
        progress.inc(1);
    }
    audience.into_iter().for_each(|audience| audience.dismiss(&scene));
    progress.suspend(|| scene.run_warnings().iter().for_each(|warning| complain("warning", warning)));

    let written = outputs.finish(&scene, |drawn, frames| {
        progress.set_message("drawing ");
        progress.update(|state| {
            state.set_len(frames as u64);
            state.set_pos(drawn as u64);
        });
        !interrupted.load(Ordering::Relaxed)
    })?;
    drop(progress);
    print(summary(&scene, scene.frame() - first, stepping))?;
    if let Some(frame) = scene.first_difference() {
        complain("warning", format!("frame {frame} is the first that differs from the recording"));
    } else if must_match {
        print("every frame matches the recording")?;
    } else if written.is_empty() && options.live.is_none() {
        print("nothing was written; add `--out FILE.html` to watch the run")?;
    }
    written.iter().try_for_each(print)
}

/// Ctrl-C ends the run between two steps, so that unfinished files are cleared away. A second one ends it at once.
fn catch_interrupts() -> Arc<AtomicBool> {
    let interrupted = Arc::new(AtomicBool::new(false));
    let flag = interrupted.clone();
    // Without a handler the run still works, and older files still stay whole.
    let _ = ctrlc::set_handler(move || {
        if flag.swap(true, Ordering::Relaxed) {
            std::process::exit(Failure::interrupted(0).status.into());
        }
    });
    interrupted
}

/// It shows only on a terminal.
fn progress_bar(frames: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {msg}frame {pos} of {len}, {eta} left");
    ProgressBar::new(frames).with_style(style.expect("the template is valid")).with_finish(ProgressFinish::AndClear)
}

fn summary(scene: &Scene, steps: u64, stepping: Duration) -> String {
    let (frames, actors) = (count(steps, "frame"), count(scene.actors().len(), "actor"));
    let seconds = steps as f64 / scene.frame_rate();
    let simulated = format!("{}: {frames} ({} s) of {actors}", scene.name(), rounded(seconds));
    if stepping.is_zero() {
        return simulated;
    }
    let milliseconds = 1e3 * stepping.as_secs_f64() / steps as f64;
    let (threads, pace) = (count(scene.world().threads(), "thread"), seconds / stepping.as_secs_f64());
    format!("{simulated}; {milliseconds:.3} ms a step on {threads}, {pace:.1} times real time")
}
