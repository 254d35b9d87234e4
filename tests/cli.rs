//! The command, run as a user runs it.
#![cfg(unix)]

mod fixture;

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use fixture::{assert_shows_picture, write_picture};
use ivboc::{Bitmap, Options};

/// A working folder that holds `in.png`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        write_picture(folder.path(), "in.png");
        Self(folder)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn livboc(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_livboc"));
        command.current_dir(self.0.path()).args(words.split_whitespace());
        command
    }

    /// A shell line in which `$LIVBOC` is the command.
    fn shell(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.current_dir(self.0.path()).env("LIVBOC", env!("CARGO_BIN_EXE_livboc"));
        command.args(["-c", line]);
        command
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap()
}

#[track_caller]
fn succeeds(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    output
}

/// Asserts the status, and that the only output is one line that starts with `message`.
#[track_caller]
fn fails(command: &mut Command, status: i32, message: &str) {
    let output = command.output().unwrap();
    let stderr = text(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{stderr}");
    assert!(stderr.starts_with(&format!("livboc: {message}")), "{stderr}");
    assert_eq!((stderr.lines().count(), output.stdout.len()), (1, 0), "{stderr}");
}

#[test]
fn a_picture_becomes_a_drawing_and_one_line_says_so() {
    let folder = Folder::new();
    let output = succeeds(&mut folder.livboc("in.png -o out.svg"));
    assert_shows_picture(folder.read("out.svg"));
    assert_eq!(folder.names(), ["in.png", "out.svg"]);
    let summary = text(&output.stderr);
    assert!(summary.starts_with("out.svg: ") && summary.ends_with(" nodes\n"), "{summary}");
    assert_eq!((summary.lines().count(), output.stdout.len()), (1, 0));
    assert_eq!(succeeds(&mut folder.livboc("in.png -o out.svg --quiet")).stderr, b"");
}

#[test]
fn flags_give_the_same_bytes_as_the_library() {
    let folder = Folder::new();
    let mut options = Options::default();
    let mut command = folder.livboc("in.png -o -");
    for (name, value) in [("preset", "fast"), ("detail", "2"), ("max-paths", "2"), ("seed", "7")] {
        options.set(name, value).unwrap();
        command.args([&format!("--{name}"), value]);
    }
    let scene = ivboc::vectorize(&Bitmap::open(folder.path("in.png")).unwrap(), &options).unwrap();
    assert_eq!(text(&succeeds(&mut command).stdout), scene.to_svg());
}

#[test]
fn masks_come_from_files_and_folders_and_name_the_layers() {
    let folder = Folder::new();
    let write_mask = |name: &str, is_inside: fn(f32, f32) -> bool| {
        let level = |x, y| image::Luma([255 * u8::from(is_inside(x as f32 + 0.5, y as f32 + 0.5))]);
        image::GrayImage::from_fn(96, 64, level).save(folder.path(name)).unwrap();
    };
    fs::create_dir(folder.path("masks")).unwrap();
    fails(&mut folder.livboc("in.png --masks masks"), 1, "masks: the folder holds no masks");
    write_mask("masks/R&D ball.png", |x, y| (x - 26.0).hypot(y - 40.0) < 18.0);
    write_mask("masks/nothing.png", |_, _| false);
    write_mask("tent.png", |x, y| y < 58.0 && (x - 74.0).abs() * 34.0 < (y - 24.0) * 18.0);
    fs::write(folder.path("masks/.DS_Store"), "").unwrap();
    let output = succeeds(&mut folder.livboc("in.png -o - --masks masks --masks tent.png"));
    assert_shows_picture(&output.stdout);
    for name in ["Background", "R&amp;D ball", "tent"] {
        assert!(text(&output.stdout).contains(&format!("label=\"{name}\"")), "{name}");
    }
    let told = text(&output.stderr);
    assert!(told.ends_with("the mask \"nothing\" did not pay, and was dropped\n"), "{told}");
    assert_eq!(told.lines().count(), 2);

    fails(&mut folder.livboc("in.png --masks gone.png"), 1, "gone.png: ");
    fails(&mut folder.livboc("in.png --masks tent.png --levels 2"), 2, "--masks cannot go with");
    image::GrayImage::new(5, 4).save(folder.path("small.png")).unwrap();
    fails(
        &mut folder.livboc("in.png --masks small.png"),
        1,
        "in.png: the mask \"small\" has 5 x 4",
    );
}

#[test]
fn without_an_output_the_drawing_lies_beside_the_input_and_replaces_nothing() {
    let folder = Folder::new();
    succeeds(&mut folder.livboc("in.png"));
    assert_shows_picture(folder.read("in.svg"));
    fs::write(folder.path("in.svg"), "the original").unwrap();
    fails(&mut folder.livboc("in.png"), 1, "in.svg: this file exists");
    assert_eq!(folder.read("in.svg"), b"the original");
}

#[test]
fn pipes_work_at_both_ends() {
    let folder = Folder::new();
    for words in ["- -o -", "-", "/dev/stdin -o /dev/stdout"] {
        let output = succeeds(&mut folder.shell(&format!("cat in.png | \"$LIVBOC\" {words}")));
        assert_shows_picture(output.stdout);
    }
    assert_eq!(folder.names(), ["in.png"]);
}

#[test]
fn a_descriptor_is_written_to_and_not_replaced() {
    let folder = Folder::new();
    fs::write(folder.path("log"), "first\n").unwrap();
    succeeds(&mut folder.shell("\"$LIVBOC\" in.png -o /dev/stdout >> log"));
    assert_shows_picture(folder.read("log").strip_prefix(b"first\n").unwrap());
}

#[test]
fn a_closed_pipe_ends_the_command_without_a_word() {
    let folder = Folder::new();
    let (_, writer) = std::io::pipe().unwrap();
    let output = folder.livboc("in.png -o -").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), text(&output.stderr).as_str()), (Some(1), ""));

    let (_, writer) = std::io::pipe().unwrap();
    succeeds(folder.livboc("in.png -o out.svg").stderr(writer));
}

#[test]
fn bad_input_is_named_and_the_output_stays() {
    let folder = Folder::new();
    let picture = folder.read("in.png");
    fs::write(folder.path("empty.png"), "").unwrap();
    fs::write(folder.path("cut.png"), &picture[..picture.len() / 2]).unwrap();
    fs::write(folder.path("text.png"), "some words").unwrap();
    symlink("gone.png", folder.path("link.png")).unwrap();
    fs::write(folder.path("out.svg"), "earlier work").unwrap();
    for (name, message) in [
        ("missing.png", "missing.png: No such file"),
        ("link.png", "link.png: No such file"),
        ("empty.png", "empty.png: the file is empty"),
        ("cut.png", "cut.png: the PNG file is cut short"),
        ("text.png", "text.png: not a picture"),
        (".", ".: Is a directory"),
        ("-", "standard input: the file is empty"),
    ] {
        fails(&mut folder.livboc(&format!("{name} -o out.svg")), 1, message);
        assert_eq!(folder.read("out.svg"), b"earlier work");
    }
}

#[test]
fn a_bad_option_is_named_with_what_it_takes() {
    let folder = Folder::new();
    for (flag, message) in [
        ("--detail -1", "--detail must be a number from 0 to 10, not \"-1\""),
        (
            "--preset quick",
            "--preset must be one of fast, balanced, best, paper, live, not \"quick\"",
        ),
        ("--max-paths 0", "--max-paths must be a whole number from 1 "),
    ] {
        fails(&mut folder.livboc(&format!("in.png {flag}")), 2, message);
    }
    let unknown = folder.livboc("in.png --details 3").output().unwrap();
    assert_eq!(unknown.status.code(), Some(2));
    assert!(text(&unknown.stderr).contains("'--details'"));
    assert_eq!(folder.names(), ["in.png"]);
}

#[test]
fn an_output_that_cannot_be_right_is_refused() {
    let folder = Folder::new();
    for (name, cause) in
        [("no/out.svg", "the folder no does not exist"), ("out.JPG", "the output is SVG")]
    {
        fails(&mut folder.livboc(&format!("in.png -o {name}")), 1, &format!("{name}: {cause}"));
    }
    assert_eq!(folder.names(), ["in.png"]);
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    fails(
        &mut Folder::new().livboc("in.png -o out.svg --format pdf"),
        1,
        "out.svg: the output is PDF",
    );
}

#[test]
fn many_files_go_into_a_folder_past_a_bad_one() {
    let folder = Folder::new();
    fs::create_dir(folder.path("other")).unwrap();
    for name in ["a.png", "b.png", "B.jpg", "c.png", "other/c.png"] {
        write_picture(folder.0.path(), name);
    }
    fs::write(folder.path("bad.png"), "words").unwrap();
    let mut command = folder.livboc("a.png bad.png b.png B.jpg c.png other/c.png -o out/ --json");
    // The second time, the outputs are there already.
    for _ in 0..2 {
        let output = command.output().unwrap();
        let (stderr, stdout) = (text(&output.stderr), text(&output.stdout));
        assert_eq!(output.status.code(), Some(1));
        for line in [
            "livboc: bad.png: not a picture",
            "c.png and other/c.png would both go here",
            "2 of 6 files failed",
        ] {
            assert!(stderr.contains(line), "{stderr}");
        }
        let records: Vec<serde_json::Value> =
            stdout.lines().map(|line| line.parse().unwrap()).collect();
        let of = |input: &str| records.iter().find(|record| record["input"] == input).unwrap();
        assert_eq!(records.len(), 6);
        assert!(of("bad.png")["error"].as_str().unwrap().contains("not a picture"));
        for (input, name) in
            [("a.png", "a"), ("b.png", "b.png"), ("B.jpg", "B.jpg"), ("c.png", "c.png")]
        {
            let name = format!("out/{name}.svg");
            assert_eq!(of(input)["output"], name);
            assert!(of(input)["nodes"].as_u64() > Some(4));
            assert_shows_picture(folder.read(&name));
        }
        assert_eq!(fs::read_dir(folder.path("out")).unwrap().count(), 4);
    }
}

#[test]
fn a_batch_overwrites_neither_an_input_nor_what_lies_beside_one() {
    let folder = Folder::new();
    let picture = folder.read("in.png");
    fs::write(folder.path("in.svg"), "the original").unwrap();
    fails(&mut folder.livboc("in.png -o ."), 1, "./in.svg: this file exists");
    fails(&mut folder.livboc("in.png -o . --format png"), 1, "./in.png: this is an input");
    fails(
        &mut folder.livboc("in.png in.png -o out.svg"),
        2,
        "for several inputs, give -o a folder",
    );
    fails(&mut folder.livboc("in.png -o - --json"), 2, "--json needs standard output");
    assert_eq!((folder.read("in.png"), folder.read("in.svg")), (picture, b"the original".into()));
}

#[test]
fn ctrl_c_leaves_only_whole_files() {
    let folder = Folder::new();
    let names = Vec::from_iter((0..300).map(|number| format!("{number}.png")));
    names.iter().for_each(|name| symlink("in.png", folder.path(name)).unwrap());
    let mut child =
        folder.livboc("-o out/ --preset fast").args(&names).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    succeeds(&mut folder.shell(&format!("kill -INT {}", child.id())));
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT));
    for entry in fs::read_dir(folder.path("out")).unwrap().map(|entry| entry.unwrap().path()) {
        assert_eq!(entry.extension().unwrap(), "svg");
        assert_shows_picture(fs::read(entry).unwrap());
    }
}

#[test]
fn bash_completes_an_options_words_and_the_manual_names_every_option() {
    let folder = Folder::new();
    let script = r#"eval "$("$LIVBOC" --completions bash)"; COMP_WORDS=(livboc --layout c)
        COMP_CWORD=2; _livboc livboc c --layout; echo "${COMPREPLY[@]}""#;
    let output = succeeds(folder.shell("exec bash -c \"$0\"").arg(script));
    assert_eq!(text(&output.stdout), "cutout\n");
    let manual = text(&succeeds(&mut folder.livboc("--man")).stdout).replace("\\-", "-");
    assert!(manual.contains(".TH livboc 1"));
    assert!(Options::TABLE.iter().all(|row| manual.contains(&format!("--{}", row.name))));
}

#[test]
fn without_a_gpu_cuda_is_a_clear_error() {
    let folder = Folder::new();
    // This hides any GPU that the machine has.
    let hidden = |words| {
        let mut command = folder.livboc(words);
        command.env("CUDA_VISIBLE_DEVICES", "");
        command
    };
    fails(&mut hidden("in.png --backend cuda"), 1, "in.png: cannot use the cuda back end: ");
    assert!(text(&succeeds(&mut hidden("--devices")).stdout).contains("\ncuda: not usable; "));
    assert_eq!(folder.names(), ["in.png"]);
}

#[test]
fn the_input_is_never_overwritten() {
    let folder = Folder::new();
    let picture = folder.read("in.png");
    symlink("in.png", folder.path("soft.svg")).unwrap();
    fs::hard_link(folder.path("in.png"), folder.path("hard.svg")).unwrap();
    for name in ["./in.png", "soft.svg", "hard.svg"] {
        let message = format!("{name}: this is the input");
        fails(&mut folder.livboc(&format!("in.png -o {name}")), 1, &message);
        let stdin = File::open(folder.path("in.png")).unwrap();
        fails(folder.livboc(&format!("- -o {name}")).stdin(stdin), 1, &message);
    }
    assert_eq!(folder.read("in.png"), picture);
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_no_draft() {
    let folder = Folder::new();
    fs::write(folder.path("out.svg"), "earlier work").unwrap();
    let no_room = "trap '' XFSZ; ulimit -f 0; \"$LIVBOC\" in.png -o out.svg";
    fails(&mut folder.shell(no_room), 1, "out.svg: File too large");
    assert_eq!(folder.read("out.svg"), b"earlier work");
    assert_eq!(folder.names(), ["in.png", "out.svg"]);
}

#[test]
fn a_new_file_follows_the_umask_and_an_old_one_keeps_its_permissions() {
    let folder = Folder::new();
    let mode = || fs::metadata(folder.path("out.svg")).unwrap().permissions().mode() & 0o777;
    let line = "umask 027; \"$LIVBOC\" in.png -o out.svg";
    succeeds(&mut folder.shell(line));
    assert_eq!(mode(), 0o640);
    fs::set_permissions(folder.path("out.svg"), Permissions::from_mode(0o666)).unwrap();
    succeeds(&mut folder.shell(line));
    assert_eq!(mode(), 0o666);
}

#[test]
fn a_link_stays_and_its_target_is_written() {
    let folder = Folder::new();
    fs::create_dir(folder.path("links")).unwrap();
    symlink("../real.svg", folder.path("links/out.svg")).unwrap();
    // The target is missing the first time, and there the second.
    for _ in 0..2 {
        succeeds(&mut folder.livboc("in.png -o links/out.svg"));
        assert!(folder.path("links/out.svg").is_symlink());
        assert_shows_picture(folder.read("real.svg"));
        fs::write(folder.path("real.svg"), "stale").unwrap();
    }
}

#[test]
fn any_file_name_works() {
    let folder = Folder::new();
    let long = [b'n'; 251];
    for name in ["été 2".as_bytes(), b"-dash", b"caf\xe9", b"two\nlines \x1b[31m", &long] {
        let input = write_picture(folder.0.path(), OsStr::from_bytes(name));
        let output = succeeds(folder.livboc("--").arg(OsStr::from_bytes(name)));
        assert_shows_picture(fs::read(input.with_extension("svg")).unwrap());
        assert!(!text(&output.stderr).trim_end().contains(char::is_control));
    }
}

#[test]
fn the_bar_shows_on_a_terminal_unless_quiet() {
    let folder = Folder::new();
    let on_terminal = |flags: &str| {
        let line = format!("script -qec '\"$LIVBOC\" in.png -o out.svg {flags}' /dev/null");
        text(&succeeds(folder.shell(&line).env("TERM", "xterm")).stdout)
    };
    assert!(on_terminal("").contains("% "));
    assert_eq!(on_terminal("--quiet"), "");
}

#[test]
fn help_shows_every_option() {
    let help = text(&succeeds(&mut Folder::new().livboc("--help")).stdout);
    for row in Options::TABLE {
        assert!(help.contains(&format!("--{} ", row.name)) && help.contains(row.help), "{help}");
    }
}
