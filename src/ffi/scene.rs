//! The result of a run, as SVG text and as layers of paths.

use std::ffi::CString;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::OnceLock;

use libc::c_char;

use super::boundary::{c_string, guard, ivboc_error, ivboc_status, produce, required};
use super::path::{OwnedPath, ivboc_path};
use crate::{Layer, Scene};

/// A vector drawing. Whatever is read from it belongs to it, and lives as long as it does.
pub struct ivboc_scene {
    scene: Scene,
    info: ivboc_scene_info,
    // A host reads one of its forms, so each is made on first use.
    svg: OnceLock<CString>,
    file: OnceLock<(ivboc_file, Vec<u8>)>,
    layers: OnceLock<Vec<OwnedLayer>>,
}

/// The size of a scene. Later versions may add fields at the end.
#[repr(C)]
pub struct ivboc_scene_info {
    /// The bitmap's width in pixels.
    pub width: usize,
    /// The bitmap's height in pixels.
    pub height: usize,
    /// Zero if nothing in the bitmap is visible.
    pub layer_count: usize,
    /// The width of the page in mm, as the options "width" and "scale" set it.
    pub width_mm: f64,
    /// Its height.
    pub height_mm: f64,
}

/// The contents of a file.
#[repr(C)]
pub struct ivboc_file {
    /// Not ended by a NUL.
    pub bytes: *const u8,
    /// How many there are.
    pub size: usize,
}

/// A named group of paths. Later versions may add fields at the end.
#[repr(C)]
pub struct ivboc_layer {
    /// A name for people, as UTF-8.
    pub name: *const c_char,
    /// At least one.
    pub path_count: usize,
}

/// A layer's view, and the memory that it points into.
struct OwnedLayer {
    view: ivboc_layer,
    _name: CString,
    paths: Vec<OwnedPath>,
}

impl OwnedLayer {
    fn new(layer: &Layer) -> Self {
        let name = c_string(&layer.name);
        let view = ivboc_layer { name: name.as_ptr(), path_count: layer.shapes.len() };
        Self { view, _name: name, paths: layer.shapes.iter().map(OwnedPath::new).collect() }
    }
}

impl ivboc_scene {
    pub(super) fn new(scene: Scene) -> Self {
        let Scene { width, height, .. } = scene;
        let (layer_count, (width_mm, height_mm)) = (scene.layers.len(), scene.millimeters().into());
        let info = ivboc_scene_info { width, height, layer_count, width_mm, height_mm };
        Self { scene, info, svg: OnceLock::new(), file: OnceLock::new(), layers: OnceLock::new() }
    }

    fn layer(&self, index: usize) -> Result<&OwnedLayer, ivboc_error> {
        let own = || self.scene.layers.iter().map(OwnedLayer::new).collect();
        item(self.layers.get_or_init(own), index, "layer")
    }
}

fn item<'a, T>(items: &'a [T], index: usize, name: &str) -> Result<&'a T, ivboc_error> {
    items.get(index).ok_or_else(|| {
        ivboc_error::argument(&format!("there is no {name} {index}: the count is {}", items.len()))
    })
}

/// Gives the scene as an SVG document: UTF-8 text that ends with a NUL.
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_scene_get_svg(
    scene: Option<&ivboc_scene>,
    out: Option<&mut MaybeUninit<*const c_char>>,
    error: Option<&mut MaybeUninit<Option<Box<ivboc_error>>>>,
) -> ivboc_status {
    guard(error, || {
        let out = required(out, "out")?.write(ptr::null());
        let scene = required(scene, "scene")?;
        *out = scene.svg.get_or_init(|| c_string(&scene.scene.to_svg())).as_ptr();
        Ok(())
    })
}

/// Gives the scene as a file in the format that the option "format" named.
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_scene_get_file<'a>(
    scene: Option<&'a ivboc_scene>,
    out: Option<&mut MaybeUninit<Option<&'a ivboc_file>>>,
    error: Option<&mut MaybeUninit<Option<Box<ivboc_error>>>>,
) -> ivboc_status {
    produce(out, error, || {
        let scene = required(scene, "scene")?;
        let file = || {
            let bytes = scene.scene.to_file();
            (ivboc_file { bytes: bytes.as_ptr(), size: bytes.len() }, bytes)
        };
        Ok(&scene.file.get_or_init(file).0)
    })
}

/// Gives the scene's size and its number of layers.
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_scene_get_info<'a>(
    scene: Option<&'a ivboc_scene>,
    out: Option<&mut MaybeUninit<Option<&'a ivboc_scene_info>>>,
    error: Option<&mut MaybeUninit<Option<Box<ivboc_error>>>>,
) -> ivboc_status {
    produce(out, error, || Ok(&required(scene, "scene")?.info))
}

/// Gives a layer. Layer 0 is at the bottom.
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_scene_get_layer<'a>(
    scene: Option<&'a ivboc_scene>,
    layer: usize,
    out: Option<&mut MaybeUninit<Option<&'a ivboc_layer>>>,
    error: Option<&mut MaybeUninit<Option<Box<ivboc_error>>>>,
) -> ivboc_status {
    produce(out, error, || Ok(&required(scene, "scene")?.layer(layer)?.view))
}

/// Gives a path of a layer, with its paint. Path 0 is at the bottom of its layer.
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_scene_get_path<'a>(
    scene: Option<&'a ivboc_scene>,
    layer: usize,
    path: usize,
    out: Option<&mut MaybeUninit<Option<&'a ivboc_path>>>,
    error: Option<&mut MaybeUninit<Option<Box<ivboc_error>>>>,
) -> ivboc_status {
    produce(out, error, || {
        Ok(&item(&required(scene, "scene")?.layer(layer)?.paths, path, "path")?.view)
    })
}

/// Frees a scene and everything that was read from it. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_scene_free(scene: Option<Box<ivboc_scene>>) {
    drop(scene);
}
