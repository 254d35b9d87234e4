// Cuts every side into pieces, the same that the CPU back end makes.
#pragma once

#include "frame.cuh"

// A piece shorter than this, in px along either axis, is rounding at the border of a pixel.
constexpr double SLIVER = 1e-9;

struct Point {
    double x, y;
};

__device__ inline Point point_of(const Side &side, u32 step) {
    auto &p = side.points;
    if (step == side.steps) return {p[3][0], p[3][1]};
    double t = step * (1.0 / side.steps), u = 1 - t;
    auto along = [&](int axis) {
        return p[0][axis] * (u * u * u) +
               (p[1][axis] * (u * u * 3) + (p[2][axis] * (u * 3) + p[3][axis] * t) * t) * t;
    };
    return {along(0), along(1)};
}

// One coordinate along a chord, as u runs from 0 to 1.
struct Axis {
    double from, delta, per;

    __device__ Axis(double from, double to) : from(from), delta(to - from), per(1 / (to - from)) {}
    __device__ double at(double u) const { return from + delta * u; }
    __device__ double reaches(double value) const { return (value - from) * per; }
    __device__ int direction() const { return delta > 0 ? 1 : -1; }

    // Where the chord leaves a pixel; past its end if it never does.
    __device__ double leaves(int pixel) const {
        return delta == 0 ? 2 : reaches(pixel + (delta > 0));
    }

    // Where a share of the chord starts: on the border of a pixel, so that it splits no piece.
    __device__ double border(u32 share, u32 shares) const {
        if (share == 0 || share == shares) return share != 0;
        return fmin(fmax(reaches(floor(at(double(share) / shares))), 0.0), 1.0);
    }
};

// The part of a chord in the pixel (x, y), from u = `start` to `end`.
struct Span {
    int x, y;
    double start, end;
};

// Gives `visit` this lane's pieces in and left of the window. Each lane takes whole chords, or a
// share of one if there are few.
template <class Visit> __device__ inline void walk(const Side &side, Box window, Visit visit) {
    u32 shares = max(1u, WARP / max(side.steps, 1u));
    for (u32 task = threadIdx.x; task < side.steps * shares; task += WARP) {
        u32 step = task / shares, share = task % shares;
        Point from = point_of(side, step), to = point_of(side, step + 1);
        if (!(fmax(from.y, to.y) >= window.y0 && fmin(from.y, to.y) < window.y1)) continue;
        Axis across(from.x, to.x), down(from.y, to.y);
        Axis major = fabs(across.delta) > fabs(down.delta) ? across : down;
        double u = major.border(share, shares), last = major.border(share + 1, shares);
        if (down.delta != 0) {
            double top = down.reaches(window.y0), bottom = down.reaches(window.y1);
            u = fmax(u, fmin(top, bottom));
            last = fmin(last, fmax(top, bottom));
        }
        // All that lies left of the window is one pixel, and so is all that lies right of it.
        int x = min(max(__double2int_rd(across.at(u)), window.x0 - 1), window.x1);
        int outermost = across.delta > 0 ? window.x1 : window.x0 - 1;
        int y = min(max(__double2int_rd(down.at(u)), window.y0), window.y1 - 1);
        while (u < last && y >= window.y0 && y < window.y1) {
            double exit_x = x == outermost ? 2 : across.leaves(x), exit_y = down.leaves(y);
            double end = fmin(fmin(exit_x, exit_y), last);
            if ((end - u) * fabs(major.delta) > SLIVER && x < window.x1)
                visit(step, across, down, Span{x, y, u, end});
            u = fmax(u, end);
            if (exit_x < exit_y) x += across.direction();
            else y += down.direction();
        }
    }
}

// One warp for each side. Writes its pieces, counts them in their cells, and adds what each hands
// on to the cell at its right.
extern "C" __global__ void __launch_bounds__(WARP) cut_sides(Frame frame) {
    const Side side = frame.sides[blockIdx.x];
    const Box window = frame.window, box = frame.shapes[side.shape].box;
    const u32 first_cell = frame.shapes[side.shape].first_cell;

    // A dry run tells each lane where to write, so that the pieces have a fixed order.
    __shared__ u32 counts[WARP];
    u32 count = 0;
    walk(side, window, [&](u32, const Axis &, const Axis &, Span span) {
        count += span.x >= window.x0;
    });
    counts[threadIdx.x] = count;
    __syncthreads();
    u32 next = side.first_piece, unused = side.first_piece;
    for (u32 lane = 0; lane < WARP; lane++) {
        next += lane < threadIdx.x ? counts[lane] : 0;
        unused += counts[lane];
    }
    for (u32 index = unused + threadIdx.x; index < side.end_piece; index += WARP)
        frame.pieces[index].place = NONE;

    walk(side, window, [&](u32 step, const Axis &across, const Axis &down, Span span) {
        int x = span.x - window.x0, y = span.y - window.y0;
        int column = x < 0 ? -1 : x / TILE_WIDTH - box.x0, columns = box.x1 - box.x0;
        u32 row_start = first_cell + (y / TILE_HEIGHT - box.y0) * columns;
        // Each end is rounded by itself, so that the pieces of a row add up to whole turns.
        int cover = to_units(down.at(span.start) - span.y) - to_units(down.at(span.end) - span.y);
        if (column + 1 < columns && cover != 0)
            atomicAdd(&frame.cells[row_start + column + 1].winding[y % TILE_HEIGHT], cover);
        if (x < 0) return;
        atomicAdd(&frame.cells[row_start + column].pieces, 1u);
        double part = span.end - span.start, middle = 0.5 * (span.start + span.end);
        frame.pieces[next++] = {row_start + column,
                                u32(y) * (window.x1 - window.x0) + x,
                                __double2int_rn(cover * (span.x + 1 - across.at(middle))),
                                cover,
                                float(step + middle) / side.steps,
                                float(across.delta * part),
                                float(down.delta * part)};
    });
}
