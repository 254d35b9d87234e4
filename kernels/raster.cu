// The differentiable rasterizer of src/raster/mod.rs on a GPU. `make ptx` builds raster.ptx.
//
// A pass runs cut_sides, link_cells and bin_pieces, and then either draw_tiles, or measure_tiles,
// sum_sides and sum_shapes.

#include "bin.cuh"
#include "cut.cuh"
#include "draw.cuh"
#include "measure.cuh"
#include "sum.cuh"

// The sizes that the host makes room for.
static_assert(sizeof(Shape) == 208 && sizeof(Side) == 80 && sizeof(Strip) == 16);
static_assert(sizeof(Cell) == 48 && sizeof(Piece) == 32 && sizeof(Entry) == 32);
static_assert(sizeof(Frame) == 176);
