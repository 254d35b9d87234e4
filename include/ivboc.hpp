// Owners and exceptions over ivboc.h, for C++11 and later.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// Each class can be moved but not copied. Several threads may share one that is const.

#ifndef IVBOC_HPP
#define IVBOC_HPP

#include <exception>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "ivboc.h"

namespace ivboc {

// A call failed. `what()` is UTF-8, and meant for the user.
class Error : public std::runtime_error {
  public:
    Error(ivboc_status code, const char *message) : std::runtime_error(message), status(code) {}
    ivboc_status status;
};

namespace detail {

template <typename T> using Owned = std::unique_ptr<T, void (*)(T *)>;

// Calls a function that ends in `error`, and throws that.
template <typename Function, typename... Arguments>
void call(Function function, Arguments... arguments) {
    ivboc_error *error = nullptr;
    ivboc_status status = function(arguments..., &error);
    Owned<ivboc_error> owned(error, ivboc_error_free);
    if (status != IVBOC_OK)
        throw Error(status, ivboc_error_message(error));
}

// Calls a function that ends in `out, error`, and returns what came through `out`.
template <typename T, typename Function, typename... Arguments>
T *produce(Function function, Arguments... arguments) {
    T *result = nullptr;
    call(function, arguments..., &result);
    return result;
}

inline const char *c_string(const std::string &text) {
    if (text.find('\0') != std::string::npos)
        throw Error(IVBOC_ERROR_ARGUMENT, "C would cut a text short at its NUL");
    return text.c_str();
}

template <typename T, void (*Free)(T *)> class Handle {
  public:
    // Takes over a handle of the C API.
    explicit Handle(T *handle) : owned(handle, Free) {}
    T *get() { return owned.get(); }
    const T *get() const { return owned.get(); }

  private:
    Owned<T> owned;
};

} // namespace detail

// A picture in memory.
struct Bitmap : detail::Handle<ivboc_bitmap, ivboc_bitmap_free> {
    using Handle::Handle;

    static Bitmap open(const std::string &path) {
        return Bitmap(detail::produce<ivboc_bitmap>(ivboc_bitmap_open, detail::c_string(path)));
    }
    static Bitmap decode(const uint8_t *bytes, size_t length) {
        return Bitmap(detail::produce<ivboc_bitmap>(ivboc_bitmap_decode, bytes, length));
    }
    static Bitmap from_rgba(const uint8_t *pixels, size_t length, size_t width, size_t height,
                            size_t stride) {
        return Bitmap(detail::produce<ivboc_bitmap>(ivboc_bitmap_from_rgba, pixels, length, width,
                                                    height, stride));
    }
};

// The settings of a run.
struct Options : detail::Handle<ivboc_options, ivboc_options_free> {
    Options() : Handle(detail::produce<ivboc_options>(ivboc_options_new)) {}

    // As the command's `--name value`.
    Options &set(const std::string &name, const std::string &value) {
        detail::call(ivboc_options_set, get(), detail::c_string(name), detail::c_string(value));
        return *this;
    }

    // Marks an object, as the command's `--masks` does.
    Options &add_mask(const std::string &name, const Bitmap &mask) {
        detail::call(ivboc_options_add_mask, get(), detail::c_string(name), mask.get());
        return *this;
    }
};

// A token that stops the runs that it was given to. Any thread may trigger it.
struct Cancel : detail::Handle<ivboc_cancel, ivboc_cancel_free> {
    Cancel() : Handle(detail::produce<ivboc_cancel>(ivboc_cancel_new)) {}

    void trigger() const { detail::call(ivboc_cancel_trigger, get()); }
};

// A vector drawing. The references that it gives live as long as it does.
struct Scene : detail::Handle<ivboc_scene, ivboc_scene_free> {
    using Handle::Handle;

    std::string svg() const { return detail::produce<const char>(ivboc_scene_get_svg, get()); }
    // The bytes of a file in the format that the option "format" named.
    std::string file() const {
        const ivboc_file *contents = detail::produce<const ivboc_file>(ivboc_scene_get_file, get());
        return std::string(contents->bytes, contents->bytes + contents->size);
    }
    const ivboc_scene_info &info() const {
        return *detail::produce<const ivboc_scene_info>(ivboc_scene_get_info, get());
    }
    const ivboc_layer &layer(size_t index) const {
        return *detail::produce<const ivboc_layer>(ivboc_scene_get_layer, get(), index);
    }
    const ivboc_path &path(size_t layer_index, size_t index) const {
        return *detail::produce<const ivboc_path>(ivboc_scene_get_path, get(), layer_index, index);
    }
};

using Progress = std::function<void(const char *stage, float fraction)>;

// Traces a bitmap. `progress` is called on this thread. If it throws, `cancel` is triggered and the
// exception is thrown from here.
inline Scene vectorize(const Bitmap &bitmap, const Options &options = Options(),
                       const Progress &progress = nullptr, const Cancel &cancel = Cancel()) {
    struct Run {
        const Progress &progress;
        const Cancel &cancel;
        std::exception_ptr thrown;
    } run{progress, cancel, nullptr};
    // An exception must not pass through the library.
    ivboc_progress_fn report = [](void *data, const char *stage, float fraction) {
        Run &own = *static_cast<Run *>(data);
        try {
            if (own.progress && !own.thrown)
                own.progress(stage, fraction);
        } catch (...) {
            own.thrown = std::current_exception();
            own.cancel.trigger();
        }
    };
    try {
        return Scene(detail::produce<ivboc_scene>(ivboc_vectorize, bitmap.get(), options.get(),
                                                  cancel.get(), report, &run));
    } catch (const Error &) {
        if (run.thrown)
            std::rethrow_exception(run.thrown);
        throw;
    }
}

} // namespace ivboc

#endif // IVBOC_HPP
