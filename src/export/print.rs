//! What PDF and PostScript draw alike.

use kurbo::{Affine, BezPath, Size, Vec2};

use crate::scene::{Cap, Join, MITER_LIMIT, Paint, Rgba, Scene, Stop, Stroke};

/// In px: how far the outline of a stroke may stray.
const OUTLINED: f64 = 0.01;

/// A path that is filled, or stroked in one colour.
pub(super) struct Mark {
    pub path: BezPath,
    pub paint: Paint,
    pub pen: Option<Stroke>,
}

/// A gradient along the x axis from 0 to 1, or outwards to the unit circle.
pub(super) struct Shading {
    pub is_radial: bool,
    pub to_picture: Affine,
    /// From offset 0 to offset 1.
    pub stops: Vec<Stop>,
}

impl Scene {
    /// From the bottom up. A stroke with a gradient comes as its outline.
    pub(super) fn marks(&self) -> impl Iterator<Item = Mark> {
        self.shapes().flat_map(|shape| {
            let fill = shape.fill().map(|paint| Mark { path: shape.path(), paint, pen: None });
            let line = shape.stroke.map(|pen| match shape.paint {
                paint @ Paint::Solid(_) => Mark { path: shape.path(), paint, pen: Some(pen) },
                paint => Mark { path: outline(&shape.path(), pen), paint, pen: None },
            });
            fill.into_iter().chain(line)
        })
    }

    /// From the picture to a page of this size, whose y axis points up.
    pub(super) fn onto(&self, page: Size) -> Affine {
        let (across, down) = (page.width / self.width as f64, page.height / self.height as f64);
        Affine::new([across, 0.0, 0.0, -down, 0.0, page.height])
    }
}

fn outline(path: &BezPath, pen: Stroke) -> BezPath {
    let style = kurbo::Stroke::new(pen.width)
        .with_miter_limit(MITER_LIMIT)
        .with_caps(if pen.cap == Cap::Round { kurbo::Cap::Round } else { kurbo::Cap::Butt })
        .with_join(if pen.join == Join::Round { kurbo::Join::Round } else { kurbo::Join::Miter });
    kurbo::stroke(path, &style, &Default::default(), OUTLINED)
}

impl Shading {
    /// A solid paint gives its colour instead.
    pub fn of(paint: Paint) -> Result<Self, Rgba> {
        let (origin, angle, radii) = match paint {
            Paint::Solid(color) => return Err(color),
            Paint::Linear { start, end, .. } => {
                (start, (end - start).atan2(), Vec2::splat(start.distance(end)))
            }
            Paint::Radial { centre, radii, angle, .. } => (centre, angle, radii),
        };
        let mut stops = paint.stops().to_vec();
        stops.insert(0, Stop { offset: 0.0, ..stops[0] });
        stops.push(Stop { offset: 1.0, ..stops[stops.len() - 1] });
        stops.dedup_by_key(|stop| stop.offset);
        let to_picture = Affine::scale_non_uniform(radii.x, radii.y)
            .then_rotate(angle)
            .then_translate(origin.to_vec2());
        Ok(Self { is_radial: matches!(paint, Paint::Radial { .. }), to_picture, stops })
    }

    pub fn coordinates(&self) -> &'static [f32] {
        if self.is_radial { &[0.0, 0.0, 0.0, 0.0, 0.0, 1.0] } else { &[0.0, 0.0, 1.0, 0.0] }
    }

    /// The offsets at which one leg gives way to the next.
    pub fn bounds(&self) -> impl Iterator<Item = f32> {
        self.stops[1..self.stops.len() - 1].iter().map(|stop| stop.offset)
    }
}
