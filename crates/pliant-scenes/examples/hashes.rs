//! Prints what `hashes.txt` should hold, or which paths disagree. `cargo xtask hashes` and `cross` run it.

use pliant_scenes::Probe;

fn main() {
    for probe in Probe::all() {
        print_line(&probe.agreed_hash().map_or_else(|complaint| complaint, |hash| probe.line(hash)));
    }
}

#[cfg(not(target_family = "wasm"))]
fn print_line(line: &str) {
    println!("{line}");
}

/// WebAssembly has no standard output, so its host lends a function.
#[cfg(target_family = "wasm")]
#[allow(unsafe_code)]
fn print_line(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn put_byte(byte: u8);
    }
    line.bytes().chain(*b"\n").for_each(|byte| put_byte(byte));
}
