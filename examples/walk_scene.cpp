// Traces a picture file and walks the result's layers, paths and paints, as a host with its own
// drawing model would. The model here is SVG text, so that the outcome can be looked at.
//
//     walk_scene IN > OUT.svg
#include <iostream>
#include <memory>
#include <stdexcept>

#include "ivboc.h"

template <typename T> using Owned = std::unique_ptr<T, void (*)(T *)>;

// Calls a function that ends in `out, error`, and returns its result or throws its error.
template <typename Result, typename Function, typename... Arguments>
Result *call(Function function, Arguments... arguments) {
    Result *result = nullptr;
    ivboc_error *error = nullptr;
    if (function(arguments..., &result, &error) != IVBOC_OK) {
        Owned<ivboc_error> owned(error, ivboc_error_free);
        throw std::runtime_error(ivboc_error_message(error));
    }
    return result;
}

std::ostream &operator<<(std::ostream &out, const ivboc_point &point) {
    return out << point.x << ',' << point.y << ' ';
}

std::ostream &operator<<(std::ostream &out, const ivboc_stop &stop) {
    return out << "rgba(" << 100 * stop.red << "%," << 100 * stop.green << "%," << 100 * stop.blue
               << "%," << stop.alpha << ')';
}

void draw_gradient(const ivboc_paint &paint, size_t id) {
    std::cout << "<linearGradient id='paint" << id << "' gradientUnits='userSpaceOnUse' x1='"
              << paint.start.x << "' y1='" << paint.start.y << "' x2='" << paint.end.x << "' y2='"
              << paint.end.y << "'>";
    for (const ivboc_stop *stop = paint.stops; stop != paint.stops + paint.stop_count; ++stop)
        std::cout << "<stop offset='" << stop->offset << "' stop-color='" << *stop << "'/>";
    std::cout << "</linearGradient>\n";
}

void draw_path(const ivboc_path &path, size_t id) {
    if (path.paint->kind == IVBOC_PAINT_LINEAR) {
        draw_gradient(*path.paint, id);
        std::cout << "<path fill='url(#paint" << id << ")' d='";
    } else {
        std::cout << "<path fill='" << path.paint->stops[0] << "' d='";
    }
    const ivboc_point *point = path.points;
    for (size_t i = 0; i < path.verb_count; ++i) {
        switch (path.verbs[i]) {
        case IVBOC_VERB_MOVE: std::cout << 'M' << *point++; break;
        case IVBOC_VERB_LINE: std::cout << 'L' << *point++; break;
        case IVBOC_VERB_CUBIC:
            std::cout << 'C' << point[0] << point[1] << point[2];
            point += 3;
            break;
        case IVBOC_VERB_CLOSE: std::cout << 'Z'; break;
        }
    }
    std::cout << "'/>\n";
}

void draw_scene(const ivboc_scene *scene) {
    const auto *info = call<const ivboc_scene_info>(ivboc_scene_get_info, scene);
    std::cout << "<svg xmlns='http://www.w3.org/2000/svg' width='" << info->width << "' height='"
              << info->height << "'>\n";
    size_t drawn = 0;
    for (size_t l = 0; l < info->layer_count; ++l) {
        const auto *layer = call<const ivboc_layer>(ivboc_scene_get_layer, scene, l);
        std::clog << layer->name << ": " << layer->path_count << " paths\n";
        std::cout << "<g>\n";
        for (size_t p = 0; p < layer->path_count; ++p)
            draw_path(*call<const ivboc_path>(ivboc_scene_get_path, scene, l, p), drawn++);
        std::cout << "</g>\n";
    }
    std::cout << "</svg>\n";
}

int main(int argc, char **argv) try {
    if (argc != 2)
        throw std::runtime_error("usage: walk_scene IN > OUT.svg");
    Owned<ivboc_bitmap> bitmap(call<ivboc_bitmap>(ivboc_bitmap_open, argv[1]), ivboc_bitmap_free);
    // Default options, no cancel token, and no progress function or data for it.
    Owned<ivboc_scene> scene(
        call<ivboc_scene>(ivboc_vectorize, bitmap.get(), nullptr, nullptr, nullptr, nullptr),
        ivboc_scene_free);
    std::cout << std::fixed;
    draw_scene(scene.get());
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
