// The shapes over one tile, and how they wind around its pixels.
#pragma once

#include "frame.cuh"

// A winding number within this many units of zero is rounding.
constexpr int EMPTY = UNIT / 10000;

// A shape in one tile.
struct alignas(16) Layer {
    u32 shape, cell, first_entry, end_entry;

    __device__ bool has_outline() const { return first_entry != end_entry; }
};

// Sums over the pieces of one layer, for each pixel of the tile.
struct Outline {
    // How the winding number differs from that of the pixel before.
    int steps[WARP * QUAD];
    int length[WARP * QUAD], dx[WARP * QUAD], dy[WARP * QUAD];
};

__device__ inline bool any_lane(bool holds) { return __ballot_sync(~0u, holds) != 0; }

// A block's tile, as one lane sees it.
struct Tile {
    const Frame &frame;
    int column, row;
    // The lane's first pixel: in the tile, and in the target.
    int u, v, x, y;

    __device__ explicit Tile(const Frame &frame)
        : frame(frame), column(blockIdx.x % frame.columns), row(blockIdx.x / frame.columns),
          u(threadIdx.x * QUAD % TILE_WIDTH), v(threadIdx.x * QUAD / TILE_WIDTH),
          x(frame.window.x0 + column * TILE_WIDTH + u),
          y(frame.window.y0 + row * TILE_HEIGHT + v) {}

    // Whether the lane's pixel `i` is in the window, and its index there.
    __device__ bool has(int i) const { return x + i < frame.window.x1 && y < frame.window.y1; }
    __device__ u32 index(int i) const {
        const Box &window = frame.window;
        return u32(y - window.y0) * (window.x1 - window.x0) + x + i - window.x0;
    }

    // The strips of its row, from the bottom of the stack up.
    __device__ int bottom() const { return frame.rows[row]; }
    __device__ int top() const { return frame.rows[row + 1] - 1; }

    // Gives `visit` each layer and the index of its strip, from `first` to `last` by `step`, until
    // it returns false. All lanes must return the same.
    template <class Visit> __device__ void layers(int first, int last, int step, Visit visit) const {
        __shared__ Layer found[WARP];
        for (; (last - first) * step >= 0; first += step * WARP) {
            int own = first + step * int(threadIdx.x);
            Layer layer = {};
            bool is_present = (last - own) * step >= 0 && find(frame.strips[own], layer);
            __syncthreads();
            found[threadIdx.x] = layer;
            __syncthreads();
            for (u32 lanes = __ballot_sync(~0u, is_present); lanes != 0; lanes &= lanes - 1) {
                int lane = __ffs(lanes) - 1;
                if (!visit(Layer(found[lane]), first + step * lane)) return;
            }
        }
    }

    __device__ bool find(Strip strip, Layer &layer) const {
        if (column < strip.x0 || column >= strip.x1) return false;
        u32 index = strip.first_cell + column - strip.x0;
        const Cell &cell = frame.cells[index];
        layer = {strip.shape, index, cell.end - cell.pieces, cell.end};
        // Without an outline, every row winds alike.
        return cell.pieces != 0 || abs(cell.winding[0]) > EMPTY;
    }

    // The mean winding number over each of the lane's pixels. Fills `outline` if the layer has one:
    // its steps, and with `LENGTHS` the rest.
    template <bool LENGTHS>
    __device__ void wind(Layer layer, Outline &outline, float (&winding)[QUAD]) const {
        int sum = frame.cells[layer.cell].winding[v], own = threadIdx.x * QUAD;
        if (!layer.has_outline()) {
            for (float &value : winding) value = rintf(from_units(sum));
            return;
        }
        __syncthreads();
        for (int pixel = threadIdx.x; pixel < WARP * QUAD; pixel += WARP) {
            outline.steps[pixel] = 0;
            if (LENGTHS) outline.length[pixel] = outline.dx[pixel] = outline.dy[pixel] = 0;
        }
        __syncthreads();
        for (u32 index = layer.first_entry + threadIdx.x; index < layer.end_entry; index += WARP) {
            const Entry entry = frame.entries[index];
            atomicAdd(&outline.steps[entry.pixel], entry.area);
            if ((entry.pixel + 1) % TILE_WIDTH != 0)
                atomicAdd(&outline.steps[entry.pixel + 1], entry.cover - entry.area);
            if (!LENGTHS) continue;
            float dx = entry.dx, dy = entry.cover;
            atomicAdd(&outline.length[entry.pixel], max(int(sqrtf(dx * dx + dy * dy)), 1));
            if (!frame.edges) continue;
            atomicAdd(&outline.dx[entry.pixel], entry.dx);
            atomicAdd(&outline.dy[entry.pixel], entry.cover);
        }
        __syncthreads();
        for (int before = 0; before < TILE_WIDTH - QUAD; before++)
            sum += before < u ? outline.steps[own - u + before] : 0;
        for (int i = 0; i < QUAD; i++) winding[i] = from_units(sum += outline.steps[own + i]);
    }
};
