//! Sixteen pixels at a time, one vector for each channel.

use fearless_simd::{f32x16, prelude::*, u8x64, u32x16};

use super::Fill;
use super::sweep::Layer;
use crate::scene::{Color, Ramp};

pub(super) const LANES: usize = 16;

/// Premultiplied red, green, blue and alpha.
pub(super) type Planes<S> = [f32x16<S>; 4];

/// 0, 1, …, 15.
#[inline(always)]
pub(super) fn lane_numbers<S: Simd>(simd: S) -> f32x16<S> {
    f32x16::load_array(simd, std::array::from_fn(|lane| lane as f32))
}

/// The first sixteen values, padded with zeros.
#[inline(always)]
pub(super) fn first_lanes<T: Copy + Default>(values: &[T]) -> [T; LANES] {
    match values.first_chunk() {
        Some(chunk) => *chunk,
        None => std::array::from_fn(|lane| values.get(lane).copied().unwrap_or_default()),
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, pixels: &[[u8; 4]]) -> Planes<S> {
    let words: u32x16<S> = u8x64::from_slice(simd, first_lanes(pixels).as_flattened()).bitcast();
    let mut planes = [f32x16::splat(simd, 0.0); 4];
    for (channel, plane) in planes.iter_mut().enumerate() {
        let bytes = ((words >> (8 * channel as u32)) & 0xff).cast_signed();
        *plane = bytes.to_float::<f32x16<S>>() * (1.0 / 255.0);
    }
    planes
}

/// Stores as many pixels as fit.
#[inline(always)]
pub(super) fn store<S: Simd>(simd: S, planes: Planes<S>, pixels: &mut [[u8; 4]]) {
    let mut words = u32x16::splat(simd, 0);
    for (channel, plane) in planes.into_iter().enumerate() {
        words |= plane.mul_add(255.0, 0.5).to_int::<u32x16<S>>() << (8 * channel as u32);
    }
    pixels.iter_mut().zip(words.to_array()).for_each(|(pixel, word)| *pixel = word.to_le_bytes());
}

#[inline(always)]
fn splat<S: Simd>(simd: S, color: Color) -> Planes<S> {
    let mut planes = [f32x16::splat(simd, 0.0); 4];
    for (channel, plane) in planes.iter_mut().enumerate() {
        *plane = f32x16::splat(simd, color[channel]);
    }
    planes
}

/// [`Ramp::at`] for the columns `x`.
#[inline(always)]
pub(super) fn paint<S: Simd>(ramp: &Ramp, x: f32x16<S>, y: i32) -> Planes<S> {
    if ramp.legs().is_empty() {
        return splat(x.simd, ramp.solid);
    }
    let [u, v] = ramp.axes;
    let mut offset = x.mul_add(u[0], u[1] * y as f32 + u[2]);
    if ramp.is_radial {
        let across = x.mul_add(v[0], v[1] * y as f32 + v[2]);
        offset = offset.mul_add(offset, across * across).sqrt();
    }
    let mut planes = splat(x.simd, ramp.first);
    for leg in ramp.legs() {
        let share = ((offset - leg.start) * leg.rate).clamp(0.0, 1.0);
        for (channel, plane) in planes.iter_mut().enumerate() {
            *plane = share.mul_add(leg.change[channel], *plane);
        }
    }
    let [r, g, b, alpha] = planes;
    [r * alpha, g * alpha, b * alpha, alpha]
}

#[inline(always)]
pub(super) fn over<S: Simd>(mut top: Planes<S>, under: Planes<S>) -> Planes<S> {
    let through = -top[3] + 1.0;
    for channel in 0..4 {
        top[channel] = under[channel].mul_add(through, top[channel]);
    }
    top
}

/// What `layers` give on their own.
#[inline(always)]
pub(super) fn stack<S: Simd>(
    simd: S,
    layers: &[Layer],
    fills: &[Fill],
    x: f32x16<S>,
    y: i32,
) -> Planes<S> {
    let mut color = [f32x16::splat(simd, 0.0); 4];
    for layer in layers.iter().filter(|layer| layer.winding > 0.5) {
        let fill = &fills[layer.shape as usize];
        color = over(color, paint(&fill.ramp, x, y));
        if fill.opaque {
            break;
        }
    }
    color
}
