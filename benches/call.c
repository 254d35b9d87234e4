/* Prints the least milliseconds of RUNS calls, from a picture's file to SVG text: call FILE RUNS */
#include <ivboc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

int main(int count, char **words) {
    double least = 1e300;
    if (count != 3) return 2;
    for (int run = atoi(words[2]); run > 0; run--) {
        ivboc_bitmap *bitmap = NULL;
        ivboc_scene *scene = NULL;
        const char *svg = NULL;
        double start = now();
        if (ivboc_bitmap_open(words[1], &bitmap, NULL) != IVBOC_OK ||
            ivboc_vectorize(bitmap, NULL, NULL, NULL, NULL, &scene, NULL) != IVBOC_OK ||
            ivboc_scene_get_svg(scene, &svg, NULL) != IVBOC_OK)
            return 1;
        ivboc_scene_free(scene);
        ivboc_bitmap_free(bitmap);
        double taken = now() - start;
        if (taken < least) least = taken;
    }
    printf("%f\n", least);
    return 0;
}
