// Traces a picture file and walks the result's layers, paths and paints, as a host with its own
// drawing model would. The model here is SVG text, so that the outcome can be looked at.
//
//     walk_scene IN > OUT.svg
#include <iostream>
#include <sstream>
#include <stdexcept>

#include "ivboc.hpp"

std::ostream &operator<<(std::ostream &out, const ivboc_point &point) {
    return out << point.x << ',' << point.y << ' ';
}

std::ostream &operator<<(std::ostream &out, const ivboc_stop &stop) {
    return out << "rgba(" << 100 * stop.red << "%," << 100 * stop.green << "%," << 100 * stop.blue
               << "%," << stop.alpha << ')';
}

// Defines a gradient if the paint is one, and returns what refers to the paint.
std::string define(const ivboc_paint *paint) {
    static size_t count = 0;
    if (!paint)
        return "none";
    if (paint->kind == IVBOC_PAINT_SOLID) {
        std::ostringstream color;
        color << paint->stops[0];
        return color.str();
    }
    // From the gradient's own frame, in which it runs from (0, 0) to (1, 0), to the picture.
    ivboc_point axis{paint->end.x - paint->start.x, paint->end.y - paint->start.y};
    ivboc_point across{-axis.y * paint->aspect, axis.x * paint->aspect};
    const char *kind = paint->kind == IVBOC_PAINT_RADIAL ? "radialGradient" : "linearGradient";
    std::cout << '<' << kind << " id='paint" << ++count << "' gradientUnits='userSpaceOnUse' "
              << (paint->kind == IVBOC_PAINT_RADIAL ? "cx='0' cy='0' r='1'" : "x2='1'")
              << " gradientTransform='matrix(" << axis << across << paint->start << ")'>";
    for (const ivboc_stop *stop = paint->stops; stop != paint->stops + paint->stop_count; ++stop)
        std::cout << "<stop offset='" << stop->offset << "' stop-color='" << *stop << "'/>";
    std::cout << "</" << kind << ">\n";
    return "url(#paint" + std::to_string(count) + ")";
}

void draw_path(const ivboc_path &path) {
    std::string fill = define(path.fill), line = define(path.stroke ? path.stroke->paint : nullptr);
    std::cout << "<path fill='" << fill << "' stroke='" << line;
    if (path.stroke)
        std::cout << "' stroke-width='" << path.stroke->width << "' stroke-linecap='"
                  << (path.stroke->cap == IVBOC_CAP_ROUND ? "round" : "butt")
                  << "' stroke-linejoin='"
                  << (path.stroke->join == IVBOC_JOIN_ROUND ? "round" : "miter");
    std::cout << "' d='";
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

void draw_scene(const ivboc::Scene &scene) {
    const ivboc_scene_info &info = scene.info();
    std::cout << "<svg xmlns='http://www.w3.org/2000/svg' width='" << info.width << "' height='"
              << info.height << "'>\n";
    for (size_t l = 0; l < info.layer_count; ++l) {
        const ivboc_layer &layer = scene.layer(l);
        std::clog << layer.name << ": " << layer.path_count << " paths\n";
        std::cout << "<g>\n";
        for (size_t p = 0; p < layer.path_count; ++p)
            draw_path(scene.path(l, p));
        std::cout << "</g>\n";
    }
    std::cout << "</svg>\n";
}

int main(int argc, char **argv) try {
    if (argc != 2)
        throw std::runtime_error("usage: walk_scene IN > OUT.svg");
    std::cout << std::fixed;
    draw_scene(ivboc::vectorize(ivboc::Bitmap::open(argv[1])));
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
