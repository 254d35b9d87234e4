// The data of one pass over a scene. src/raster/cuda/records.rs lays out the same records.
//
// The window is cut into tiles. A shape has one cell for each tile of its bounding box, and the
// cells of one tile row are a strip. A piece is a straight bit of outline within one pixel.
#pragma once

#include "color.cuh"

using u32 = unsigned;
using u64 = unsigned long long;

constexpr int WARP = 32;
// Pixels. One warp draws a tile, and each of its lanes a quad of pixels side by side.
constexpr int TILE_WIDTH = 16;
constexpr int TILE_HEIGHT = 8;
constexpr int QUAD = TILE_WIDTH * TILE_HEIGHT / WARP;
constexpr u32 NONE = ~0u;

// What threads add in no fixed order is an integer, so that the sum always has the same bits. This
// many units make one px, one px² or one turn of winding.
constexpr int UNIT = 1 << 22;
// The same for the loss: 2³⁰ leaves room for a billion pixels.
constexpr double LOSS_UNIT = 1 << 30;

// A shape's sums: Σ 1, x, y, x², xy, y² over what shows of it; Σ c, x·c, y·c; and its gain.
enum Sum { N, X, Y, XX, XY, YY, C, XC = C + 4, YC = XC + 4, GAIN = YC + 4, SUMS };

struct Box {
    int x0, y0, x1, y1;
};

struct Shape {
    Paint paint;
    // In tiles.
    Box box;
    u32 first_cell;
    // Its share of the pieces, and of the entries, starts here.
    u32 first_piece;
};

// A segment, as a cubic.
struct Side {
    double points[4][2];
    u32 shape;
    // Chords; none if the shape is outside the window.
    u32 steps;
    u32 first_piece, end_piece;
};

struct alignas(16) Strip {
    u32 shape, first_cell;
    // In tiles.
    int x0, x1;
};

struct alignas(16) Cell {
    // The winding number at the left border of each pixel row.
    int winding[TILE_HEIGHT];
    // It has this many entries, which end at `end` once they are binned.
    u32 pieces, end;
    // Whether its sums were written.
    u32 is_shown;
};

// In the order of the sides.
struct alignas(16) Piece {
    // Its cell, and once binned its entry; NONE in the room that a side left unused.
    u32 place;
    // In the window, in reading order.
    u32 pixel;
    // What it adds to the winding number of its own pixel, and of those further right.
    int area, cover;
    // The place of its middle along the cubic.
    float t, dx, dy;
};

// A piece in the list of its cell.
struct alignas(16) Entry {
    // In the tile, in reading order.
    u32 pixel;
    int area, cover, dx;
    // What the pixel says for each px of the piece's length; zero where it is hidden.
    float contrast, pull, alone;
};

// These two are as in src/raster/mod.rs.
struct SegmentTerms {
    float gradient[8], block[8][8];
};

struct Edge {
    u32 segment;
    float t, stiffness, pull, alone;
};

struct Frame {
    Box window;
    // The target's width in pixels, and the window's in tiles.
    u32 width, columns;
    u32 strip_count, piece_count;

    // From the host.
    const u32 *target;
    // Over the window; null without the overlap loss.
    const float *lowest_errors;
    const Shape *shapes;
    const Side *sides;
    // Row after row, each from the bottom of the stack up; `rows` tells where each starts.
    const Strip *strips;
    const u32 *rows;

    // Zero at the start. `taken` counts each shape's entries.
    Cell *cells;
    u32 *taken;
    u64 *loss;

    Piece *pieces;
    Entry *entries;
    // For each cell, over pixels counted from the corner of its tile.
    float (*cell_sums)[SUMS];
    // Over the window: the factor on the stiffness of a pixel's pieces.
    float *leverage;

    // For the host. `edges` is null unless they are wanted, and has one for each piece.
    SegmentTerms *segments;
    double (*shape_sums)[SUMS];
    Edge *edges;
    u32 *image, *owners;
};

__device__ inline int to_units(double value) { return __double2int_rn(value * UNIT); }
__device__ inline float from_units(int units) { return units * (1.0f / UNIT); }
__device__ inline u32 thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Adds each of the `values` over the lanes of a block of one warp, in the order of the lanes, and
// gives `take` its index and its sum.
template <int COUNT, class Take>
__device__ inline void sum_lanes(const float (&values)[COUNT], Take take) {
    // The padding keeps the lanes on different banks when they read.
    __shared__ float table[COUNT][WARP + 1];
    __syncthreads();
    for (int index = 0; index < COUNT; index++) table[index][threadIdx.x] = values[index];
    __syncthreads();
    for (int index = threadIdx.x; index < COUNT; index += WARP) {
        float sum = 0;
        for (int lane = 0; lane < WARP; lane++) sum += table[index][lane];
        take(index, sum);
    }
}
