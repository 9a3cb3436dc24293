//! Puts the viewer's files and a run's data into one document.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, json};

macro_rules! modules {
    ($($name:literal),*) => { [$((concat!("#", $name), include_str!(concat!("../../web/", $name, ".js")))),*] };
}

/// A page with no data asks the server that it came from for a live run.
pub(crate) fn assemble(data: &[u8]) -> String {
    // An import map lets the modules find each other inside the page, so they need no bundler.
    let modules = modules!(
        "camera",
        "dom",
        "gl",
        "inspector",
        "jobs",
        "layers",
        "lines",
        "live",
        "main",
        "math",
        "mesh",
        "pick",
        "player",
        "renderer",
        "run",
        "selection",
        "shaders",
        "stream"
    );
    let address = |source: &str| format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(source));
    let imports: Map<_, _> = modules.iter().map(|&(name, source)| (name.into(), address(source).into())).collect();
    include_str!("../../web/page.html")
        .replace("/* style */", include_str!("../../web/page.css"))
        .replace("{ \"imports\": {} }", &json!({ "imports": imports }).to_string())
        .replace("<!-- run -->", &BASE64_STANDARD.encode(data))
}
