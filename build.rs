//! Writes the C header into `OUT_DIR`. A test compares it with the committed `include/ivboc.h`.

use std::error::Error;
use std::path::Path;

/// Names a file that gets a copy. Only `make header` sets it, so a build leaves the sources alone.
const COPY_TO: &str = "IVBOC_HEADER_COPY";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    println!("cargo::rerun-if-env-changed={COPY_TO}");
    let header = cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("cbindgen.toml")?)
        .with_src("src/ffi/mod.rs")
        .generate()?;
    header.write_to_file(Path::new(&std::env::var("OUT_DIR")?).join("ivboc.h"));
    if let Some(copy) = std::env::var_os(COPY_TO) {
        println!("cargo::rerun-if-changed={}", copy.display());
        header.write_to_file(copy);
    }
    Ok(())
}
