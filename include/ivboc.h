/* LIVBOC turns a bitmap into a few whole, layered, editable vector shapes.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * A call that can fail returns an ivboc_status. Its last argument, `error`, may be NULL. Otherwise
 * it receives NULL on success, and on failure an ivboc_error that the caller frees.
 * A result comes through `out`, which receives NULL on failure.
 * Any other pointer must be valid, and may be NULL only where its description says so.
 * A handle that is passed as const may be used by several threads at once.
 * The library keeps no state of its own. */

#ifndef IVBOC_H
#define IVBOC_H

/* Generated from src/ffi by `make header`. Do not edit. */

#include <stddef.h>
#include <stdint.h>

/**
 * How a call ended. The numbers never change.
 */
typedef enum ivboc_status {
  /**
   * Success.
   */
  IVBOC_OK = 0,
  /**
   * A required pointer is NULL, an index is out of range, or text is not UTF-8.
   */
  IVBOC_ERROR_ARGUMENT = 1,
  /**
   * A file could not be read.
   */
  IVBOC_ERROR_IO = 2,
  /**
   * The bytes or pixels are not a picture that can be read.
   */
  IVBOC_ERROR_PICTURE = 3,
  /**
   * An option's name or value is wrong.
   */
  IVBOC_ERROR_OPTION = 4,
  /**
   * The run was cancelled through its token.
   */
  IVBOC_ERROR_CANCELLED = 5,
  /**
   * The system refused a resource, such as threads or the GPU.
   */
  IVBOC_ERROR_SYSTEM = 6,
  /**
   * A bug in the library. Handles stay valid.
   */
  IVBOC_ERROR_INTERNAL = 7,
} ivboc_status;

/**
 * A step along an outline. It takes its points from the path's array, in order.
 */
typedef enum ivboc_verb {
  /**
   * Starts a contour at one point.
   */
  IVBOC_VERB_MOVE = 0,
  /**
   * A straight line to one point.
   */
  IVBOC_VERB_LINE = 1,
  /**
   * A cubic Bezier curve: two control points, then the end.
   */
  IVBOC_VERB_CUBIC = 2,
  /**
   * Ends the contour with a straight line to its start, if it is not there yet. No points.
   */
  IVBOC_VERB_CLOSE = 3,
} ivboc_verb;

/**
 * The kinds of paint. Later versions may add more; the first stop can stand in for any.
 */
typedef enum ivboc_paint_kind {
  /**
   * One colour: the only stop.
   */
  IVBOC_PAINT_SOLID = 0,
  /**
   * A linear gradient.
   */
  IVBOC_PAINT_LINEAR = 1,
  /**
   * A circular or elliptical gradient around `start`.
   */
  IVBOC_PAINT_RADIAL = 2,
} ivboc_paint_kind;

/**
 * How the open ends of a stroke look. Later versions may add more.
 */
typedef enum ivboc_cap {
  /**
   * Cut off square at the end.
   */
  IVBOC_CAP_BUTT = 0,
  /**
   * A half circle around the end.
   */
  IVBOC_CAP_ROUND = 1,
} ivboc_cap;

/**
 * How the corners of a stroke look. Later versions may add more.
 */
typedef enum ivboc_join {
  /**
   * Pointed, unless the point would be more than four widths long.
   */
  IVBOC_JOIN_MITER = 0,
  /**
   * An arc around the corner.
   */
  IVBOC_JOIN_ROUND = 1,
} ivboc_join;

/**
 * A picture in memory.
 */
typedef struct ivboc_bitmap ivboc_bitmap;

/**
 * A token that stops the runs that it was given to.
 */
typedef struct ivboc_cancel ivboc_cancel;

/**
 * Why a call failed.
 */
typedef struct ivboc_error ivboc_error;

/**
 * The settings of a run.
 */
typedef struct ivboc_options ivboc_options;

/**
 * A vector drawing. Whatever is read from it belongs to it, and lives as long as it does.
 */
typedef struct ivboc_scene ivboc_scene;

/**
 * Is told how far a run has come, on the thread that called ivboc_vectorize.
 * `stage` is a few words, valid during the call. `fraction` runs from 0 to 1 and never falls.
 * The function must return: it may neither throw nor longjmp.
 */
typedef void (*ivboc_progress_fn)(void *user_data, const char *stage, float fraction);

/**
 * The contents of a file.
 */
typedef struct ivboc_file {
  /**
   * Not ended by a NUL.
   */
  const uint8_t *bytes;
  /**
   * How many there are.
   */
  size_t size;
} ivboc_file;

/**
 * The size of a scene. Later versions may add fields at the end.
 */
typedef struct ivboc_scene_info {
  /**
   * The bitmap's width in pixels.
   */
  size_t width;
  /**
   * The bitmap's height in pixels.
   */
  size_t height;
  /**
   * Zero if nothing in the bitmap is visible.
   */
  size_t layer_count;
  /**
   * The width of the page in mm, as the options "width" and "scale" set it.
   */
  double width_mm;
  /**
   * Its height.
   */
  double height_mm;
} ivboc_scene_info;

/**
 * A named group of paths. Later versions may add fields at the end.
 */
typedef struct ivboc_layer {
  /**
   * A name for people, as UTF-8.
   */
  const char *name;
  /**
   * At least one.
   */
  size_t path_count;
} ivboc_layer;

/**
 * A position in the bitmap's pixels. Pixel (x, y) covers [x, x+1] by [y, y+1], with y downwards.
 */
typedef struct ivboc_point {
  double x;
  double y;
} ivboc_point;

/**
 * An sRGB colour with straight alpha, at a place along a gradient. Each value is from 0 to 1.
 */
typedef struct ivboc_stop {
  float offset;
  float red;
  float green;
  float blue;
  float alpha;
} ivboc_stop;

/**
 * A colour or a gradient. Beyond its first and last stop, a gradient keeps their colours. Later
 * versions may add fields at the end.
 */
typedef struct ivboc_paint {
  enum ivboc_paint_kind kind;
  /**
   * At least one, by rising offset.
   */
  const struct ivboc_stop *stops;
  size_t stop_count;
  /**
   * Where a gradient's offset is 0.
   */
  struct ivboc_point start;
  /**
   * Where a gradient's offset is 1; for a radial one, the end of its first axis.
   */
  struct ivboc_point end;
  /**
   * A radial gradient's second axis over its first: 1 for a circle.
   */
  double aspect;
} ivboc_paint;

/**
 * The pen that draws a path's lines. Later versions may add fields at the end.
 */
typedef struct ivboc_stroke {
  const struct ivboc_paint *paint;
  /**
   * In pixels.
   */
  double width;
  enum ivboc_cap cap;
  enum ivboc_join join;
} ivboc_stroke;

/**
 * Contours that are filled, stroked or both. Later versions may add fields at the end.
 */
typedef struct ivboc_path {
  const enum ivboc_verb *verbs;
  size_t verb_count;
  const struct ivboc_point *points;
  size_t point_count;
  /**
   * Fills by the non-zero rule. If it is NULL, contours may be open.
   */
  const struct ivboc_paint *fill;
  /**
   * Drawn over the fill, or NULL.
   */
  const struct ivboc_stroke *stroke;
} ivboc_path;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The library's version, such as "1.2.3". The text is static.
 */
const char *ivboc_version(void);

/**
 * Reads a PNG, JPEG, GIF, WebP, BMP or TIFF file. On Windows, `path` is UTF-8.
 */
enum ivboc_status ivboc_bitmap_open(const char *path,
                                    struct ivboc_bitmap **out,
                                    struct ivboc_error **error);

/**
 * Decodes the `length` bytes of a picture file. They are not needed afterwards.
 */
enum ivboc_status ivboc_bitmap_decode(const uint8_t *bytes,
                                      size_t length,
                                      struct ivboc_bitmap **out,
                                      struct ivboc_error **error);

/**
 * Copies 8-bit RGBA pixels with straight alpha out of a buffer of `length` bytes.
 * Rows run from the top down and start `stride` bytes apart.
 */
enum ivboc_status ivboc_bitmap_from_rgba(const uint8_t *pixels,
                                         size_t length,
                                         size_t width,
                                         size_t height,
                                         size_t stride,
                                         struct ivboc_bitmap **out,
                                         struct ivboc_error **error);

/**
 * Frees a bitmap. NULL is allowed.
 */
void ivboc_bitmap_free(struct ivboc_bitmap *bitmap);

/**
 * The cause in words for the user, as UTF-8. It lives as long as the error. NULL gives "".
 */
const char *ivboc_error_message(const struct ivboc_error *error);

/**
 * Frees an error. NULL is allowed.
 */
void ivboc_error_free(struct ivboc_error *error);

/**
 * Makes options that have their default values.
 */
enum ivboc_status ivboc_options_new(struct ivboc_options **out, struct ivboc_error **error);

/**
 * Sets an option as the command's `--name value` does, for example "max-paths" to "46".
 * A failure leaves the options unchanged.
 */
enum ivboc_status ivboc_options_set(struct ivboc_options *options,
                                    const char *name,
                                    const char *value,
                                    struct ivboc_error **error);

/**
 * Marks an object, which becomes a layer with this name unless it does not lower the error.
 * The object is what is opaque in `mask`, or if all of it is, what is light. The mask must have
 * the size of the picture, and is not needed afterwards. `name` is one line of UTF-8.
 */
enum ivboc_status ivboc_options_add_mask(struct ivboc_options *options,
                                         const char *name,
                                         const struct ivboc_bitmap *mask,
                                         struct ivboc_error **error);

/**
 * Frees options. NULL is allowed.
 */
void ivboc_options_free(struct ivboc_options *options);

/**
 * The table of options as static JSON text, from which a host can build its dialog.
 * It is an array of objects with "name", "help", "accepted" (the values, in words), "default",
 * "unset" (the word that unsets the option, or null) and "kind". The kind "choice" comes with
 * "choices", "integer" and "number" with "min" and "max", and "text" with nothing more.
 */
const char *ivboc_options_table(void);

/**
 * Traces a bitmap, and returns when it is done. `options`, `cancel` and `progress` may be NULL.
 * `user_data` is only passed on to `progress`. The scene does not depend on the other handles.
 */
enum ivboc_status ivboc_vectorize(const struct ivboc_bitmap *bitmap,
                                  const struct ivboc_options *options,
                                  const struct ivboc_cancel *cancel,
                                  ivboc_progress_fn progress,
                                  void *user_data,
                                  struct ivboc_scene **out,
                                  struct ivboc_error **error);

/**
 * Makes a token that is not yet triggered.
 */
enum ivboc_status ivboc_cancel_new(struct ivboc_cancel **out, struct ivboc_error **error);

/**
 * Makes every run with this token, now or later, end with IVBOC_ERROR_CANCELLED.
 * Any thread may call it, and so may a progress function.
 */
enum ivboc_status ivboc_cancel_trigger(const struct ivboc_cancel *cancel,
                                       struct ivboc_error **error);

/**
 * Frees a token that no call is using. NULL is allowed.
 */
void ivboc_cancel_free(struct ivboc_cancel *cancel);

/**
 * Gives the scene as an SVG document: UTF-8 text that ends with a NUL.
 */
enum ivboc_status ivboc_scene_get_svg(const struct ivboc_scene *scene,
                                      const char **out,
                                      struct ivboc_error **error);

/**
 * Gives the scene as a file in the format that the option "format" named.
 */
enum ivboc_status ivboc_scene_get_file(const struct ivboc_scene *scene,
                                       const struct ivboc_file **out,
                                       struct ivboc_error **error);

/**
 * Gives the scene's size and its number of layers.
 */
enum ivboc_status ivboc_scene_get_info(const struct ivboc_scene *scene,
                                       const struct ivboc_scene_info **out,
                                       struct ivboc_error **error);

/**
 * Gives a layer. Layer 0 is at the bottom.
 */
enum ivboc_status ivboc_scene_get_layer(const struct ivboc_scene *scene,
                                        size_t layer,
                                        const struct ivboc_layer **out,
                                        struct ivboc_error **error);

/**
 * Gives a path of a layer, with its paint. Path 0 is at the bottom of its layer.
 */
enum ivboc_status ivboc_scene_get_path(const struct ivboc_scene *scene,
                                       size_t layer,
                                       size_t path,
                                       const struct ivboc_path **out,
                                       struct ivboc_error **error);

/**
 * Frees a scene and everything that was read from it. NULL is allowed.
 */
void ivboc_scene_free(struct ivboc_scene *scene);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* IVBOC_H */
