//! The table of options, and the manual and the dialog that must agree with it.

use std::collections::BTreeSet;
use std::time::Duration;

use ivboc::{Error, OptionKind, Options, Preset, Strokes};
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
        ("time-limit", "0.25"),
        ("seed", "18446744073709551615"),
        ("threads", "3"),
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
    for param in children(&inx, "param") {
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
    assert_eq!(
        shown,
        [
            "preset",
            "detail",
            "max-paths",
            "strokes",
            "gradients",
            "primitives",
            "backend",
            "time-limit"
        ]
    );
}

fn children<'a>(parent: &'a Element, name: &'a str) -> impl Iterator<Item = &'a Element> {
    parent.children.iter().filter_map(|node| node.as_element()).filter(move |e| e.name == name)
}
