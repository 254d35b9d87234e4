//! Compact SVG path data.

use std::f64::consts::FRAC_PI_2;
use std::fmt::Write;

use kurbo::{BezPath, PathEl, Point};

use crate::scene::Arc;

/// The radius of a quarter circle, in px, that Inkscape 1.2 leaves whole. It halves one of 500.
const LARGEST_QUARTER: f64 = 200.0;

/// A number in units of 10⁻ᵈᵉᶜⁱᵐᵃˡˢ, with no leading or trailing zeros.
fn number(units: i64, decimals: u32) -> String {
    let mut text = format!("{:01$}", units.unsigned_abs(), decimals as usize);
    text.insert(text.len() - decimals as usize, '.');
    match text.trim_end_matches('0').trim_end_matches('.').trim_start_matches('0') {
        "" => "0".into(),
        digits => [if units < 0 { "-" } else { "" }, digits].concat(),
    }
}

pub(super) fn rounded(value: f64, decimals: u32) -> String {
    number(to_units(value, decimals), decimals)
}

/// The value that a reader of the document gets.
pub(super) fn snapped(value: f64, decimals: u32) -> f64 {
    from_units(to_units(value, decimals), decimals)
}

fn from_units(units: i64, decimals: u32) -> f64 {
    units as f64 / 10f64.powi(decimals as i32)
}

fn to_units(value: f64, decimals: u32) -> i64 {
    (value * 10f64.powi(decimals as i32)).round() as i64
}

/// Relative commands between points that are rounded first, so that no error builds up.
/// `with_arcs` writes the cubics that stand for circular arcs as such.
pub(super) fn path_data(path: &BezPath, decimals: u32, with_arcs: bool) -> String {
    let mut writer = Writer { text: String::new(), decimals, command: ' ', after_point: false };
    let round = |point: Point| [to_units(point.x, decimals), to_units(point.y, decimals)];
    let (mut pen, mut start) = ([0, 0], [0, 0]);
    for (index, element) in path.iter().enumerate() {
        let offset = |point: Point| {
            let [x, y] = round(point);
            [x - pen[0], y - pen[1]]
        };
        match element {
            PathEl::MoveTo(to) => {
                writer.write('m', &offset(to));
                start = round(to);
            }
            PathEl::LineTo(to) => match offset(to) {
                [dx, 0] => writer.write('h', &[dx]),
                [0, dy] => writer.write('v', &[dy]),
                both => writer.write('l', &both),
            },
            PathEl::QuadTo(p1, to) => writer.write('q', [p1, to].map(offset).as_flattened()),
            PathEl::CurveTo(p1, p2, to) => {
                let cubic = path.get_seg(index).filter(|_| with_arcs).map(|side| side.to_cubic());
                match cubic.and_then(Arc::of).filter(is_one_side) {
                    Some(arc) => {
                        let [radius, clockwise] = [arc.radius(), f64::from(arc.sweep > 0.0)]
                            .map(|value| to_units(value, decimals));
                        let [dx, dy] = offset(to);
                        writer.write('a', &[radius, radius, 0, 0, clockwise, dx, dy]);
                    }
                    None => writer.write('c', [p1, p2, to].map(offset).as_flattened()),
                }
            }
            PathEl::ClosePath => writer.write('z', &[]),
        }
        pen = element.end_point().map_or(start, round);
    }
    writer.text
}

/// Whether Inkscape's node tool shows an arc as one side. It halves one that a cubic does not follow
/// closely enough, an error that grows with the sixth power of the sweep, and every later node would
/// then get the type of another.
fn is_one_side(arc: &Arc) -> bool {
    arc.radius() * (arc.sweep / FRAC_PI_2).powi(6) <= LARGEST_QUARTER
}

struct Writer {
    text: String,
    decimals: u32,
    /// The last command, which need not be repeated.
    command: char,
    /// Whether the last number had a decimal point, so that another point starts a new number.
    after_point: bool,
}

impl Writer {
    fn write(&mut self, command: char, values: &[i64]) {
        let mut separate = command == self.command;
        if !separate {
            self.text.push(command);
            self.command = command;
        }
        for &value in values {
            let text = number(value, self.decimals);
            let stands_apart = text.starts_with('-') || (self.after_point && text.starts_with('.'));
            let gap = if separate && !stands_apart { " " } else { "" };
            write!(self.text, "{gap}{text}").expect("a String takes any text");
            (separate, self.after_point) = (true, text.contains('.'));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_is_short_and_reads_back() {
        let path =
            BezPath::from_svg("M10.004 .5L20.5 .5L20.5 10C20 10.5 11 10.25 10 10Z M1 1L2 3L3 6Z")
                .unwrap();
        let data = path_data(&path, 2, true);
        assert_eq!(data, "m10 .5h10.5v9.5c-.5.5-9.5.25-10.5 0zm-9 .5l1 2 1 3z");
        let end = BezPath::from_svg(&data).unwrap().elements()[7];
        assert_eq!(end, PathEl::LineTo((3.0, 6.0).into()));
    }

    #[test]
    fn an_arc_is_written_as_one_unless_inkscape_would_halve_it() {
        let quarter = |radius: f64, sweep: f64| {
            let cubic = Arc::new(Point::ZERO, (radius, radius).into(), sweep).unwrap().cubic();
            path_data(&BezPath::from_path_segments([cubic.into()].into_iter()), 1, true)
        };
        assert_eq!(quarter(2.5, FRAC_PI_2), "m0 0a2.5 2.5 0 0 1 2.5 2.5");
        assert_eq!(quarter(150.0, -FRAC_PI_2), "m0 0a150 150 0 0 0 150 150");
        assert_eq!(quarter(500.0, FRAC_PI_2), "m0 0c276.1 0 500 223.9 500 500");
    }
}
