#pragma once

// What the host code of a library for a GPU calls. Each function gives a status, and belongs to the call that is under
// way on its thread.
//
// A *buffer* is an array that may have a copy on the host and one on the device. Each is made, and brought up to date,
// only when it is needed. The buffers of a call end with it at the latest.

#include "runtime/abi.h"

#include <cstddef>

namespace arrayc::runtime {
class Buffer;
}

extern "C" {

extern const arrayc_rt_runner arrayc_rt_cuda;
extern const arrayc_rt_runner arrayc_rt_opencl;
/// A kernel for each element type, written by `tools/merge_kernels.cpp`.
extern const arrayc_rt_module arrayc_rt_cuda_merges;
extern const arrayc_rt_module arrayc_rt_opencl_merges;

/// The plain function of an export: its arrays are the host's, and it returns when it is done.
int arrayc_rt_device_run(const arrayc_rt_export* function, const uint64_t* words);

/// An argument or a constant, whose `bytes` start `below` its address. `origin` is 0 for an input, 1 for an inout
/// array, 2 for a result, and 3 for an input that is always on the host. `layout` has the bytes of an element, the
/// number of axes with strides, and the extent and the stride of each.
int arrayc_rt_device_view(int64_t origin, std::byte* address, int64_t below, int64_t bytes, const int64_t* layout,
                          arrayc::runtime::Buffer** buffer);
/// After the checks of the arguments: fails unless the device can reach each of those that live there.
int arrayc_rt_device_enter();
/// Keeps an input as it is now, if results would overwrite it before it is read.
int arrayc_rt_device_snapshot(arrayc::runtime::Buffer* buffer, int64_t isEndangered);
int arrayc_rt_device_allocate(int64_t bytes, arrayc::runtime::Buffer** buffer);
int arrayc_rt_device_free(arrayc::runtime::Buffer* buffer);

/// The copy on the host, until the next launch.
int arrayc_rt_device_open(arrayc::runtime::Buffer* buffer, int64_t writes, std::byte** address);
/// One element, in the low bytes of a word.
int arrayc_rt_device_get(arrayc::runtime::Buffer* buffer, int64_t offset, int64_t bytes, uint64_t* word);
int arrayc_rt_device_put(arrayc::runtime::Buffer* buffer, int64_t offset, int64_t bytes, uint64_t word);

/// Fails if a kernel has.
int arrayc_rt_device_check();

/// `words` has the number of blocks, and then a word for each scalar and a buffer for each array.
int arrayc_rt_device_launch(int64_t kernel, const uint64_t* words);
}
