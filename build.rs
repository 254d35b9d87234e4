//! Writes the C header into `OUT_DIR`. A test compares it with the committed `include/ivboc.h`.

use std::error::Error;
use std::path::Path;

/// Names a file that gets a copy. Only `make header` sets it, so a build leaves the sources alone.
const COPY_TO: &str = "IVBOC_HEADER_COPY";
/// The linker's flag that names the shared library. The Makefile sets it. A plain `cargo build`
/// leaves it out, since programs would then look for a file that Cargo does not make.
const NAME_FLAG: &str = "IVBOC_NAME_FLAG";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    println!("cargo::rerun-if-env-changed={COPY_TO}");
    println!("cargo::rerun-if-env-changed={NAME_FLAG}");
    if let Some(flag) = std::env::var_os(NAME_FLAG).filter(|flag| !flag.is_empty()) {
        println!("cargo::rustc-link-arg-cdylib={}", flag.display());
    }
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
