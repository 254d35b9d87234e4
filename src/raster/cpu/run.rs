//! Eight pixels at a time, one vector for each channel.

use fearless_simd::{f32x4, f32x8, i32x4, prelude::*, u8x32, u32x8};

use super::Fill;
use super::sweep::Layer;
use crate::scene::{Color, Ramp};

pub(super) const LANES: usize = 8;

/// Premultiplied red, green, blue and alpha.
pub(super) type Planes<S> = [f32x8<S>; 4];

/// 0, 1, …, 7.
#[inline(always)]
pub(super) fn lane_numbers<S: Simd>(simd: S) -> f32x8<S> {
    f32x8::load_array(simd, std::array::from_fn(|lane| lane as f32))
}

/// The first eight values, padded with zeros.
#[inline(always)]
pub(super) fn first_lanes<T: Copy + Default>(values: &[T]) -> [T; LANES] {
    match values.first_chunk() {
        Some(chunk) => *chunk,
        None => std::array::from_fn(|lane| values.get(lane).copied().unwrap_or_default()),
    }
}

#[inline(always)]
fn words<S: Simd>(simd: S, pixels: &[[u8; 4]]) -> u32x8<S> {
    u8x32::from_slice(simd, first_lanes(pixels).as_flattened()).bitcast()
}

/// How `count` pixels differ from one colour, with u counting them. Only those that do differ cost
/// more than a comparison.
pub(super) struct Spread {
    pub usual: Color,
    /// Σ d and Σ u·d.
    pub sums: [Color; 2],
    /// Σ |d|².
    pub squares: f32,
}

impl Spread {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, pixels: &[[u8; 4]], count: usize) -> Self {
        let (usual, zero) = (pixels[count / 2], f32x4::splat(simd, 0.0));
        let (base, mut sum, mut moment, mut squares) = (levels(simd, usual), zero, zero, zero);
        for start in (0..count).step_by(LANES) {
            let others = words(simd, &pixels[start..]).simd_ne(u32::from_le_bytes(usual));
            let mut lanes = others.to_bitmask() & ((1 << (count - start).min(LANES)) - 1);
            while lanes != 0 {
                let u = start + lanes.trailing_zeros() as usize;
                let difference = levels(simd, pixels[u]) - base;
                sum += difference;
                moment = difference.mul_add(u as i32 as f32, moment);
                squares = difference.mul_add(difference, squares);
                lanes &= lanes - 1;
            }
        }
        const UNIT: f32 = 1.0 / 255.0;
        Self {
            usual: (base * UNIT).to_array().into(),
            sums: [(sum * UNIT).to_array().into(), (moment * UNIT).to_array().into()],
            squares: squares.reduce_sum() * UNIT * UNIT,
        }
    }
}

/// The channels of one pixel, from 0 to 255.
#[inline(always)]
fn levels<S: Simd>(simd: S, [r, g, b, a]: [u8; 4]) -> f32x4<S> {
    i32x4::load_array(simd, [r.into(), g.into(), b.into(), a.into()]).to_float()
}

/// The sum of what the squared errors of `color` on `pixels` exceed the `lowest` by.
#[inline(always)]
pub(super) fn excess<S: Simd>(
    simd: S,
    color: Color,
    pixels: &[[u8; 4]],
    lowest: &[f32],
    count: usize,
) -> f32 {
    let zero = f32x8::splat(simd, 0.0);
    let mut sum = zero;
    for start in (0..count).step_by(LANES) {
        let mut error = -f32x8::load_array(simd, first_lanes(&lowest[start..]));
        for (channel, plane) in load(simd, &pixels[start..]).into_iter().enumerate() {
            error = (plane - color[channel]).mul_add(plane - color[channel], error);
        }
        sum += lane_numbers(simd).simd_lt((count - start) as f32).select(error.max(0.0), zero);
    }
    sum.reduce_sum()
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, pixels: &[[u8; 4]]) -> Planes<S> {
    let words = words(simd, pixels);
    let mut planes = [f32x8::splat(simd, 0.0); 4];
    for (channel, plane) in planes.iter_mut().enumerate() {
        let bytes = ((words >> (8 * channel as u32)) & 0xff).cast_signed();
        *plane = bytes.to_float::<f32x8<S>>() * (1.0 / 255.0);
    }
    planes
}

/// Stores as many pixels as fit.
#[inline(always)]
pub(super) fn store<S: Simd>(simd: S, planes: Planes<S>, pixels: &mut [[u8; 4]]) {
    let mut words = u32x8::splat(simd, 0);
    for (channel, plane) in planes.into_iter().enumerate() {
        words |= plane.mul_add(255.0, 0.5).to_int::<u32x8<S>>() << (8 * channel as u32);
    }
    pixels.iter_mut().zip(words.to_array()).for_each(|(pixel, word)| *pixel = word.to_le_bytes());
}

#[inline(always)]
fn splat<S: Simd>(simd: S, color: Color) -> Planes<S> {
    let mut planes = [f32x8::splat(simd, 0.0); 4];
    for (channel, plane) in planes.iter_mut().enumerate() {
        *plane = f32x8::splat(simd, color[channel]);
    }
    planes
}

/// [`Ramp::at`] for the columns `x`.
#[inline(always)]
pub(super) fn paint<S: Simd>(ramp: &Ramp, x: f32x8<S>, y: i32) -> Planes<S> {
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
    x: f32x8<S>,
    y: i32,
) -> Planes<S> {
    let mut color = [f32x8::splat(simd, 0.0); 4];
    for layer in layers.iter().filter(|layer| layer.winding > 0.5) {
        let fill = &fills[layer.shape as usize];
        color = over(color, paint(&fill.ramp, x, y));
        if fill.opaque {
            break;
        }
    }
    color
}
