//! From a scene to a file format.

mod geometry;
mod paint;
mod path_data;
mod report;
mod svg;

use xmltree::Element;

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
