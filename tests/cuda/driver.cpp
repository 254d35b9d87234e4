// A stand-in for NVIDIA's libcuda.so that runs the kernels' source on the CPU. It tests their logic
// and the host code. It does not test the PTX, races within a barrier's span, or speed.
//
// STAND_IN_LOG names a file that gets the name of every call.
// STAND_IN_FAULT is "NAME N": that function fails after N calls. The name `results` makes every
// copy to the host wrong instead.

#include <sanitizer/asan_interface.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>
#include <string>

#include "threads.hpp"

// The sanitizer guards only those static arrays that no other file can see.
namespace {
#include "../../kernels/raster.cu"

enum Status { SUCCESS, INVALID_VALUE, OUT_OF_MEMORY, NO_DEVICE = 100, NOT_FOUND = 500, FAILED = 719 };
enum Attribute { CAPABILITY_MAJOR = 75 };

using Kernel = void (*)(Frame);
const std::map<std::string, Kernel> KERNELS = {
    {"cut_sides", cut_sides},   {"link_cells", link_cells},       {"bin_pieces", bin_pieces},
    {"draw_tiles", draw_tiles}, {"measure_tiles", measure_tiles}, {"sum_sides", sum_sides},
    {"sum_shapes", sum_shapes}};

std::mutex device;
// What every opaque handle points to.
char handle;
thread_local void *current_context;

bool fails(const char *name) {
    static std::mutex lock;
    static unsigned long calls;
    std::lock_guard guard(lock);
    static FILE *log = getenv("STAND_IN_LOG") ? fopen(getenv("STAND_IN_LOG"), "a") : nullptr;
    if (log) fprintf(log, "%s\n", name), fflush(log);
    const char *fault = getenv("STAND_IN_FAULT");
    size_t length = strlen(name);
    return fault && strncmp(fault, name, length) == 0 && calls++ >= strtoul(fault + length, 0, 10);
}

// Fresh memory holds rubbish, as it may on a device.
Status allocate(void **memory, size_t bytes) {
    if (posix_memalign(memory, 256, bytes) != 0) return OUT_OF_MEMORY;
    memset(*memory, 0xcd, bytes);
    return SUCCESS;
}

// A frame's arrays share one allocation. This hands `mark` the padding after each.
void mark_padding(const Frame &frame, void (*mark)(const volatile void *, size_t)) {
    auto after = [&](const auto *array, size_t count) {
        if (array) mark(array + count, -uintptr_t(array + count) % 256);
    };
    size_t cells = 0, rows = frame.window.y1 - frame.window.y0;
    size_t pixels = rows * (frame.window.x1 - frame.window.x0);
    for (u32 index = 0; index < frame.strip_count; index++)
        cells += frame.strips[index].x1 - frame.strips[index].x0;
    after(frame.strips, frame.strip_count);
    after(frame.rows, (rows + TILE_HEIGHT - 1) / TILE_HEIGHT + 1);
    after(frame.cells, cells), after(frame.cell_sums, cells);
    after(frame.pieces, frame.piece_count), after(frame.entries, frame.piece_count);
    after(frame.edges, frame.piece_count);
    after(frame.lowest_errors, pixels), after(frame.leverage, pixels);
    after(frame.image, pixels), after(frame.owners, pixels);
}

} // namespace

// Defines a function of the driver that runs the statements given last, or fails with `fault`.
#define DRIVER(name, parameters, fault, ...)                                                       \
    extern "C" int name parameters {                                                               \
        if (fails(#name)) return fault;                                                            \
        __VA_ARGS__;                                                                               \
        return SUCCESS;                                                                            \
    }

DRIVER(cuInit, (unsigned), NO_DEVICE)
DRIVER(cuDeviceGet, (int *number, int), NO_DEVICE, *number = 0)
DRIVER(cuDeviceGetName, (char *name, int room, int), FAILED, snprintf(name, room, "Stand-in"))
DRIVER(cuDeviceTotalMem_v2, (size_t *bytes, int), FAILED, *bytes = 1 << 30)
DRIVER(cuDeviceGetAttribute, (int *value, int which, int), FAILED,
       *value = which == CAPABILITY_MAJOR ? 7 : 0)
DRIVER(cuDevicePrimaryCtxRetain, (void **context, int), OUT_OF_MEMORY, *context = &handle)
DRIVER(cuDevicePrimaryCtxRelease_v2, (int), FAILED)
DRIVER(cuCtxGetCurrent, (void **context), FAILED, *context = current_context)
DRIVER(cuCtxSetCurrent, (void *context), FAILED, current_context = context)
DRIVER(cuCtxSynchronize, (), FAILED)
DRIVER(cuStreamCreate, (void **stream, unsigned), OUT_OF_MEMORY, *stream = &handle)
DRIVER(cuStreamSynchronize, (void *), FAILED)
DRIVER(cuStreamDestroy_v2, (void *), FAILED)
DRIVER(cuEventCreate, (void **event, unsigned), OUT_OF_MEMORY, *event = &handle)
DRIVER(cuEventSynchronize, (void *), FAILED)
DRIVER(cuEventDestroy_v2, (void *), FAILED)

DRIVER(cuMemAlloc_v2, (void **memory, size_t bytes), OUT_OF_MEMORY,
       return bytes == 0 ? INVALID_VALUE : allocate(memory, bytes))
DRIVER(cuMemHostAlloc, (void **memory, size_t bytes, unsigned), OUT_OF_MEMORY,
       return allocate(memory, bytes))
DRIVER(cuMemFree_v2, (void *memory), FAILED, free(memory))
DRIVER(cuMemFreeHost, (void *memory), FAILED, free(memory))
DRIVER(cuMemsetD8Async, (void *to, unsigned char value, size_t bytes, void *), FAILED,
       memset(to, value, bytes))
DRIVER(cuMemcpyHtoDAsync_v2, (void *to, const void *from, size_t bytes, void *), FAILED,
       memcpy(to, from, bytes))
DRIVER(cuMemcpyDtoHAsync_v2, (void *to, const void *from, size_t bytes, void *), FAILED,
       fails("results") ? memset(to, 0, bytes) : memcpy(to, from, bytes))

DRIVER(cuModuleLoadData, (void **module, char *ptx), FAILED, *module = strdup(ptx))
DRIVER(cuModuleUnload, (void *module), FAILED, free(module))
DRIVER(cuModuleGetFunction, (Kernel *kernel, const char *ptx, const char *name), FAILED, {
    if (!strstr(ptx, (std::string(".entry ") + name + "(").c_str())) return NOT_FOUND;
    *kernel = KERNELS.at(name);
})

DRIVER(cuLaunchKernel,
       (Kernel kernel, unsigned blocks, unsigned, unsigned, unsigned threads, unsigned, unsigned,
        unsigned, void *, Frame **arguments, void **),
       FAILED, {
           if (blocks == 0 || threads > fibres::MOST_THREADS || !current_context)
               return INVALID_VALUE;
           static Kernel running;
           static Frame frame;
           std::lock_guard guard(device);
           running = kernel, frame = *arguments[0];
           mark_padding(frame, __asan_poison_memory_region);
           fibres::launch([] { running(frame); }, blocks, threads, rand() % 2);
           mark_padding(frame, __asan_unpoison_memory_region);
       })

extern "C" int cuGetErrorString(int status, const char **text) {
    *text = status == OUT_OF_MEMORY ? "out of memory"
            : status == NO_DEVICE   ? "no CUDA-capable device is detected"
                                    : "the call failed";
    return SUCCESS;
}
