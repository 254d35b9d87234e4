// What CUDA gives a kernel, on the CPU. The threads of a block are fibres that take turns between
// barriers. One block runs at a time, so shared memory is static, and atomics are plain sums.
#pragma once

#include <ucontext.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#define __device__
#define __global__
#define __shared__ static
#define __launch_bounds__(threads)

using std::max;
using std::min;

struct Index {
    unsigned x;
};
inline Index threadIdx, blockIdx, blockDim;

namespace fibres {

constexpr unsigned MOST_THREADS = 128;

struct Fibre {
    void *resume[5];
    bool is_started, is_done;
    unsigned ballots;
    alignas(64) char stack[64 << 10];
};

inline Fibre threads[MOST_THREADS];
inline void *scheduler[5];
inline void (*kernel)();

// swapcontext makes a system call, and the sanitizer takes longjmp for the end of a stack.
[[gnu::noinline, gnu::no_sanitize_address]] inline void jump(void **to) { __builtin_longjmp(to, 1); }

[[gnu::noinline, gnu::no_sanitize_address]] inline void yield() {
    if (!__builtin_setjmp(threads[threadIdx.x].resume)) jump(scheduler);
}

inline void serve() {
    for (;; yield()) {
        kernel();
        threads[threadIdx.x].is_done = true;
    }
}

// Runs the current thread to its next barrier, or to its end.
[[gnu::noinline, gnu::no_sanitize_address]] inline void advance() {
    if (__builtin_setjmp(scheduler)) return;
    Fibre &fibre = threads[threadIdx.x];
    if (fibre.is_started) jump(fibre.resume);
    fibre.is_started = true;
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = {fibre.stack, 0, sizeof fibre.stack};
    makecontext(&context, serve, 0);
    setcontext(&context);
}

// A GPU promises no order, so callers run blocks and threads both ways.
inline void launch(void (*body)(), unsigned blocks, unsigned count, bool backwards) {
    kernel = body, blockDim.x = count;
    for (unsigned block = 0; block < blocks; block++) {
        blockIdx.x = backwards ? blocks - 1 - block : block;
        for (unsigned turn = 0; turn < count; turn++)
            threads[turn].is_done = false, threads[turn].ballots = 0;
        for (unsigned running = count; running > 0;) {
            for (unsigned turn = 0; turn < count; turn++) {
                threadIdx.x = backwards ? count - 1 - turn : turn;
                if (threads[threadIdx.x].is_done) continue;
                advance();
                running -= threads[threadIdx.x].is_done;
            }
        }
    }
}

} // namespace fibres

inline void __syncthreads() { fibres::yield(); }

// For a block of one warp. A lane may vote again before the others have read, so there are two urns.
inline unsigned __ballot_sync(unsigned, bool vote) {
    static unsigned urns[2];
    unsigned &urn = urns[fibres::threads[threadIdx.x].ballots++ % 2], own = 1u << threadIdx.x;
    urn = vote ? urn | own : urn & ~own;
    fibres::yield();
    return urn;
}

template <class Number> Number atomicAdd(Number *sum, Number more) {
    Number before = *sum;
    __builtin_add_overflow(before, more, sum);
    return before;
}

inline int __ffs(unsigned bits) { return __builtin_ffs(bits); }
inline float __saturatef(float value) { return value > 0 ? min(value, 1.0f) : 0; }
inline int __double2int_rn(double value) { return std::nearbyint(value); }
inline int __double2int_rd(double value) { return std::floor(value); }
