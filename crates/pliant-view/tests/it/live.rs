//! `web/test` also watches a live run in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use pliant_io::Demo;
use pliant_view::{Cast, Live};

/// The status, and the rest of the reply after its head.
fn get(live: &Live, path: &str, headers: &str) -> (u16, BufReader<TcpStream>) {
    let url = live.url();
    let address = url.trim_start_matches("http://").trim_end_matches('/');
    let mut connection = TcpStream::connect(address).unwrap();
    connection
        .write_all(format!("GET {path} HTTP/1.1\r\n{}\r\n\r\n", headers.replace('@', address)).as_bytes())
        .unwrap();
    let mut reply = BufReader::new(connection);
    let head: Vec<_> = (&mut reply).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    (head[0][9..12].parse().unwrap(), reply)
}

#[test]
fn only_its_own_page_on_this_machine_is_answered() {
    let live = Live::open(0).unwrap();
    assert!(live.url().starts_with("http://127.0.0.1:"));
    for (path, headers, status) in [
        ("/", "Host: @", 200),
        ("/run", "host: @\r\nOrigin: http://@\r\nSec-Fetch-Site: same-origin", 200),
        ("/other", "Host: @", 404),
        ("/", "Host: example.com", 403),
        ("/", "Accept: */*", 403),
        ("/run", "Host: @\r\nOrigin: http://example.com", 403),
        ("/run", "Host: @\r\nOrigin: null", 403),
        ("/run", "Host: @\r\nSec-Fetch-Site: cross-site", 403),
    ] {
        assert_eq!(get(&live, path, headers).0, status, "{path} {headers}");
    }
}

#[test]
fn a_viewer_that_reads_nothing_misses_frames_and_holds_nothing_up() {
    let scene = Demo::named("flag").unwrap().scene().unwrap();
    let (mut live, cast) = (Live::open(0).unwrap(), Cast::of(&scene));
    let (_, mut reply) = get(&live, "/run", "Host: @");
    while live.viewers() == 0 {
        std::thread::yield_now();
    }
    (0..100_000).for_each(|frame| live.show(&cast, scene.world(), frame, 0.0));
    drop(live);

    let (mut bytes, mut opens) = (Vec::new(), Vec::new());
    reply.read_to_end(&mut bytes).unwrap();
    let mut rest = &bytes[..];
    while let Some((&[a, b, c, d, is_opening, ..], body)) = rest.split_first_chunk::<8>() {
        opens.push(is_opening);
        rest = &body[u32::from_le_bytes([a, b, c, d]) as usize..];
    }
    assert!(opens[0] == 1 && !opens[1..].contains(&1) && opens.len() < 50_000);
}
