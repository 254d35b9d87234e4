//! Finds the circle, ellipse or rectangle that an outline is, even if part of it is hidden.

use kurbo::{Affine, ParamCurve, Point, Rect, Vec2};
use nalgebra::{Matrix3, Matrix6, Vector3};

use super::Pass;
use super::bridge::Shelter;
use super::track::Track;
use crate::objective::Prices;
use crate::scene::{Form, Parameters, Primitive, rough_length};

/// Gauss-Newton steps for each form.
const STEPS: usize = 5;
/// The change of a parameter, in px or radians, from which its effect is measured.
const NUDGE: f64 = 1e-4;

/// How much of its error counts against a primitive. Samples share the faults of the outline or
/// the pixels that they come from, which a free chain follows at no cost.
const DOUBT: f32 = 0.5;
/// A mark this near to a hidden one is left out, if it has less than that share of the mean
/// contrast.
const MARGIN: usize = 2;
const FADED: f32 = 1.0;
/// A form is given up if its first step leaves this many times the allowed error.
const HOPE: f32 = 100.0;

/// The cheapest primitive that costs less than `budget`.
pub(super) fn cheapest(
    track: &Track,
    shelter: Option<&Shelter>,
    is_hole: bool,
    pass: Pass,
    prices: Prices,
    mut budget: f32,
) -> Option<Primitive> {
    // Where an outline goes under a cover, it may turn while it still shows faintly.
    let is_fading = |index: usize| {
        let (before, at) = (index + track.len() - MARGIN, index + track.len());
        track.hidden_in(before, at + MARGIN) > 0 && track.weight[index] < FADED * track.contrast
    };
    let marks: Vec<_> = (0..track.len())
        .filter(|&index| !track.is_hidden(index) && !is_fading(index))
        .map(|index| (track.point(index), f64::from(track.weight[index])))
        .collect();
    let mut best = None;
    let is_tried = |guess: &Primitive| pass == Pass::Refined || guess.form == Form::Rectangle;
    for guess in guesses(track, &marks, is_hole)?.into_iter().filter(is_tried) {
        let Some((free, _)) = fit(guess, &marks, (budget - prices.primitive(&guess)) / DOUBT)
        else {
            continue;
        };
        for start in [free.upright(), free] {
            let price = prices.primitive(&start);
            let Some((primitive, error)) = fit(start, &marks, (budget - price) / DOUBT) else {
                continue;
            };
            let cost = price + DOUBT * error + unseen_cost(primitive, track, shelter);
            if cost < budget {
                (best, budget) = (Some(primitive), cost);
            }
        }
    }
    best
}

/// A circle by algebraic least squares, and the other forms in the box along the outline's main
/// directions.
fn guesses(track: &Track, marks: &[(Point, f64)], is_hole: bool) -> Option<[Primitive; 5]> {
    let origin = marks.get(5)?.0;
    let (mut matrix, mut right) = (Matrix3::zeros(), Vector3::zeros());
    for &(point, weight) in marks {
        let offset = point - origin;
        let row = Vector3::new(offset.x, offset.y, 1.0);
        matrix += row * row.transpose() * weight;
        right += row * offset.hypot2() * weight;
    }
    let solved = matrix.try_inverse()? * right;
    let offset = Vec2::new(solved.x, solved.y) / 2.0;
    let (centre, radius) = (origin + offset, (solved.z + offset.hypot2()).sqrt());

    // As complex numbers, squared directions agree along an axis, and fourth powers along two.
    let square =
        |v: Vec2| Vec2::new(v.x * v.x - v.y * v.y, 2.0 * v.x * v.y) / v.hypot2().sqrt().max(1e-9);
    let sides = || {
        (0..track.len())
            .filter(|&index| track.hidden_in(index, index + 1) == 0)
            .map(|index| square(track.point(index + 1) - track.point(index)))
    };
    let [axis, grid] =
        [sides().sum::<Vec2>().atan2() / 2.0, sides().map(square).sum::<Vec2>().atan2() / 4.0];
    let boxed = |angle: f64| {
        let back = Affine::rotate(-angle);
        let bounds = (0..track.len())
            .map(|index| back * track.point(index))
            .fold(Rect::from_points(back * origin, back * origin), |bounds, point| {
                bounds.union_pt(point)
            });
        let (centre, half) = (back.inverse() * bounds.center(), bounds.size() / 2.0);
        let gap = |&(point, _): &(Point, f64)| {
            let Vec2 { x, y } = back * point - bounds.center();
            (half.width - x.abs()).min(half.height - y.abs())
        };
        // A corner of radius r lies 0.29·r inside its box.
        let radius = marks.iter().map(gap).fold(0.0, f64::max) / 0.29;
        [centre.x, centre.y, half.width, half.height, radius, angle]
    };
    let (along_axis, along_grid) = (boxed(axis), boxed(grid));
    let guesses = [
        (Form::Circle, [centre.x, centre.y, radius, radius, radius, 0.0]),
        (Form::Rectangle, along_grid),
        (Form::Ellipse, along_axis),
        (Form::Pill, along_axis),
        (Form::Rounded, along_grid),
    ];
    Some(guesses.map(|(form, parameters)| {
        Primitive { form, turned: true, is_hole, parameters: parameters.into() }
            .moved(Parameters::zeros())
    }))
}

/// Least squares on the distances of the marks. None unless the error ends up under `allowed`.
fn fit(mut primitive: Primitive, marks: &[(Point, f64)], allowed: f32) -> Option<(Primitive, f32)> {
    let distances = |primitive: Primitive| {
        let back = primitive.frame().inverse();
        marks.iter().map(move |&(point, _)| primitive.distance(back * point))
    };
    let mut before = f64::INFINITY;
    for step in (0..=STEPS).take_while(|_| allowed > 0.0) {
        let residuals: Vec<_> = distances(primitive).collect();
        let error: f64 = residuals
            .iter()
            .zip(marks)
            .map(|(residual, (_, weight))| weight * residual * residual)
            .sum();
        // Near a true fit each step cuts the error many times over.
        if step == STEPS
            || error > 0.7 * before
            || error < 0.02 * f64::from(allowed)
            || (step > 0 && error > f64::from(HOPE * allowed) / (step * step) as f64)
        {
            return (error < allowed.into()).then_some((primitive, error as f32));
        }
        let mut rows = vec![Parameters::zeros(); marks.len()];
        for index in primitive.free() {
            let nudged = distances(primitive.moved(Parameters::ith(index, NUDGE)));
            rows.iter_mut()
                .zip(nudged.zip(&residuals))
                .for_each(|(row, (after, before))| row[index] = (after - before) / NUDGE);
        }
        let (mut matrix, mut right) = (Matrix6::identity() * 1e-4, Parameters::zeros());
        for ((row, residual), &(_, weight)) in rows.iter().zip(residuals).zip(marks) {
            matrix += (row * weight) * row.transpose();
            right -= row * (weight * residual);
        }
        (primitive, before) = (primitive.moved(matrix.cholesky()?.solve(&right)), error);
    }
    None
}

/// The error of the parts of a primitive that no visible mark vouches for.
fn unseen_cost(primitive: Primitive, track: &Track, shelter: Option<&Shelter>) -> f32 {
    let contour = primitive.contour();
    let length: f64 = contour.cubics().map(|cubic| rough_length(&cubic)).sum();
    let own = f64::from(track.along[track.len()] - track.along[0]);
    let Some(shelter) = shelter else {
        return if length < 1.1 * own + 2.0 { 0.0 } else { f32::INFINITY };
    };
    if length > 2.0 * own {
        return f32::INFINITY;
    }
    let probes = contour.cubics().flat_map(|cubic| {
        let steps = rough_length(&cubic).ceil() as usize;
        (0..steps).map(move |step| cubic.eval(step as f64 / steps as f64))
    });
    shelter.loop_cost(track, &probes.collect::<Vec<_>>())
}
