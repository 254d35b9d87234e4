// The loss of each tile, and what its pixels say of their pieces and paints.
//
// A layer's terms need the colour under it and what the layers above let through. One walk down
// the stack finds each pixel's floor, the layer that hides the rest. A walk back up then builds the
// colour and divides the opacities out again. So no layer is stored, and a tile may have any number.
#pragma once

#include "tile.cuh"

// A layer that shows less than this is hidden.
constexpr float HIDDEN = 1e-4f;
// Beyond this far outside 0 to 1, a winding number is clamped and pushing further has no effect.
constexpr float STUCK = 0.01f;

struct Pixel {
    // The strip of its floor, or -1 if nothing hides the rest.
    int floor = -1;
    // Of the layers down to the floor; on the way up, what the pixel has too much.
    Color color = {};
    // Of the layers under the floor; on the way up, under the current one.
    Color under = {};
    // What the layers above the floor, or above the current one, let through.
    float through = 1;
    // What they let through with the floor, and what those found under it do.
    float leak = 0, deep = 1;
    // 2 where the overlap loss counts the error again.
    float weight = 1;
    float leverage = 0;

    __device__ void descend(int strip, Color paint, float coverage) {
        float passes = 1 - coverage * paint.a;
        if (floor >= 0) {
            under = under.plus(deep * coverage, paint);
            deep *= passes;
            return;
        }
        color = color.plus(through * coverage, paint);
        if (through * passes < HIDDEN) floor = strip, leak = through * passes;
        else through *= passes;
    }

    // Turns `color` into the residual, and returns the loss.
    __device__ float compare(const Tile &tile, int i) {
        const Frame &frame = tile.frame;
        u32 wanted = frame.target[u32(tile.y) * frame.width + tile.x + i];
        color = color.plus(leak, under).plus(-1, Color::of(wanted));
        float error = color.dot(color);
        float excess = frame.lowest_errors ? error - frame.lowest_errors[tile.index(i)] : 0;
        weight += excess > 0;
        return error + fmaxf(excess, 0);
    }
};

// Returns the lowest strip that shows in any pixel.
__device__ inline int descend(const Tile &tile, Outline &outline, Pixel (&pixels)[QUAD]) {
    int lowest = tile.top() + 1;
    bool is_shown = true;
    tile.layers(tile.top(), tile.bottom(), -1, [&](Layer layer, int strip) {
        const Paint &fill = tile.frame.shapes[layer.shape].paint;
        float winding[QUAD];
        tile.wind<false>(layer, outline, winding);
        bool lacks_floor = false, is_open = false;
        for (int i = 0; i < QUAD; i++) {
            Pixel &pixel = pixels[i];
            if (!tile.has(i) || pixel.deep < HIDDEN) continue;
            if (winding[i] > 0)
                pixel.descend(strip, fill.at(tile.x + i, tile.y), fminf(winding[i], 1));
            lacks_floor |= pixel.floor < 0;
            is_open |= pixel.deep >= HIDDEN;
        }
        if (is_shown) lowest = strip;
        is_shown = any_lane(lacks_floor);
        return any_lane(is_open);
    });
    return lowest;
}

// What each pixel of the tile says for each px of a layer's outline in it.
struct Springs {
    float contrast[WARP * QUAD], pull[WARP * QUAD];

    __device__ void hand_to(const Frame &frame, Layer layer, const Outline &outline) const {
        for (u32 index = layer.first_entry + threadIdx.x; index < layer.end_entry; index += WARP) {
            Entry &entry = frame.entries[index];
            u32 pixel = entry.pixel;
            entry.contrast = contrast[pixel];
            entry.pull = pull[pixel];
            if (!frame.edges) continue;
            float dx = outline.dx[pixel], dy = outline.dy[pixel], length = outline.length[pixel];
            entry.alone = fminf((dx * dx + dy * dy) / (length * length), 1);
        }
    }
};

// Takes the pixels up through one layer, and writes the terms of its entries and its cell.
__device__ inline void ascend(const Tile &tile, Outline &outline, Pixel (&pixels)[QUAD],
                              Layer layer, int strip) {
    __shared__ Springs springs;
    const Paint &fill = tile.frame.shapes[layer.shape].paint;
    float winding[QUAD], shown_sum = 0, shown_u = 0, shown_uu = 0, gain = 0;
    Color wanted = {}, wanted_u = {};
    tile.wind<true>(layer, outline, winding);
    for (int i = 0; i < QUAD; i++) {
        Pixel &pixel = pixels[i];
        int own = threadIdx.x * QUAD + i, length = layer.has_outline() ? outline.length[own] : 0;
        if (length != 0) springs.contrast[own] = springs.pull[own] = 0;
        float coverage = __saturatef(winding[i]);
        if (!tile.has(i) || strip < pixel.floor || (coverage == 0 && length == 0)) continue;

        Color paint = fill.at(tile.x + i, tile.y);
        if (strip != pixel.floor) pixel.through /= 1 - coverage * paint.a;
        // The change of the pixel for each unit of this layer's coverage.
        Color step = paint.plus(-paint.a, pixel.under), change = step * pixel.through;
        float squared = change.dot(change), slope = change.dot(pixel.color);
        pixel.under = pixel.under.plus(coverage, step);
        if (length != 0) {
            bool is_stuck =
                (winding[i] > 1 + STUCK && slope < 0) || (winding[i] < -STUCK && slope > 0);
            springs.contrast[own] = sqrtf(squared);
            springs.pull[own] = is_stuck ? 0 : -pixel.weight * slope;
            pixel.leverage += sqrtf(squared) * from_units(length);
        }
        float shown = coverage * pixel.through, u = tile.u + i;
        Color color = paint.plus(-1, pixel.color);
        gain += coverage * (coverage * squared - 2 * slope);
        shown_sum += shown, shown_u += shown * u, shown_uu += shown * u * u;
        wanted = wanted.plus(shown, color), wanted_u = wanted_u.plus(shown * u, color);
    }
    if (layer.has_outline()) {
        __syncthreads();
        springs.hand_to(tile.frame, layer, outline);
    }
    if (!any_lane(shown_sum > 0)) return;

    float v = tile.v;
    Color wanted_v = wanted * v;
    const float sums[SUMS] = {
        shown_sum,  shown_u,    shown_sum * v, shown_uu,   shown_u * v, shown_sum * v * v,
        wanted.r,   wanted.g,   wanted.b,      wanted.a,   wanted_u.r,  wanted_u.g,
        wanted_u.b, wanted_u.a, wanted_v.r,    wanted_v.g, wanted_v.b,  wanted_v.a,
        gain};
    sum_lanes(sums, [&](int index, float sum) { tile.frame.cell_sums[layer.cell][index] = sum; });
    if (threadIdx.x == 0) tile.frame.cells[layer.cell].is_shown = true;
}

// One warp for each tile.
extern "C" __global__ void __launch_bounds__(WARP) measure_tiles(Frame frame) {
    __shared__ Outline outline;
    const Tile tile(frame);
    Pixel pixels[QUAD];
    int lowest = descend(tile, outline, pixels);

    float loss[1] = {};
    for (int i = 0; i < QUAD; i++) loss[0] += tile.has(i) ? pixels[i].compare(tile, i) : 0;
    sum_lanes(loss, [&](int, float sum) { atomicAdd(frame.loss, u64(sum * LOSS_UNIT + 0.5)); });

    tile.layers(lowest, tile.top(), 1, [&](Layer layer, int strip) {
        ascend(tile, outline, pixels, layer, strip);
        return true;
    });
    // By Cauchy-Schwarz, (Σ aᵢdᵢ)² ≤ (Σ aᵢ)(Σ aᵢdᵢ²): each piece gets its own bound.
    for (int i = 0; i < QUAD; i++) {
        const Pixel &pixel = pixels[i];
        if (pixel.leverage > 0) frame.leverage[tile.index(i)] = pixel.weight * pixel.leverage;
    }
}
