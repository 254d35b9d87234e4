// Sorts the pieces into the lists of their cells. The order within a list varies from run to run,
// and nothing depends on it.
#pragma once

#include "frame.cuh"

// One thread for each pixel row of a strip. Carries the winding number along the row, and shares
// in finding room for the cells' lists.
extern "C" __global__ void link_cells(Frame frame) {
    u32 index = thread_number() / TILE_HEIGHT, row = thread_number() % TILE_HEIGHT;
    if (index >= frame.strip_count) return;
    const Strip strip = frame.strips[index];
    Cell *cells = frame.cells + strip.first_cell;
    int columns = strip.x1 - strip.x0, winding = 0;
    for (int column = 0; column < columns; column++)
        cells[column].winding[row] = winding += cells[column].winding[row];

    u32 count = 0;
    for (int column = row; column < columns; column += TILE_HEIGHT) count += cells[column].pieces;
    if (count == 0) return;
    u32 next = frame.shapes[strip.shape].first_piece + atomicAdd(&frame.taken[strip.shape], count);
    for (int column = row; column < columns; column += TILE_HEIGHT) {
        cells[column].end = next;
        next += cells[column].pieces;
    }
}

// One thread for each piece.
extern "C" __global__ void bin_pieces(Frame frame) {
    if (thread_number() >= frame.piece_count) return;
    Piece &piece = frame.pieces[thread_number()];
    if (piece.place == NONE) return;
    u32 width = frame.window.x1 - frame.window.x0;
    u32 pixel = piece.pixel / width % TILE_HEIGHT * TILE_WIDTH + piece.pixel % width % TILE_WIDTH;
    piece.place = atomicAdd(&frame.cells[piece.place].end, 1u);
    frame.entries[piece.place] = {pixel, piece.area, piece.cover, to_units(piece.dx), 0, 0, 0};
}
