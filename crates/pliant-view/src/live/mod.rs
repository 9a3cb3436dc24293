//! The debugger's page, fed by a running program.
//!
//! Each viewer has a thread that packs and sends one frame, and then asks for another. The program only ever looks at
//! a flag and puts plain data into a channel, so a slow viewer misses frames and holds nothing up.

mod http;

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use pliant::World;

use crate::debugger::{FRAME_LINES, Reading, Survey};
use crate::page::{Encoder, Stream, html};
use crate::{Cast, Frame, Stage, Viewpoint, framing};
use http::Request;

/// The least time between two frames for one viewer.
const INTERVAL: Duration = Duration::from_millis(25);

/// More connections at once than this are closed unanswered.
const MAX_CONNECTIONS: usize = 32;

/// Serves the debugger's page on this machine alone, and streams a world to it. Dropping it closes the port.
///
/// ```
/// use pliant_view::{Cast, Debugger, Live};
///
/// let mut world = pliant::World::new();
/// Debugger::prepare(&mut world);
/// let cast = Cast::of_world("My game", &world, |_| None);
/// let mut live = Live::open(0)?;
/// println!("watch at {}", live.url());
///
/// for frame in 1..=60 {
///     world.step(1.0 / 60.0)?;
///     live.show(&cast, &world, frame, frame as f64 / 60.0);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Live {
    address: SocketAddr,
    viewpoint: Viewpoint,
    arrivals: Receiver<Viewer>,
    viewers: Vec<Viewer>,
    is_open: Arc<AtomicBool>,
}

struct Viewer {
    /// Its thread holds the flag, so this also tells whether it is still there.
    wants_frame: Weak<AtomicBool>,
    has_opening: bool,
    outbox: Sender<Parcel>,
}

struct Parcel {
    opening: Option<(Stage, Survey, Viewpoint)>,
    frame: Frame,
    reading: Reading,
}

impl Live {
    /// Listens on 127.0.0.1. Port 0 takes any that is free.
    pub fn open(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let (address, (door, arrivals)) = (listener.local_addr()?, mpsc::channel());
        let is_open = Arc::new(AtomicBool::new(true));
        let flag = is_open.clone();
        thread::Builder::new().name("pliant live".into()).spawn(move || listen(&listener, &door, &flag))?;
        Ok(Self { address, viewpoint: Viewpoint::default(), arrivals, viewers: Vec::new(), is_open })
    }

    /// Pages open looking from another side.
    pub fn viewpoint(mut self, viewpoint: Viewpoint) -> Self {
        self.viewpoint = viewpoint;
        self
    }

    /// What to open in a browser.
    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// How many pages are watching.
    pub fn viewers(&mut self) -> usize {
        self.viewers.extend(self.arrivals.try_iter());
        self.viewers.retain(|viewer| viewer.wants_frame.strong_count() > 0);
        self.viewers.len()
    }

    /// Offers the world as it is now, after so many steps and seconds. It never waits.
    ///
    /// With no viewer it does nothing. Otherwise it copies the state up to 40 times a second, and the meshes once for
    /// each new viewer. After you change `cast`, call [`restart`](Self::restart).
    pub fn show(&mut self, cast: &Cast, world: &World, frame: u64, time: f64) {
        self.viewers();
        for viewer in &mut self.viewers {
            if viewer.wants_frame.upgrade().is_some_and(|wants| wants.swap(false, Ordering::Relaxed)) {
                let is_new = !std::mem::replace(&mut viewer.has_opening, true);
                let opening = is_new.then(|| (cast.stage.clone(), Survey::take(cast, world), self.viewpoint));
                let (frame, reading) = (cast.frame(world, frame, time), Reading::take(cast, world, FRAME_LINES));
                // One that has just left is dropped next time.
                let _ = viewer.outbox.send(Parcel { opening, frame, reading });
            }
        }
    }

    /// Has every page start afresh with the next frame's cast, meshes and pins.
    pub fn restart(&mut self) {
        self.viewers.iter_mut().for_each(|viewer| viewer.has_opening = false);
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.is_open.store(false, Ordering::SeqCst);
        // The listener notices when its next caller comes.
        let _ = TcpStream::connect_timeout(&self.address, INTERVAL);
    }
}

fn listen(listener: &TcpListener, door: &Sender<Viewer>, is_open: &AtomicBool) {
    let mut threads: Vec<thread::JoinHandle<_>> = Vec::new();
    for connection in listener.incoming().take_while(|_| is_open.load(Ordering::SeqCst)) {
        threads.retain(|thread| !thread.is_finished());
        match connection {
            Ok(connection) if threads.len() < MAX_CONNECTIONS => {
                let door = door.clone();
                threads.extend(thread::Builder::new().spawn(move || answer(connection, &door)));
            }
            _ => thread::sleep(INTERVAL),
        }
    }
}

fn answer(mut connection: TcpStream, door: &Sender<Viewer>) -> io::Result<()> {
    match http::read(&connection)? {
        Request::Foreign => {
            http::reply(&connection, "403 Forbidden", "text/plain", "This page is for its own machine.\n")
        }
        Request::Other => http::reply(&connection, "404 Not Found", "text/plain", "There is only the page at /.\n"),
        Request::Page => http::reply(&connection, "200 OK", "text/html", &html::assemble(&[])),
        Request::Run => {
            http::reply(&connection, "200 OK", "application/octet-stream", "")?;
            feed(&mut connection, door)
        }
    }
}

/// Sends messages: each is its length, whether it opens a run, and a stream with one frame.
fn feed(connection: &mut TcpStream, door: &Sender<Viewer>) -> io::Result<()> {
    let (wants_frame, (outbox, parcels)) = (Arc::new(AtomicBool::new(true)), mpsc::channel());
    let viewer = Viewer { wants_frame: Arc::downgrade(&wants_frame), has_opening: false, outbox };
    door.send(viewer).map_err(|_| io::ErrorKind::BrokenPipe)?;
    let mut encoder = None;
    for Parcel { opening, frame, reading } in parcels {
        let (started, mut stream, opens) = (Instant::now(), Stream::default(), opening.is_some());
        if let Some((stage, survey, viewpoint)) = opening {
            let new = encoder.insert(Encoder::new(stage, Some(survey), &frame));
            stream = new.opening(&framing::subject(&new.stage, &frame, new.origin), viewpoint);
        }
        // A frame of another cast cannot be shown until there is a restart.
        if let Some(encoder) = encoder.as_mut().filter(|encoder| encoder.stage.check(&frame).is_ok()) {
            encoder.frame(&frame, Some(reading), &mut stream);
            connection.write_all([stream.bytes().len() as u32, opens.into()].map(u32::to_le_bytes).as_flattened())?;
            connection.write_all(stream.bytes())?;
        }
        thread::sleep(INTERVAL.saturating_sub(started.elapsed()));
        wants_frame.store(true, Ordering::Relaxed);
    }
    Ok(())
}
