//! As much of HTTP as one page and one stream need.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

/// Limits on a request's head. Cookies of other servers on this machine can make one several kilobytes long.
const MAX_BYTES: usize = 1 << 15;
const MAX_HEADERS: usize = 64;

/// A caller that says nothing, or takes nothing, for this long is let go.
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) enum Request {
    Page,
    Run,
    /// It comes from another site, or by a name that such a site could have pointed at this machine.
    Foreign,
    Other,
}

pub(super) fn read(mut connection: &TcpStream) -> io::Result<Request> {
    connection.set_read_timeout(Some(PATIENCE))?;
    connection.set_write_timeout(Some(PATIENCE))?;
    connection.set_nodelay(true)?;
    let (mut bytes, mut length) = (vec![0; MAX_BYTES], 0);
    loop {
        match connection.read(&mut bytes[length..])? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            more => length += more,
        }
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        if request.parse(&bytes[..length]).map_err(io::Error::other)?.is_complete() {
            return Ok(judge(&request, connection.local_addr()?.port()));
        }
    }
}

fn judge(request: &httparse::Request, port: u16) -> Request {
    let values = |name: &'static str| {
        request.headers.iter().filter(move |header| header.name.eq_ignore_ascii_case(name)).map(|header| header.value)
    };
    // Browsers leave out the port that is HTTP's own.
    let port = if port == 80 { String::new() } else { format!(":{port}") };
    let is_own = |value: &[u8], scheme: &str| {
        ["127.0.0.1", "localhost"]
            .iter()
            .any(|host| value.eq_ignore_ascii_case(format!("{scheme}{host}{port}").as_bytes()))
    };
    let is_local = values("host").count() == 1
        && values("host").all(|host| is_own(host, ""))
        && values("origin").all(|origin| is_own(origin, "http://"));
    let is_from_page = values("sec-fetch-site").all(|site| site == b"same-origin");
    match (request.method, request.path) {
        _ if !is_local => Request::Foreign,
        (Some("GET"), Some("/")) => Request::Page,
        (Some("GET"), Some("/run")) if is_from_page => Request::Run,
        (_, Some("/run")) => Request::Foreign,
        _ => Request::Other,
    }
}

/// The body lasts until the connection closes, so more may follow.
pub(super) fn reply(mut connection: &TcpStream, status: &str, kind: &str, body: &str) -> io::Result<()> {
    let guards = "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nX-Frame-Options: DENY";
    let text = format!("HTTP/1.1 {status}\r\nContent-Type: {kind}\r\n{guards}\r\nConnection: close\r\n\r\n{body}");
    connection.write_all(text.as_bytes())
}
