//! The engine through its public API. resvg draws the pictures and judges the results.

// What the tests are made with.
mod outline;
mod pictures;
#[path = "../fixture/render.rs"]
mod render;
mod trial;

// The tests, by topic.
mod colors;
mod control;
mod cutting;
mod damage;
mod geometry;
mod levels;
mod live;
mod objects;
mod odd_pictures;
mod paints;
mod patterns;
mod presets;
mod primitives;
mod properties;
mod scans;
mod stacking;
mod strokes;
mod transparency;
