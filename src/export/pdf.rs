//! A PDF file of one page.

use std::ops::Range;

use kurbo::{Affine, PathEl, Point, Shape as _};
use pdf_writer::types::{FunctionShadingType, LineCapStyle, LineJoinStyle, MaskType};
use pdf_writer::{Content, Filter, Name, Pdf, Rect, Ref};

use super::print::{Mark, Shading};
use crate::scene::{Cap, Join, MITER_LIMIT, Rgba, Scene};

/// zlib's default.
const COMPRESSION: u8 = 6;
const RGB: Range<usize> = 0..3;
const ALPHA: Range<usize> = 3..4;

struct Writer {
    pdf: Pdf,
    content: Content,
    next: Ref,
    /// The page's resources, each named after its number.
    shadings: Vec<Ref>,
    states: Vec<Ref>,
}

pub(super) fn pdf(scene: &Scene) -> Vec<u8> {
    let mut next = Ref::new(1);
    let [catalog, pages, page, stream] = [(); 4].map(|()| next.bump());
    let mut writer = Writer {
        pdf: Pdf::new(),
        content: Content::new(),
        next,
        shadings: Vec::new(),
        states: Vec::new(),
    };
    let size = scene.page.points();
    writer.content.transform(matrix(scene.onto(size))).set_miter_limit(MITER_LIMIT as f32);
    scene.marks().for_each(|mark| writer.mark(&mark));

    let Writer { mut pdf, content, shadings, states, .. } = writer;
    pdf.set_version(1, 4);
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page]).count(1);
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&content.finish(), COMPRESSION);
    pdf.stream(stream, &packed).filter(Filter::FlateDecode);
    {
        let mut page = pdf.page(page);
        page.parent(pages).media_box(rect(size.to_rect())).contents(stream);
        page.group().transparency().isolated(true).color_space().device_rgb();
        let mut resources = page.resources();
        for (kind, list) in [("Shading", shadings), ("ExtGState", states)] {
            let mut entries = resources.insert(Name(kind.as_bytes())).dict();
            for id in list {
                entries.pair(Name(&name(id)), id);
            }
        }
    }
    pdf.finish()
}

impl Writer {
    fn mark(&mut self, mark: &Mark) {
        self.content.save_state();
        match Shading::of(mark.paint) {
            Err(color) => self.solid(mark, color),
            Ok(shading) => self.shaded(mark, &shading),
        }
        self.content.restore_state();
    }

    fn solid(&mut self, mark: &Mark, Rgba([r, g, b, alpha]): Rgba) {
        if alpha < 1.0 {
            self.state().non_stroking_alpha(alpha).stroking_alpha(alpha);
        }
        let Some(pen) = mark.pen else {
            self.content.set_fill_rgb(r, g, b);
            self.path(mark).fill_nonzero();
            return;
        };
        let cap =
            if pen.cap == Cap::Round { LineCapStyle::RoundCap } else { LineCapStyle::ButtCap };
        let join = if pen.join == Join::Round {
            LineJoinStyle::RoundJoin
        } else {
            LineJoinStyle::MiterJoin
        };
        self.content
            .set_stroke_rgb(r, g, b)
            .set_line_width(pen.width as f32)
            .set_line_cap(cap)
            .set_line_join(join);
        self.path(mark).stroke();
    }

    /// A shading has no opacity, so a second one, in grey, masks it.
    fn shaded(&mut self, mark: &Mark, shading: &Shading) {
        self.path(mark).clip_nonzero().end_path().transform(matrix(shading.to_picture));
        if !mark.paint.is_opaque() {
            let (grey, form, mut content) =
                (self.shading(shading, ALPHA), self.next.bump(), Content::new());
            content.shading(Name(&name(grey)));
            let bounds = shading
                .to_picture
                .inverse()
                .transform_rect_bbox(mark.path.bounding_box().inflate(1.0, 1.0));
            {
                let content = content.finish();
                let mut form = self.pdf.form_xobject(form, &content);
                form.bbox(rect(bounds)).group().transparency().color_space().device_gray();
                form.resources().shadings().pair(Name(&name(grey)), grey);
            }
            self.state().soft_mask().subtype(MaskType::Luminosity).group(form);
        }
        let colors = self.shading(shading, RGB);
        self.shadings.push(colors);
        self.content.shading(Name(&name(colors)));
    }

    fn shading(&mut self, shading: &Shading, channels: Range<usize>) -> Ref {
        let mut legs = Vec::new();
        for pair in shading.stops.windows(2) {
            let [from, to] = [0, 1].map(|end| pair[end].color.0[channels.clone()].to_vec());
            legs.push(self.next.bump());
            self.pdf
                .exponential_function(legs[legs.len() - 1])
                .domain([0.0, 1.0])
                .c0(from)
                .c1(to)
                .n(1.0);
        }
        let (function, id) = (self.next.bump(), self.next.bump());
        let whole_legs = [0.0, 1.0].repeat(legs.len());
        self.pdf
            .stitching_function(function)
            .domain([0.0, 1.0])
            .functions(legs)
            .bounds(shading.bounds())
            .encode(whole_legs);
        let mut written = self.pdf.function_shading(id);
        written.shading_type(if shading.is_radial {
            FunctionShadingType::Radial
        } else {
            FunctionShadingType::Axial
        });
        written.coords(shading.coordinates().iter().copied()).function(function).extend([true; 2]);
        if channels == RGB {
            written.color_space().device_rgb()
        } else {
            written.color_space().device_gray()
        }
        id
    }

    /// A graphics state that holds from here on.
    fn state(&mut self) -> pdf_writer::writers::ExtGraphicsState<'_> {
        let id = self.next.bump();
        self.states.push(id);
        self.content.set_parameters(Name(&name(id)));
        self.pdf.ext_graphics(id)
    }

    fn path(&mut self, mark: &Mark) -> &mut Content {
        let short = |point: Point| (point.x as f32, point.y as f32);
        for element in &mark.path {
            match element {
                PathEl::MoveTo(to) => self.content.move_to(to.x as f32, to.y as f32),
                PathEl::LineTo(to) => self.content.line_to(to.x as f32, to.y as f32),
                PathEl::CurveTo(first, second, to) => {
                    let [(x1, y1), (x2, y2), (x, y)] = [first, second, to].map(short);
                    self.content.cubic_to(x1, y1, x2, y2, x, y)
                }
                PathEl::ClosePath => self.content.close_path(),
                PathEl::QuadTo(..) => unreachable!("paths are lines and cubics"),
            };
        }
        &mut self.content
    }
}

fn name(id: Ref) -> Vec<u8> {
    format!("R{}", id.get()).into()
}

fn matrix(map: Affine) -> [f32; 6] {
    map.as_coeffs().map(|value| value as f32)
}

fn rect(kurbo::Rect { x0, y0, x1, y1 }: kurbo::Rect) -> Rect {
    Rect::new(x0 as f32, y0 as f32, x1 as f32, y1 as f32)
}
