/* Holds the library to what its header promises. The argument is a small PNG file. */
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "ivboc.h"

/* Receives the error of every call that should fail. */
static ivboc_error *error;

static void expect(ivboc_status status, ivboc_status wanted, const char *words) {
    if (status != wanted || !strstr(ivboc_error_message(error), words)) {
        fprintf(stderr, "got %d \"%s\", wanted %d \"%s\"\n", status, ivboc_error_message(error),
                wanted, words);
        assert(0);
    }
    ivboc_error_free(error);
}

static void ok(ivboc_status status) { assert(status == IVBOC_OK); }

/* A disc, then a square on top of it, in rows with padding. */
static ivboc_bitmap *draw_bitmap(void) {
    enum { WIDTH = 32, HEIGHT = 24, STRIDE = WIDTH * 4 + 5 };
    static uint8_t pixels[HEIGHT][STRIDE];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            if ((x - 12) * (x - 12) + (y - 12) * (y - 12) < 100)
                memcpy(&pixels[y][x * 4], "\xff\x00\x00\xff", 4);
            if (x >= 16 && x < 28 && y >= 6 && y < 18)
                memcpy(&pixels[y][x * 4], "\x00\x00\xff\xff", 4);
        }
    ivboc_bitmap *bitmap;
    ok(ivboc_bitmap_from_rgba(pixels[0], sizeof pixels, WIDTH, HEIGHT, STRIDE, &bitmap, NULL));
    return bitmap;
}

static void statuses_keep_their_numbers(void) {
    assert(IVBOC_OK == 0 && IVBOC_ERROR_ARGUMENT == 1 && IVBOC_ERROR_IO == 2);
    assert(IVBOC_ERROR_PICTURE == 3 && IVBOC_ERROR_OPTION == 4 && IVBOC_ERROR_CANCELLED == 5);
    assert(IVBOC_ERROR_SYSTEM == 6 && IVBOC_ERROR_INTERNAL == 7);
}

static void null_is_an_error_and_never_a_crash(void) {
    ivboc_bitmap *bitmap;
    ivboc_options *options;
    ivboc_scene *scene;
    const char *svg;
    const ivboc_scene_info *info;
    const ivboc_layer *layer;
    const ivboc_path *path;
    const ivboc_status null = IVBOC_ERROR_ARGUMENT;
    ok(ivboc_options_new(&options, NULL));

    expect(ivboc_bitmap_open(NULL, &bitmap, &error), null, "path is NULL");
    expect(ivboc_bitmap_open("a.png", NULL, &error), null, "out is NULL");
    expect(ivboc_bitmap_decode(NULL, 9, &bitmap, &error), null, "bytes is NULL");
    expect(ivboc_bitmap_from_rgba(NULL, 4, 1, 1, 4, &bitmap, &error), null, "pixels is NULL");
    expect(ivboc_options_new(NULL, &error), null, "out is NULL");
    expect(ivboc_options_set(NULL, "seed", "1", &error), null, "options is NULL");
    expect(ivboc_options_set(options, NULL, "1", &error), null, "name is NULL");
    expect(ivboc_options_set(options, "seed", NULL, &error), null, "value is NULL");
    expect(ivboc_options_add_mask(NULL, "A", NULL, &error), null, "options is NULL");
    expect(ivboc_options_add_mask(options, NULL, NULL, &error), null, "name is NULL");
    expect(ivboc_options_add_mask(options, "A", NULL, &error), null, "mask is NULL");
    expect(ivboc_cancel_new(NULL, &error), null, "out is NULL");
    expect(ivboc_cancel_trigger(NULL, &error), null, "cancel is NULL");
    expect(ivboc_vectorize(NULL, NULL, NULL, NULL, NULL, &scene, &error), null, "bitmap is NULL");
    expect(ivboc_scene_get_svg(NULL, &svg, &error), null, "scene is NULL");
    expect(ivboc_scene_get_info(NULL, &info, &error), null, "scene is NULL");
    expect(ivboc_scene_get_layer(NULL, 0, &layer, &error), null, "scene is NULL");
    expect(ivboc_scene_get_path(NULL, 0, 0, &path, &error), null, "scene is NULL");
    assert(!bitmap && !scene && !svg && !info && !layer && !path);
    assert(ivboc_bitmap_open(NULL, NULL, NULL) == null);

    assert(strcmp(ivboc_error_message(NULL), "") == 0);
    ivboc_error_free(NULL);
    ivboc_bitmap_free(NULL);
    ivboc_options_free(NULL);
    ivboc_cancel_free(NULL);
    ivboc_scene_free(NULL);
    ivboc_options_free(options);
}

static void each_fault_has_its_status_and_message(const char *png) {
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(png, "rb");
    size_t length = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    ivboc_bitmap *bitmap;
    expect(ivboc_bitmap_open("caf\xe9/gone.png", &bitmap, &error), IVBOC_ERROR_IO, "gone.png: ");
    expect(ivboc_bitmap_decode(bytes, 0, &bitmap, &error), IVBOC_ERROR_PICTURE, "empty");
    expect(ivboc_bitmap_decode(bytes, length / 2, &bitmap, &error), IVBOC_ERROR_PICTURE, "short");
    expect(ivboc_bitmap_decode(bytes, -1, &bitmap, &error), IVBOC_ERROR_ARGUMENT, "length");
    expect(ivboc_bitmap_from_rgba(bytes, 16, 2, 2, 7, &bitmap, &error), IVBOC_ERROR_PICTURE,
           "stride");
    ok(ivboc_bitmap_decode(bytes, length, &bitmap, &error));
    assert(bitmap && !error);
    ivboc_bitmap_free(bitmap);

    ivboc_options *options;
    ok(ivboc_options_new(&options, NULL));
    expect(ivboc_options_set(options, "detail", "11", &error), IVBOC_ERROR_OPTION, "from 0 to 10");
    expect(ivboc_options_set(options, "nothing", "1", &error), IVBOC_ERROR_OPTION, "unknown");
    expect(ivboc_options_set(options, "preset", "\xff", &error), IVBOC_ERROR_ARGUMENT, "UTF-8");
    ivboc_options_free(options);
}

static void check_path(const ivboc_path *path) {
    static const size_t points_of[] = {
        [IVBOC_VERB_MOVE] = 1, [IVBOC_VERB_LINE] = 1, [IVBOC_VERB_CUBIC] = 3, [IVBOC_VERB_CLOSE] = 0};
    size_t points = 0;
    for (size_t i = 0; i < path->verb_count; i++)
        points += points_of[path->verbs[i]];
    assert(points == path->point_count);
    assert(path->verbs[0] == IVBOC_VERB_MOVE);
    assert(path->fill || path->stroke);
    assert(!path->fill || path->verbs[path->verb_count - 1] == IVBOC_VERB_CLOSE);
    const ivboc_paint *paint = path->fill ? path->fill : path->stroke->paint;
    assert((paint->kind == IVBOC_PAINT_SOLID) == (paint->stop_count == 1));
}

static void a_scene_outlives_its_bitmap_and_can_be_walked(void) {
    ivboc_bitmap *bitmap = draw_bitmap();
    ivboc_scene *scene;
    ok(ivboc_vectorize(bitmap, NULL, NULL, NULL, NULL, &scene, NULL));
    ivboc_bitmap_free(bitmap);

    const char *svg;
    const ivboc_scene_info *info;
    const ivboc_layer *layer;
    const ivboc_path *path;
    ok(ivboc_scene_get_svg(scene, &svg, NULL));
    ok(ivboc_scene_get_info(scene, &info, NULL));
    assert(info->width == 32 && info->height == 24);
    int red = 0, blue = 0;
    for (size_t l = 0; l < info->layer_count; l++) {
        ok(ivboc_scene_get_layer(scene, l, &layer, NULL));
        assert(layer->name[0] && strstr(svg, layer->name));
        for (size_t p = 0; p < layer->path_count; p++) {
            ok(ivboc_scene_get_path(scene, l, p, &path, NULL));
            check_path(path);
            ivboc_stop color = (path->fill ? path->fill : path->stroke->paint)->stops[0];
            red |= color.red > 0.9 && color.green < 0.1 && color.blue < 0.1 && color.alpha > 0.9;
            blue |= color.red < 0.1 && color.green < 0.1 && color.blue > 0.9 && color.alpha > 0.9;
        }
        expect(ivboc_scene_get_path(scene, l, layer->path_count, &path, &error),
               IVBOC_ERROR_ARGUMENT, "there is no path");
    }
    assert(red && blue);
    expect(ivboc_scene_get_layer(scene, info->layer_count, &layer, &error), IVBOC_ERROR_ARGUMENT,
           "there is no layer");
    ivboc_scene_free(scene);
}

struct run {
    const ivboc_bitmap *bitmap;
    pthread_t thread;
    float fraction;
    ivboc_scene *scene;
};

static void note_progress(void *data, const char *stage, float fraction) {
    struct run *run = data;
    assert(pthread_equal(pthread_self(), run->thread));
    assert(stage[0] && fraction >= run->fraction && fraction <= 1);
    run->fraction = fraction;
}

static void *trace(void *data) {
    struct run *run = data;
    run->thread = pthread_self();
    ok(ivboc_vectorize(run->bitmap, NULL, NULL, note_progress, run, &run->scene, NULL));
    return NULL;
}

static void runs_share_a_bitmap_and_each_reports_on_its_own_thread(void) {
    ivboc_bitmap *bitmap = draw_bitmap();
    struct run runs[2] = {{.bitmap = bitmap}, {.bitmap = bitmap}};
    pthread_t other;
    assert(pthread_create(&other, NULL, trace, &runs[1]) == 0);
    trace(&runs[0]);
    pthread_join(other, NULL);

    const char *svg[2];
    for (int i = 0; i < 2; i++) {
        assert(runs[i].fraction == 1);
        ok(ivboc_scene_get_svg(runs[i].scene, &svg[i], NULL));
    }
    assert(strcmp(svg[0], svg[1]) == 0);
    ivboc_scene_free(runs[0].scene);
    ivboc_scene_free(runs[1].scene);
    ivboc_bitmap_free(bitmap);
}

static void a_mask_names_a_layer_and_is_not_needed_afterwards(const char *png) {
    static uint8_t square[24][32][4];
    for (int y = 6; y < 18; y++)
        memset(square[y][16], 255, 12 * 4);
    ivboc_bitmap *bitmap = draw_bitmap(), *mask, *larger;
    ivboc_options *options;
    ivboc_scene *scene;
    const ivboc_layer *layer;
    ok(ivboc_bitmap_from_rgba(square[0][0], sizeof square, 32, 24, 32 * 4, &mask, NULL));
    ok(ivboc_options_new(&options, NULL));
    expect(ivboc_options_add_mask(options, "", mask, &error), IVBOC_ERROR_OPTION, "name");
    ok(ivboc_options_add_mask(options, "Square", mask, NULL));
    ivboc_bitmap_free(mask);

    ok(ivboc_vectorize(bitmap, options, NULL, NULL, NULL, &scene, NULL));
    ok(ivboc_scene_get_layer(scene, 1, &layer, NULL));
    assert(strcmp(layer->name, "Square") == 0 && layer->path_count == 1);
    ivboc_scene_free(scene);
    ok(ivboc_bitmap_open(png, &larger, NULL));
    expect(ivboc_vectorize(larger, options, NULL, NULL, NULL, &scene, &error), IVBOC_ERROR_OPTION,
           "32 x 24");
    ivboc_bitmap_free(larger);
    ivboc_bitmap_free(bitmap);
    ivboc_options_free(options);
}

static void *trigger(void *cancel) {
    ok(ivboc_cancel_trigger(cancel, NULL));
    return NULL;
}

/* Waits for the other thread, so that the run is certain to be under way when it is cancelled. */
static void cancel_from_another_thread(void *cancel, const char *stage, float fraction) {
    (void)stage, (void)fraction;
    pthread_t other;
    assert(pthread_create(&other, NULL, trigger, cancel) == 0);
    pthread_join(other, NULL);
}

static void another_thread_cancels_a_run(void) {
    ivboc_bitmap *bitmap = draw_bitmap();
    ivboc_cancel *cancel;
    ivboc_scene *scene;
    ok(ivboc_cancel_new(&cancel, NULL));
    expect(ivboc_vectorize(bitmap, NULL, cancel, cancel_from_another_thread, cancel, &scene, &error),
           IVBOC_ERROR_CANCELLED, "cancelled");
    assert(!scene);
    ivboc_cancel_free(cancel);
    ivboc_bitmap_free(bitmap);
}

int main(int argc, char **argv) {
    assert(argc == 2);
    statuses_keep_their_numbers();
    null_is_an_error_and_never_a_crash();
    each_fault_has_its_status_and_message(argv[1]);
    a_scene_outlives_its_bitmap_and_can_be_walked();
    runs_share_a_bitmap_and_each_reports_on_its_own_thread();
    a_mask_names_a_layer_and_is_not_needed_afterwards(argv[1]);
    another_thread_cancels_a_run();
    puts(ivboc_version());
    return 0;
}
