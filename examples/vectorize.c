/* Traces a picture file and prints the SVG.
 *
 *     vectorize IN [NAME VALUE]... > OUT.svg
 */
#include <stdio.h>

#include "ivboc.h"

static void show_progress(void *stream, const char *stage, float fraction) {
    fprintf(stream, "%3.0f%% %s\n", 100 * fraction, stage);
}

int main(int argc, char **argv) {
    if (argc % 2 != 0) {
        fputs("usage: vectorize IN [NAME VALUE]... > OUT.svg\n", stderr);
        return 2;
    }
    ivboc_options *options = NULL;
    ivboc_bitmap *bitmap = NULL;
    ivboc_scene *scene = NULL;
    ivboc_error *error = NULL;
    const char *svg = NULL;

    ivboc_status status = ivboc_options_new(&options, &error);
    for (int i = 2; status == IVBOC_OK && i < argc; i += 2)
        status = ivboc_options_set(options, argv[i], argv[i + 1], &error);
    if (status == IVBOC_OK)
        status = ivboc_bitmap_open(argv[1], &bitmap, &error);
    if (status == IVBOC_OK)
        status = ivboc_vectorize(bitmap, options, NULL, show_progress, stderr, &scene, &error);
    if (status == IVBOC_OK)
        status = ivboc_scene_get_svg(scene, &svg, &error);

    if (status == IVBOC_OK)
        fputs(svg, stdout);
    else
        fprintf(stderr, "%s\n", ivboc_error_message(error));

    ivboc_error_free(error);
    ivboc_scene_free(scene);
    ivboc_bitmap_free(bitmap);
    ivboc_options_free(options);
    return status == IVBOC_OK ? 0 : 1;
}
