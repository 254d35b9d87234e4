//! Each keep-if-better edit, on a drawing with one known fault.

use kurbo::{CubicBez, Point, Rect, Vec2};

use super::*;
use crate::bitmap::Bitmap;
use crate::control::Control;
use crate::job::Job;
use crate::objective::Prices;
use crate::raster::{Backend, Backends, Cpu};
use crate::saliency::Saliency;
use crate::scene::{Contour, Paint, Rgba, Segment, Shape, Stops};
use crate::{Options, Strokes};

const SIDE: usize = 64;
const WHITE: Rgba = Rgba([1.0; 4]);
const RED: Rgba = Rgba([1.0, 0.0, 0.0, 1.0]);
const BLUE: Rgba = Rgba([0.0, 0.0, 1.0, 1.0]);

fn rectangle([x0, y0, x1, y1]: [f64; 4], paint: Paint) -> Shape {
    Shape::filled(vec![Contour::rectangle(Rect::new(x0, y0, x1, y1))], paint)
}

fn page() -> Shape {
    rectangle([0.0, 0.0, SIDE as f64, SIDE as f64], Paint::Solid(WHITE))
}

fn with_picture_of(truth: &[Shape], test: impl FnOnce(&Job)) {
    let blank = Bitmap::new(SIDE, SIDE, vec![[0; 4]; SIDE * SIDE]);
    let bitmap = &Cpu::new(&blank).render(truth).image;
    test(&Job {
        bitmap,
        backend: &Cpu::new(bitmap),
        backends: &Backends::default(),
        control: &Control::unlimited(),
        prices: Prices::new(bitmap, &Options::default(), 1.0),
        max_paths: usize::MAX,
        strokes: Strokes::Auto,
        inks: &Default::default(),
        veils: true,
        background: true,
    });
}

/// The drawing with these outlines on offer, pruned.
fn combined(job: &Job, shapes: &[Shape], offers: &[Shape], rent: f64) -> Vec<Shape> {
    let blank = |offer: &Shape| Shape { paint: Paint::Solid(WHITE), ..offer.clone() };
    let offers = Vec::from_iter(offers.iter().map(blank));
    let mut shapes = combine(
        job,
        shapes,
        &job.backend.render(shapes),
        &offers,
        Terms { saliency: &Saliency::even(job.bitmap), rent, room: 99 },
    );
    // Of shapes that touch, one pruning may leave some for the next.
    for _ in 0..2 {
        let mut evaluation = job.evaluate(&shapes);
        prune(job, &mut shapes, &mut evaluation);
    }
    shapes
}

#[test]
fn an_offer_gets_its_depth_colour_and_opacity() {
    let top = rectangle([30.0, 10.0, 50.0, 30.0], Paint::Solid(BLUE));
    let under = rectangle([10.0, 20.0, 40.0, 50.0], Paint::Solid(RED));
    let shadow = Shape { paint: Paint::Solid(Rgba([0.0, 0.0, 0.0, 0.5])), ..under.clone() };
    for (truth, missing) in [([page(), under, top.clone()], 1), ([page(), top.clone(), shadow], 2)]
    {
        with_picture_of(&truth, |job| {
            let shapes = combined(job, &[page(), top.clone()], &truth[missing..=missing], 1.0);
            assert_eq!(shapes.len(), 3);
            assert_eq!(shapes[missing].contours, truth[missing].contours);
            assert!(job.evaluate(&shapes).loss < 0.05);
        });
    }
}

#[test]
fn a_shadow_finds_its_opacity() {
    let drawing = |opacity: f32| {
        let shadow =
            rectangle([10.0, 20.0, 50.0, 50.0], Paint::Solid(Rgba([0.2, 0.2, 0.2, opacity])));
        vec![page(), rectangle([30.0, 4.0, 60.0, 60.0], Paint::Solid(BLUE)), shadow]
    };
    with_picture_of(&drawing(0.4), |job| {
        let mut shapes = drawing(0.5);
        (0..8).for_each(|_| refine_opacity(job, &mut shapes));
        let opacity = shapes[2].paint.stops()[0].color.0[3];
        assert!((opacity - 0.4).abs() < 0.01, "{opacity}");
    });
}

#[test]
fn bands_give_way_to_one_gradient() {
    let (start, end) = (Point::new(-20.0, 0.0), Point::new(84.0, 0.0));
    let paint = Paint::Linear { start, end, stops: Stops::between(RED, BLUE) };
    let whole = rectangle([8.0, 20.0, 56.0, 40.0], paint);
    let bands = [8, 24, 40].map(|x| {
        let color = Paint::solid(paint.ramp().at(x + 8, 0));
        rectangle([x.into(), 20.0, f64::from(x + 16), 40.0], color)
    });
    with_picture_of(&[page(), whole.clone()], |job| {
        let shapes = combined(job, &[&[page()], &bands[..]].concat(), &[whole], 0.0);
        assert_eq!(shapes.len(), 2);
        assert!(job.evaluate(&shapes).loss < 0.05);
    });
}

#[test]
fn where_paths_are_scarce_an_offer_joins_one_of_its_colour() {
    let [left, right] = [8.0, 40.0].map(|x| rectangle([x, 8.0, x + 12.0, 20.0], Paint::Solid(RED)));
    with_picture_of(&[page(), left.clone(), right.clone()], |job| {
        let contours = |rent| {
            let shapes = combined(job, &[page(), left.clone()], std::slice::from_ref(&right), rent);
            Vec::from_iter(shapes.iter().map(|shape| shape.contours.len()))
        };
        assert_eq!(contours(0.0), [1, 1, 1]);
        assert_eq!(contours(10.0), [1, 2]);
    });
}

#[test]
fn a_needless_node_goes_and_the_others_stay() {
    let arch = CubicBez::new((8.0, 50.0), (15.0, 5.0), (50.0, 5.0), (56.0, 50.0));
    let sides =
        vec![Segment::curve(arch), Segment::line(arch.p3), Segment::line((30.0, 60.0).into())];
    let mut shapes = [page(), Shape::filled(vec![Contour::new(sides)], Paint::Solid(BLUE))];
    with_picture_of(&shapes.clone(), |job| {
        shapes[1].contours[0].split(0, 0.5);
        choose_knots(job, &mut shapes);
        assert_eq!(shapes[1].nodes(), 3);
        assert!(job.evaluate(&shapes).loss < 0.05);
    });
}

#[test]
fn a_radial_gradient_finds_its_centre_again() {
    let disc = |centre: Point| {
        let mut stops = Stops::between(RED, BLUE);
        stops.fitted = true;
        let paint = Paint::Radial { centre, radii: Vec2::new(24.0, 24.0), angle: 0.0, stops };
        [page(), rectangle([8.0, 8.0, 56.0, 56.0], paint)]
    };
    let centre = Point::new(30.0, 34.0);
    with_picture_of(&disc(centre), |job| {
        let mut shapes = disc(centre + (1.5, -1.0));
        refit_gradients(job, &mut shapes);
        let Paint::Radial { centre: found, .. } = shapes[1].paint else { panic!("not radial") };
        assert!(found.distance(centre) < 0.05, "{found}");
    });
}
