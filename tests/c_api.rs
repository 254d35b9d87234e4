//! The C API, used from C and C++ programs that are built against the committed header.
#![cfg(target_os = "linux")]

mod fixture;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use fixture::{assert_shows_picture, write_picture};
use ivboc::{Bitmap, Options};

const C: [&str; 2] = ["cc", "-std=c99"];
const CPP: [&str; 2] = ["c++", "-std=c++11"];

/// The shared library that Cargo built for this test. Only Cargo's messages say where it is.
static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let words = ["test", "--locked", "--test=c_api", "--no-run", "--message-format=json"];
    let output = exits_with(0, Command::new(env!("CARGO")).args(words)).stdout;
    serde_json::Deserializer::from_slice(&output)
        .into_iter::<serde_json::Value>()
        .filter_map(|message| message.unwrap()["filenames"].as_array().cloned())
        .flatten()
        .map(|name| PathBuf::from(name.as_str().unwrap()))
        .find(|path| path.ends_with("libivboc.so"))
        .expect("Cargo names the library")
});

/// Compiles `source` into `folder`, against the library.
fn build([compiler, standard]: [&str; 2], source: &str, folder: &Path) -> PathBuf {
    let program = folder.join("program");
    let mut command = Command::new(compiler);
    command.args([standard, "-Wall", "-Wextra", "-Werror", "-pedantic", "-g", "-pthread"]);
    command.args(["-Iinclude", source]).arg(&*LIBRARY).arg("-o").arg(&program);
    exits_with(0, &mut command);
    program
}

/// A memory error or a leak makes the status 99.
fn under_valgrind(program: &Path) -> Command {
    let mut command = Command::new("valgrind");
    command.args(["--quiet", "--error-exitcode=99", "--leak-check=full"]);
    // A worker thread that is still ending at exit holds memory that counts as possibly lost.
    command.args(["--errors-for-leak-kinds=definite", "--show-leak-kinds=definite"]).arg(program);
    command
}

#[track_caller]
fn exits_with(status: i32, command: &mut Command) -> Output {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert_eq!(output.status.code(), Some(status), "{}", String::from_utf8_lossy(&output.stderr));
    output
}

#[test]
fn the_committed_header_is_current() {
    let generated = include_str!(concat!(env!("OUT_DIR"), "/ivboc.h"));
    assert!(generated == include_str!("../include/ivboc.h"), "run `make header`");
}

#[test]
fn the_library_keeps_the_promises_of_its_header_and_prints_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let program = build(C, "tests/c/contract.c", folder.path());
    let output =
        exits_with(0, under_valgrind(&program).arg(write_picture(folder.path(), "in.png")));
    assert_eq!(output.stdout, concat!(env!("CARGO_PKG_VERSION"), "\n").as_bytes());
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}

#[test]
fn random_arguments_give_a_result_or_an_error() {
    random_arguments("300");
}

#[test]
#[ignore = "slow: see `make fuzz`"]
fn fuzz_arguments() {
    random_arguments("100000");
}

fn random_arguments(rounds: &str) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(build(C, "tests/c/arguments.c", folder.path()));
    let output = exits_with(0, command.arg(write_picture(folder.path(), "in.png")).arg(rounds));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}

#[test]
fn the_c_example_traces_and_fails_without_memory_errors() {
    let folder = tempfile::tempdir().unwrap();
    let program = build(C, "examples/vectorize.c", folder.path());
    let picture = write_picture(folder.path(), "in.png");
    assert_shows_picture(exits_with(0, under_valgrind(&program).arg(picture)).stdout);
    let failure = exits_with(1, under_valgrind(&program).arg("missing.png"));
    assert!(failure.stderr.starts_with(b"missing.png: "));
}

#[test]
fn options_give_the_same_bytes_as_in_rust() {
    let folder = tempfile::tempdir().unwrap();
    let picture = write_picture(folder.path(), "in.png");
    let mut command = Command::new(build(C, "examples/vectorize.c", folder.path()));
    let output = exits_with(0, command.arg(&picture).args(["max-paths", "2"]));
    let mut options = Options::default();
    options.max_paths = Some(2);
    let scene = ivboc::vectorize(&Bitmap::open(picture).unwrap(), &options).unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), scene.to_svg());
}

#[test]
fn the_cpp_example_redraws_the_picture_from_layers_paths_and_paints() {
    let folder = tempfile::tempdir().unwrap();
    let program = build(CPP, "examples/walk_scene.cpp", folder.path());
    let picture = write_picture(folder.path(), "in.png");
    assert_shows_picture(exits_with(0, Command::new(&program).arg(picture)).stdout);
    let failure = exits_with(1, Command::new(&program).arg("missing.png"));
    assert!(failure.stderr.starts_with(b"missing.png: "));
}
