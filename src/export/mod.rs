//! From a scene to a file format.

mod dxf;
mod eps;
mod geometry;
mod paint;
mod path_data;
mod pattern;
mod pdf;
mod png;
mod print;
mod report;
mod svg;

use xmltree::Element;

use crate::{Format, Scene};

impl Scene {
    /// The bytes of a file in the [`format`](crate::Options::format) that it was traced for.
    pub fn to_file(&self) -> Vec<u8> {
        match self.format {
            Format::Svg => self.to_svg().into(),
            Format::Pdf => pdf::pdf(self),
            Format::Eps => eps::eps(self).into(),
            Format::Dxf => dxf::dxf(self),
            Format::Png => png::png(self),
        }
    }
}

fn element<V: Into<String>>(
    name: &str,
    attributes: impl IntoIterator<Item = (&'static str, V)>,
) -> Element {
    let mut element = Element::new(name);
    attributes.into_iter().for_each(|(key, value)| set(&mut element, key, value));
    element
}

fn set(element: &mut Element, key: &str, value: impl Into<String>) {
    element.attributes.insert(key.into(), value.into());
}
