// Colours and paints.
#pragma once

// Premultiplied, unless a comment says otherwise.
struct alignas(16) Color {
    float r, g, b, a;

    __device__ Color operator*(float factor) const {
        return {r * factor, g * factor, b * factor, a * factor};
    }

    // This plus `factor` times `other`.
    __device__ Color plus(float factor, Color other) const {
        return {fmaf(factor, other.r, r), fmaf(factor, other.g, g), fmaf(factor, other.b, b),
                fmaf(factor, other.a, a)};
    }

    __device__ float dot(Color other) const {
        return fmaf(r, other.r, fmaf(g, other.g, fmaf(b, other.b, a * other.a)));
    }

    __device__ static Color of(unsigned pixel) {
        auto level = [&](int channel) { return float(pixel >> 8 * channel & 0xff); };
        return Color{level(0), level(1), level(2), level(3)} * (1.0f / 255);
    }

    __device__ unsigned pixel() const {
        auto level = [](float value) { return unsigned(fmaf(__saturatef(value), 255, 0.5f)); };
        return level(r) | level(g) << 8 | level(b) << 16 | level(a) << 24;
    }
};

constexpr int MOST_LEGS = 5;

// As `Ramp` in src/scene/ramp.rs.
struct Paint {
    // The first stop: straight for a gradient, and premultiplied for a solid paint.
    Color first;
    unsigned legs, is_opaque, is_radial;
    float axes[2][3];
    float starts[MOST_LEGS], rates[MOST_LEGS];
    Color changes[MOST_LEGS];

    __device__ Color at(int x, int y) const {
        if (legs == 0) return first;
        auto along = [&](const float *axis) { return axis[0] * x + axis[1] * y + axis[2]; };
        float offset = along(axes[0]);
        if (is_radial) offset = sqrtf(offset * offset + along(axes[1]) * along(axes[1]));
        Color color = first;
        for (unsigned leg = 0; leg < legs; leg++)
            color = color.plus(__saturatef((offset - starts[leg]) * rates[leg]), changes[leg]);
        return {color.r * color.a, color.g * color.a, color.b * color.a, color.a};
    }
};
