/* Calls the library with seeded random arguments. Takes a small PNG file and a number of rounds. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ivboc.h"

#define PICK(list) list[rand() % (sizeof list / sizeof *list)]

static const size_t SIZES[] = {0, 1, 2, 3, 5, 8, 12, 20, 32, 48, 32769, (size_t)-1 / 4 + 2, (size_t)-1};
static const char *NAMES[] = {"colors", "palette", "background", "layout", "trap",  "min-size",
                              "mode",   "format",  "width",      "group",  "detail", ""};
static const char *VALUES[] = {"1",   "2",  "1e-3", "9mm",   "#0f0", "remove", "cutout", "bw",
                               "pdf", "dxf", "eps",  "pixel", "none", "-0",     "\xff",   ""};

static ivboc_error *error;

/* A failure has a message, and is never the library's own. */
static int succeeds(ivboc_status status) {
    assert(status != IVBOC_ERROR_INTERNAL);
    assert((status == IVBOC_OK) == !*ivboc_error_message(error));
    ivboc_error_free(error);
    return status == IVBOC_OK;
}

static void trace(const ivboc_bitmap *bitmap) {
    ivboc_options *options;
    ivboc_scene *scene;
    const ivboc_file *file;
    const ivboc_path *path;
    assert(succeeds(ivboc_options_new(&options, &error)));
    for (int tries = 0; tries < 12; tries++)
        succeeds(ivboc_options_set(options, PICK(NAMES), PICK(VALUES), &error));
    if (succeeds(ivboc_vectorize(bitmap, options, NULL, NULL, NULL, &scene, &error))) {
        assert(succeeds(ivboc_scene_get_file(scene, &file, &error)));
        assert(file->size > 0 && strchr("<% ", file->bytes[0]));
        int is_there = succeeds(ivboc_scene_get_path(scene, PICK(SIZES), PICK(SIZES), &path, &error));
        assert(is_there == (path != NULL));
    }
    ivboc_scene_free(scene);
    ivboc_options_free(options);
}

int main(int count, char **words) {
    static uint8_t png[1 << 16], bytes[sizeof png];
    assert(count == 3);
    FILE *file = fopen(words[1], "rb");
    size_t length = fread(png, 1, sizeof png, file);
    fclose(file);
    int traced = 0;
    for (int round = 0; round < atoi(words[2]); round++) {
        ivboc_bitmap *bitmap;
        memcpy(bytes, png, length);
        bytes[rand() % length] = rand();
        if (succeeds(round % 4 == 0 ? ivboc_bitmap_decode(bytes, length - rand() % 2, &bitmap, &error)
                                    : ivboc_bitmap_from_rgba(bytes, length, PICK(SIZES), PICK(SIZES),
                                                             PICK(SIZES), &bitmap, &error)))
            trace(bitmap), traced++;
        ivboc_bitmap_free(bitmap);
    }
    assert(traced > 0);
}
