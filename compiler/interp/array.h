#pragma once

#include "interp/scalar.h"

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace arrayc::interp {

using Integers = std::span<const int64_t>;

/// An array that knows its shape, and which of its own elements have been written. A misuse throws
/// `std::logic_error`. Elements are named by their offset from the one whose indices are 0.
class Array {
public:
    Array() = default;
    Array(const Array&) = delete;
    Array(Array&&) = default;
    Array& operator=(const Array&) = delete;
    Array& operator=(Array&&) = default;
    ~Array() = default;

    /// Becomes a dense array with nothing written. Throws `std::bad_alloc` if it is too large.
    void allocate(ir::Element type, Integers shape);
    /// Becomes a view of the caller's memory. Without `steps` it is dense.
    void view(ir::Element type, Integers shape, Integers steps, uint64_t address);
    /// Takes a dense copy of what it views, so that later writes to that memory do not show.
    void snapshot();

    [[nodiscard]] Integers shape() const { return extents; }
    /// Of an array that owns its elements. Their offsets go from 0 to this, in row-major order.
    [[nodiscard]] int64_t size() const { return std::ssize(written); }
    [[nodiscard]] uint64_t address() const { return reinterpret_cast<uint64_t>(origin); }

    /// How far an index along one axis leads.
    [[nodiscard]] int64_t offsetOf(size_t axis, int64_t index) const {
        if (index < 0 || index >= extents[axis]) {
            refuseIndex(axis, index);
        }
        return index * strides[axis];
    }

    [[nodiscard]] Scalar load(int64_t offset) const;
    void store(int64_t offset, Scalar value);

    /// In nested brackets, on one line.
    [[nodiscard]] std::string text(size_t axis = 0, int64_t offset = 0) const;

private:
    void setShape(ir::Element type, Integers shape);
    [[noreturn]] void refuseIndex(size_t axis, int64_t index) const;

    ir::Element element = ir::Element::I64;
    int64_t bytes = 0;
    std::vector<int64_t> extents;
    std::vector<int64_t> strides;
    std::byte* origin = nullptr;
    /// Both are empty in a view.
    std::vector<std::byte> storage;
    std::vector<bool> written;
};

} // namespace arrayc::interp
