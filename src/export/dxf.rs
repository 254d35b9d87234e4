//! Outlines for CAD programs and cutters: polylines in mm, on a layer for each colour.

use std::collections::HashMap;

use dxf::entities::{Entity, EntityType, LwPolyline};
use dxf::enums::{AcadVersion, DrawingUnits, Units};
use dxf::{Color, Drawing, LwPolylineVertex};

use crate::scene::Scene;

/// How far a polyline may lie from its curve, in px. Not every cutter reads splines.
const FLATNESS: f64 = 0.02;
/// Of a coordinate in mm.
const DECIMALS: u32 = 5;
/// Layers take AutoCAD's numbered colours in turn, since cutters tell their jobs apart by those.
const NUMBERED_COLORS: usize = 255;

pub(super) fn dxf(scene: &Scene) -> Vec<u8> {
    let (mut drawing, size) = (Drawing::new(), scene.page.millimeters());
    let header = &mut drawing.header;
    header.version = AcadVersion::R2004;
    (header.default_drawing_units, header.drawing_units) =
        (Units::Millimeters, DrawingUnits::Metric);
    header.maximum_drawing_extents = dxf::Point::new(size.width, size.height, 0.0);
    // The clock and random numbers would make the bytes vary.
    (header.creation_date, header.update_date) = Default::default();
    (header.creation_date_universal, header.update_date_universal) = Default::default();
    (header.fingerprint_guid, header.version_guid) = Default::default();

    let (onto_page, mut layers) = (scene.onto(size), HashMap::new());
    for shape in scene.shapes() {
        let color = shape.paint.stops()[0].color;
        let number = (layers.len() % NUMBERED_COLORS + 1) as u8;
        let layer = layers.entry(color.levels()).or_insert_with(|| {
            let name = crate::layout::color_name(&shape.paint).replace(" #", " ").replace(' ', "_");
            drawing.add_layer(dxf::tables::Layer {
                name: name.clone(),
                color: Color::from_index(number),
                ..Default::default()
            });
            name
        });
        for contour in &shape.contours {
            let points = contour.polygon(FLATNESS).into_iter().map(|point| onto_page * point);
            let vertices = points.map(|point| {
                let [x, y] = [point.x, point.y].map(|mm| super::path_data::snapped(mm, DECIMALS));
                LwPolylineVertex { x, y, ..Default::default() }
            });
            let mut line = LwPolyline { vertices: vertices.collect(), ..Default::default() };
            line.set_is_closed(!contour.is_open);
            let (mut entity, [r, g, b, _]) =
                (Entity::new(EntityType::LwPolyline(line)), color.levels());
            (entity.common.layer, entity.common.color_24_bit) =
                (layer.clone(), i32::from_be_bytes([0, r, g, b]));
            drawing.add_entity(entity);
        }
    }
    let mut bytes = Vec::new();
    drawing.save(&mut bytes).expect("a Vec takes any bytes");
    bytes
}
