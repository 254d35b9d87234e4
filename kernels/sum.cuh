// Adds up the terms of each segment and of each shape, in a fixed order.
#pragma once

#include "frame.cuh"

// A block's entry is a product of two of a cubic's four weights and two of a normal's coordinates.
constexpr int WEIGHT_PAIRS = 10, NORMAL_PAIRS = 3;
constexpr int TERMS = 8 + WEIGHT_PAIRS * NORMAL_PAIRS;

// Where the entry for the control points `a` and `b` is among the terms; `axes` counts its y's.
__device__ inline int term_of(int a, int b, int axes) {
    return 8 + (max(a, b) * (max(a, b) + 1) / 2 + min(a, b)) * NORMAL_PAIRS + axes;
}

// Adds a piece's spring along its normal, as `SegmentTerms::add_spring` does.
__device__ inline void add_spring(float (&terms)[TERMS], const Edge &edge, float nx, float ny) {
    float t = edge.t, u = 1 - t;
    const float basis[4] = {u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t};
    const float normals[NORMAL_PAIRS] = {nx * nx, nx * ny, ny * ny};
#pragma unroll
    for (int a = 0; a < 4; a++) {
        terms[2 * a] -= 2 * edge.pull * basis[a] * nx;
        terms[2 * a + 1] -= 2 * edge.pull * basis[a] * ny;
#pragma unroll
        for (int b = 0; b <= a; b++) {
            for (int axes = 0; axes < NORMAL_PAIRS; axes++)
                terms[term_of(a, b, axes)] += 2 * edge.stiffness * basis[a] * basis[b] * normals[axes];
        }
    }
}

// One warp for each side: the integral along it, as a gradient and a Gauss-Newton block.
extern "C" __global__ void __launch_bounds__(WARP) sum_sides(Frame frame) {
    const Side &side = frame.sides[blockIdx.x];
    float terms[TERMS] = {};
    for (u32 index = side.first_piece + threadIdx.x; index < side.end_piece; index += WARP) {
        const Piece &piece = frame.pieces[index];
        Edge edge = {};
        if (piece.place != NONE && frame.entries[piece.place].contrast > 0) {
            const Entry &entry = frame.entries[piece.place];
            float length = sqrtf(piece.dx * piece.dx + piece.dy * piece.dy);
            float stiffness = entry.contrast * length * frame.leverage[piece.pixel];
            edge = {blockIdx.x, piece.t, stiffness, entry.pull * length, entry.alone};
            add_spring(terms, edge, piece.dy / length, -piece.dx / length);
        }
        if (frame.edges) frame.edges[index] = edge;
        else if (piece.place == NONE) break;
    }
    __shared__ float sums[TERMS];
    sum_lanes(terms, [&](int index, float sum) { sums[index] = sum; });
    __syncthreads();
    SegmentTerms &out = frame.segments[blockIdx.x];
    if (threadIdx.x < 8) out.gradient[threadIdx.x] = sums[threadIdx.x];
    for (int index = threadIdx.x; index < 8 * 8; index += WARP) {
        int i = index / 8, j = index % 8;
        out.block[i][j] = sums[term_of(i / 2, j / 2, i % 2 + j % 2)];
    }
}

constexpr int SHAPE_THREADS = 128;

// Adds a cell's sums, whose first pixel has its centre at (x, y).
__device__ inline void add_cell(double (&sums)[SUMS], const float *cell, double x, double y) {
    double n = cell[N], sum_x = n * x + cell[X], sum_y = n * y + cell[Y];
    sums[N] += n, sums[X] += sum_x, sums[Y] += sum_y;
    sums[XX] += (sum_x + cell[X]) * x + cell[XX];
    sums[XY] += sum_x * y + cell[Y] * x + cell[XY];
    sums[YY] += (sum_y + cell[Y]) * y + cell[YY];
    for (int channel = 0; channel < 4; channel++) {
        double color = cell[C + channel];
        sums[C + channel] += color;
        sums[XC + channel] += color * x + cell[XC + channel];
        sums[YC + channel] += color * y + cell[YC + channel];
    }
    sums[GAIN] += cell[GAIN];
}

// One block for each shape: the moments of its paint, and its gain.
extern "C" __global__ void __launch_bounds__(SHAPE_THREADS) sum_shapes(Frame frame) {
    const Box box = frame.shapes[blockIdx.x].box;
    const u32 first = frame.shapes[blockIdx.x].first_cell;
    const u32 columns = box.x1 - box.x0, count = columns * (box.y1 - box.y0);
    double sums[SUMS] = {};
    for (u32 index = threadIdx.x; index < count; index += SHAPE_THREADS) {
        if (!frame.cells[first + index].is_shown) continue;
        add_cell(sums, frame.cell_sums[first + index],
                 frame.window.x0 + (box.x0 + index % columns) * TILE_WIDTH + 0.5,
                 frame.window.y0 + (box.y0 + index / columns) * TILE_HEIGHT + 0.5);
    }
    __shared__ double table[SHAPE_THREADS][SUMS];
    for (int index = 0; index < SUMS; index++) table[threadIdx.x][index] = sums[index];
    __syncthreads();
    if (threadIdx.x >= SUMS) return;
    double sum = 0;
    for (u32 thread = 0; thread < min(count, u32(SHAPE_THREADS)); thread++)
        sum += table[thread][threadIdx.x];
    frame.shape_sums[blockIdx.x][threadIdx.x] = sum;
}
