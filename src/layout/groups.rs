//! One layer for each colour, with a name that a person can use.

use kurbo::Rect;

use crate::scene::{Layer, Paint, Rgba, Shape};

/// Where each name ends, in degrees of hue.
const HUES: [(f32, &str); 9] = [
    (15.0, "red"),
    (42.0, "orange"),
    (68.0, "yellow"),
    (160.0, "green"),
    (195.0, "cyan"),
    (255.0, "blue"),
    (300.0, "purple"),
    (342.0, "pink"),
    (f32::INFINITY, "red"),
];
/// The same for colours without a hue, by lightness.
const GREYS: [(f32, &str); 5] = [
    (0.14, "black"),
    (0.35, "dark grey"),
    (0.65, "grey"),
    (0.93, "light grey"),
    (f32::INFINITY, "white"),
];
/// A colour whose channels are closer together than this has no hue.
const DULL: f32 = 0.09;
/// The lightness under which a colour is dark, and over which it is light.
const DARK: f32 = 0.28;
const LIGHT: f32 = 0.75;
/// An orange that is no lighter than this is brown.
const BROWN: f32 = 0.42;

/// The drawing looks as before, so a colour that lies both under and over another has two layers.
/// Fills that are cut out can always be reordered: they are sorted by brightness as it is.
pub(crate) fn by_color(shapes: Vec<Shape>, is_cut_out: bool) -> Vec<Layer> {
    let mut groups: Vec<(String, Vec<Shape>, Vec<Rect>)> = Vec::new();
    for shape in shapes {
        let (name, bounds) = (color_name(&shape.paint), shape.bounds());
        let is_in_the_way = |others: &[Rect]| {
            (!is_cut_out || shape.stroke.is_some())
                && others.iter().any(|other| other.overlaps(bounds))
        };
        let stop = groups
            .iter_mut()
            .rev()
            .find(|(other, _, others)| *other == name || is_in_the_way(others));
        match stop.filter(|(other, ..)| *other == name) {
            Some((_, shapes, boxes)) => {
                shapes.push(shape);
                boxes.push(bounds);
            }
            None => groups.push((name, vec![shape], vec![bounds])),
        }
    }
    let mut counts = std::collections::HashMap::new();
    let layer = |(name, shapes, _): (String, _, _)| {
        let count = *counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        Layer { name: if count == 1 { name } else { format!("{name} ({count})") }, shapes }
    };
    groups.into_iter().map(layer).collect()
}

/// Such as "Dark blue #102a60", or "Gradient from red to yellow".
pub(crate) fn color_name(paint: &Paint) -> String {
    let stops = paint.stops();
    let [first, last] = [0, stops.len() - 1].map(|index| stops[index].color);
    let name = match paint {
        Paint::Solid(_) if paint.is_opaque() => format!("{} {}", word(first), first.hex()),
        Paint::Solid(_) => format!("{} {} {:.0}%", word(first), first.hex(), 100.0 * first.0[3]),
        _ => format!("gradient from {} to {}", word(first), word(last)),
    };
    name[..1].to_uppercase() + &name[1..]
}

fn word(Rgba([r, g, b, _]): Rgba) -> String {
    let (most, least) = (r.max(g).max(b), r.min(g).min(b));
    let lightness = 0.5 * (most + least);
    let look_up =
        |table: &[(f32, &'static str)], value| table[table.partition_point(|row| row.0 <= value)].1;
    if most - least < DULL {
        return look_up(&GREYS, lightness).into();
    }
    let hue = (3f32.sqrt() * (g - b)).atan2(2.0 * r - g - b).to_degrees().rem_euclid(360.0);
    match look_up(&HUES, hue) {
        "orange" if lightness <= BROWN => "brown".into(),
        hue if lightness < DARK => format!("dark {hue}"),
        hue if lightness > LIGHT => format!("light {hue}"),
        hue => hue.into(),
    }
}
