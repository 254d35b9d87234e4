//! The table of options, and the manual and the dialog that must agree with it.

use std::collections::BTreeSet;
use std::time::Duration;

use ivboc::{Error, OptionKind, Options, Preset, Strokes};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use xmltree::Element;

#[test]
fn each_option_sets_its_field_and_reads_back() {
    let texts = [
        ("preset", "paper"),
        ("detail", "7.5"),
        ("max-paths", "46"),
        ("strokes", "always"),
        ("gradients", "never"),
        ("primitives", "never"),
        ("patterns", "never"),
        ("levels", "3"),
        ("mode", "bw"),
        ("colors", "4"),
        ("palette", "#ff0000,#0a0b0c"),
        ("background", "#102030"),
        ("layout", "cutout"),
        ("trap", "0.25mm"),
        ("min-size", "3px"),
        ("group", "color"),
        ("profile", "ignore"),
        ("format", "pdf"),
        ("width", "120mm"),
        ("scale", "2.5"),
        ("time-limit", "0.25"),
        ("seed", "18446744073709551615"),
        ("threads", "3"),
        ("backend", "cpu"),
    ];
    let mut options = Options::default();
    for (name, text) in texts {
        options.set(name, text).unwrap();
    }
    assert_eq!(options.preset, Preset::Paper);
    assert_eq!(options.detail, 7.5);
    assert_eq!(options.max_paths, Some(46));
    assert_eq!(options.time_limit, Some(Duration::from_millis(250)));
    assert_eq!(
        (options.strokes, options.gradients, options.primitives),
        (Strokes::Always, false, false)
    );
    assert_eq!(options.seed, u64::MAX);
    assert_eq!(options.threads, Some(3));
    assert_eq!(texts.len(), Options::TABLE.len());
    for (row, (name, text)) in Options::TABLE.iter().zip(texts) {
        assert_eq!((row.name, row.value(&options).as_str()), (name, text));
    }

    for row in Options::TABLE {
        options.set(row.name, &row.default_value()).unwrap();
    }
    assert_eq!(options, Options::default());
}

#[test]
fn a_wrong_value_is_explained_and_changes_nothing() {
    let out_of_range =
        [("detail", "10.1"), ("max-paths", "0"), ("max-paths", "1.5"), ("threads", "0")];
    let nonsense = Options::TABLE.iter().flat_map(|row| {
        ["", "x", "-1", "NaN", "inf", "1e99", "1,5", "18446744073709551616"].map(|t| (row.name, t))
    });
    for (name, text) in nonsense.chain(out_of_range) {
        let mut options = Options::default();
        let Err(Error::Option(message)) = options.set(name, text) else {
            panic!("{name} took {text:?}");
        };
        assert!(message.starts_with(&format!("{name} must be ")), "{message}");
        assert!(message.ends_with(&format!(", not \"{text}\"")), "{message}");
        assert_eq!(options, Options::default());
    }
}

#[test]
fn lengths_and_colours_are_read_as_people_type_them() {
    for (name, typed, meant) in [
        ("width", "12 cm", "120mm"),
        ("width", "2IN", "50.8mm"),
        ("width", "800", "800px"),
        ("trap", "72pt", "25.4mm"),
        ("background", "#FA0", "#ffaa00"),
        ("background", "FFAA00", "#ffaa00"),
        ("palette", "#F00, 00ff00;#0000FF,", "#ff0000,#00ff00,#0000ff"),
    ] {
        assert_eq!(value(name, typed).unwrap(), meant);
    }
}

fn value(name: &str, text: &str) -> Result<String, Error> {
    let mut options = Options::default();
    options.set(name, text)?;
    options.validate()?;
    Ok(Options::TABLE.iter().find(|row| row.name == name).unwrap().value(&options))
}

fn palette_in(bytes: &[u8]) -> Result<String, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    value("palette", file.path().to_str().unwrap())
}

const GPL: &str =
    "GIMP Palette\nName: Café 2\nColumns: 3\n# A comment\n\n255   0   0\tRed: 1\n  1 2 3\n";

#[test]
fn a_palette_file_is_read_however_it_was_saved() {
    let utf16 = format!("\u{feff}{GPL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = GPL.chars().map(|letter| letter as u8).collect();
    let texts = [
        GPL.into(),
        GPL.replace('\n', "\r\n"),
        GPL.replace('\n', "\r"),
        format!("\u{feff}{}", GPL.trim()),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        assert_eq!(palette_in(&bytes).unwrap(), "#ff0000,#010203");
    }
}

#[test]
fn a_bad_palette_file_is_explained() {
    for (text, cause) in [
        ("255 0 0".into(), "does not start with \"GIMP Palette\""),
        ("GIMP Palette\n".into(), "it has 0 colours"),
        (format!("{GPL}256 0 0"), "line 8 must start with three levels from 0 to 255: \"256 0 0\""),
        (format!("{GPL}1 2 Blue"), "line 8"),
        (GPL.to_owned() + &"0 0 0\n".repeat(5000), "it has 5002 colours"),
    ] {
        let message = palette_in(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(value("palette", "missing.gpl").unwrap_err().to_string().contains("No such file"));
}

/// Whatever is accepted reads back as the same value.
fn mutate_values(seed: u64) {
    const PIECES: [&str; 24] = [
        "#", ",", ".", "-", "+", "e", "0", "1", "9", "255", "f", "ABC", "mm", "in", "px", " ",
        "\t", "\n", "\r", "\0", "é", "İ", ":", "1e308",
    ];
    let rng = &mut StdRng::seed_from_u64(seed);
    let mut mutated = |text: &str| {
        let mut letters = Vec::from_iter(text.chars());
        for _ in 0..rng.random_range(1..5) {
            let at = rng.random_range(0..=letters.len());
            let end = letters.len().min(at + rng.random_range(0..8));
            letters.splice(at..end, PIECES[rng.random_range(0..PIECES.len())].chars());
        }
        String::from_iter(letters)
    };
    for row in Options::TABLE {
        for text in [&row.default_value(), "1.5mm", "#abc,#123456"].map(&mut mutated) {
            if let Ok(read) = value(row.name, &text) {
                assert_eq!(value(row.name, &read).unwrap(), read, "{} {text:?}", row.name);
            }
        }
    }
    if let Ok(read) = palette_in(mutated(GPL).as_bytes()) {
        assert_eq!(value("palette", &read).unwrap(), read);
    }
}

#[test]
fn mutated_values_are_refused_or_read_back() {
    (0..200).for_each(mutate_values);
}

#[test]
#[ignore = "slow: see `make fuzz`"]
fn fuzz_values() {
    (200..100_000).for_each(mutate_values);
}

#[test]
fn an_unknown_name_is_answered_with_the_known_ones() {
    let message = Options::default().set("max_paths", "3").unwrap_err().to_string();
    assert!(message.contains("\"max_paths\"") && message.contains("max-paths"), "{message}");
}

#[test]
fn the_manual_lists_the_table() {
    let manual = include_str!("../docs/options.md");
    let rows = Options::TABLE.iter().map(|row| {
        let (accepted, default) = (row.accepted(), row.default_value());
        format!("| `{}` | {accepted} | {default} | {}. |\n", row.name, row.help)
    });
    let table: String = rows.collect();
    assert!(manual.contains(&format!("|---|\n{table}\n")), "docs/options.md should have:\n{table}");
}

#[test]
fn the_dialog_agrees_with_the_table() {
    let inx = Element::parse(&include_bytes!("../inkscape-extension/livboc_vectorize.inx")[..]);
    let inx = inx.unwrap();
    let mut shown = Vec::new();
    let pages = children(&inx, "param").flat_map(|notebook| children(notebook, "page"));
    for param in pages.flat_map(params_in) {
        let name = param.attributes["name"].as_str();
        if name == "keep-original" {
            continue;
        }
        let row = Options::TABLE.iter().find(|row| row.name == name).expect(name);
        shown.push(name);
        assert!(param.attributes["gui-description"].starts_with(row.help), "{name}'s tooltip");

        // A number field cannot hold a word, so it shows an unset option as 0.
        let library_value = |text: &str| match (text, row.unset) {
            ("0", Some(word)) => word.to_owned(),
            _ => text.to_owned(),
        };
        let default = if let OptionKind::Choice(words) = row.kind {
            let values: Vec<_> = children(param, "option")
                .map(|option| option.attributes["value"].as_str())
                .collect();
            assert_eq!(BTreeSet::from_iter(&values), BTreeSet::from_iter(words));
            // Inkscape starts with the first.
            values[0].to_owned()
        } else if param.attributes["type"] == "string" {
            param.get_text().map_or_else(|| row.unset.unwrap().into(), String::from)
        } else {
            let whole = matches!(row.kind, OptionKind::Integer { .. });
            assert_eq!(param.attributes["type"], if whole { "int" } else { "float" });
            for end in ["min", "max"] {
                Options::default().set(name, &library_value(&param.attributes[end])).unwrap();
            }
            library_value(&param.get_text().unwrap())
        };
        // Inkscape cannot stop an extension, so the dialog always has a time limit.
        if name != "time-limit" {
            assert_eq!(default, row.default_value(), "{name}'s default");
        }
    }
    // The document decides these, or they make no difference to what a person sees.
    let hidden = Options::TABLE.iter().map(|row| row.name).filter(|name| !shown.contains(name));
    assert_eq!(Vec::from_iter(hidden), ["profile", "format", "width", "scale", "seed", "threads"]);
}

/// At any depth of boxes.
fn params_in(element: &Element) -> Vec<&Element> {
    let inner = element.children.iter().filter_map(|node| node.as_element());
    inner.flat_map(|e| if e.name == "param" { vec![e] } else { params_in(e) }).collect()
}

fn children<'a>(parent: &'a Element, name: &'a str) -> impl Iterator<Item = &'a Element> {
    parent.children.iter().filter_map(|node| node.as_element()).filter(move |e| e.name == name)
}
