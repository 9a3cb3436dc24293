//! `pliant cook`

use std::io::Write;

use pliant_fabric::Fabric;
use pliant_io::AtomicFile;

use crate::args::CookOptions;
use crate::extension;
use crate::failure::{Failure, Outcome};
use crate::inspect::{describe_fabric, read_surface};

pub fn cook(options: &CookOptions) -> Outcome {
    let CookOptions { mesh: path, out, scale, pin, object } = options;
    if extension(out) != "fabric" {
        return Err(Failure::bad_file(out, "a fabric's name must end in .fabric"));
    }
    let mesh = read_surface(path, object.as_deref())?;
    let recipe = pliant_fabric::CookOptions::new().scale([*scale; 3]).pin(pin.iter().copied());
    let fabric = Fabric::cook(&mesh, &recipe).map_err(|error| Failure::bad_file(path, error))?;

    let mut file = AtomicFile::create(out).map_err(|error| Failure::bad_file(out, error))?;
    file.write_all(&fabric.to_bytes()).and_then(|()| file.commit()).map_err(|error| Failure::writing(out, error))?;
    describe_fabric(format!("wrote {}", out.display()), fabric.arrays(), Some(&fabric))
}
