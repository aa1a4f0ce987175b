#pragma once

// From loop IR to kernels, and the host code that launches them. CUDA and OpenCL share all of it. The passes run in
// this order. Once there are launches, no pass may reason about memory, since none of them knows of other threads.

#include "ir/schedule.h"

namespace arrayc::gpu {

/// Eight warps, which every current GPU allows, with up to 255 registers for each thread.
constexpr int64_t threadsInBlock = 256;

/// Marks the loops for blocks and threads that the schedule left alone, and drops the marks for CPUs. Gives the
/// directives that would make the same marks.
std::vector<ir::Directive> chooseMapping(ir::Function& function);

/// Why a nest cannot be a kernel; empty if it can.
std::string whyNoKernel(ir::Function& function, ir::OpId loop);

/// Gives each nest that adds floats into a large array, where updates may collide, a version that adds integers.
void addInFixedPoint(ir::Function& function);

/// Gives each nest with long inner loops a version for few iterations, in which those loops have kernels of their own.
void spreadInnerLoops(ir::Function& function);

/// Replaces each marked nest with `Launch` operations. Only with `usesTiles` do products, stencils and transpositions
/// go through shared memory.
void makeLaunches(ir::Function& function, bool usesTiles);

/// Drops what the kernels do not need, and gives each a name. Nothing may copy a launch afterwards.
void finishLaunches(ir::Function& function);

/// Its function has an `i64` parameter for each scalar, and a pointer for each array. The block and the thread come
/// first.
struct Kernel {
    ir::Function function;
    /// For each argument: `s` for a scalar, `r` for an array that is only read, and `w` for one that may be written.
    std::string parameters;
};

/// Moves the region of each `Launch` into a kernel, which is appended. Accesses are flat by then.
void outlineKernels(ir::Function& function, std::vector<Kernel>& kernels);

/// Puts the arguments, and the arrays that kernels use, in buffers of the runtime, which copies each to where it is
/// needed. `Launch` becomes `DeviceCall`.
void bindBuffers(ir::Function& function);

} // namespace arrayc::gpu
