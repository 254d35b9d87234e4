// Draws the picture.
#pragma once

#include "tile.cuh"

// What shows less than this changes no 8-bit level.
constexpr float UNSEEN = 1e-6f;

// One warp for each tile. Writes each pixel and its owner.
extern "C" __global__ void __launch_bounds__(WARP) draw_tiles(Frame frame) {
    __shared__ Outline outline;
    const Tile tile(frame);
    Color color[QUAD] = {};
    float through[QUAD];
    u32 topmost[QUAD], opaque[QUAD];
    for (int i = 0; i < QUAD; i++) through[i] = 1, topmost[i] = opaque[i] = NONE;

    tile.layers(tile.top(), tile.bottom(), -1, [&](Layer layer, int) {
        const Paint &fill = frame.shapes[layer.shape].paint;
        float winding[QUAD];
        tile.wind<false>(layer, outline, winding);
        bool is_open = false;
        for (int i = 0; i < QUAD; i++) {
            Color paint = fill.at(tile.x + i, tile.y);
            float shown = __saturatef(winding[i]) * through[i];
            color[i] = color[i].plus(shown, paint);
            through[i] -= shown * paint.a;
            if (winding[i] > 0.5f && topmost[i] == NONE) topmost[i] = layer.shape;
            if (winding[i] > 0.5f && opaque[i] == NONE && fill.is_opaque) opaque[i] = layer.shape;
            is_open |= tile.has(i) && (through[i] > UNSEEN || opaque[i] == NONE);
        }
        return any_lane(is_open);
    });
    for (int i = 0; i < QUAD; i++) {
        if (!tile.has(i)) continue;
        frame.image[tile.index(i)] = color[i].pixel();
        frame.owners[tile.index(i)] = opaque[i] == NONE ? topmost[i] : opaque[i];
    }
}
