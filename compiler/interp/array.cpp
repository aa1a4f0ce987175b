#include "interp/array.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <stdexcept>

namespace arrayc::interp {

using ir::Element;

namespace {

/// Filling an array this large would take the interpreter minutes.
constexpr int64_t mostBytes = int64_t{1} << 32;

template <typename Word>
uint64_t readWord(const std::byte* place) {
    Word word = 0;
    std::memcpy(&word, place, sizeof word);
    return word;
}

// Copies of a constant size are single instructions.
uint64_t read(const std::byte* place, int64_t bytes) {
    switch (bytes) {
    case 1:
        return readWord<uint8_t>(place);
    case 2:
        return readWord<uint16_t>(place);
    case 4:
        return readWord<uint32_t>(place);
    default:
        return readWord<uint64_t>(place);
    }
}

std::string textOf(Element element, Scalar value) {
    if (ir::isComplex(element)) {
        const std::string imaginary = textOf(ir::partOf(element), {value.imaginary});
        return fmt::format("{}{}{}j", textOf(ir::partOf(element), value), imaginary[0] == '-' ? "" : "+", imaginary);
    }
    switch (element) {
    case Element::Bool:
        return fmt::to_string(value.isTrue());
    case Element::F32:
        return fmt::to_string(value.as<float>());
    case Element::F64:
        return fmt::to_string(value.as<double>());
    default:
        return ir::isSigned(element) ? fmt::to_string(value.integer()) : fmt::to_string(value.bits);
    }
}

} // namespace

void Array::setShape(Element type, Integers shape) {
    if (std::ranges::any_of(shape, [](int64_t extent) { return extent < 0; })) {
        throw std::logic_error(fmt::format("an array has the shape [{}]", fmt::join(shape, ", ")));
    }
    element = type;
    bytes = ir::bytesOf(type);
    extents.assign(shape.begin(), shape.end());
    strides.resize(shape.size());
    // It wraps only for an array that is empty or too large, and neither is ever accessed.
    uint64_t stride = 1;
    for (size_t axis = shape.size(); axis-- > 0;) {
        strides[axis] = static_cast<int64_t>(stride);
        stride *= static_cast<uint64_t>(shape[axis]);
    }
}

void Array::allocate(Element type, Integers shape) {
    setShape(type, shape);
    int64_t count = std::ranges::count(shape, 0) > 0 ? 0 : 1;
    for (const int64_t extent : shape) {
        if (count > 0 && extent > mostBytes / bytes / count) {
            throw std::bad_alloc();
        }
        count *= extent;
    }
    storage.resize(count * bytes);
    written.assign(count, false);
    origin = storage.data();
}

void Array::view(Element type, Integers shape, Integers steps, uint64_t address) {
    setShape(type, shape);
    std::ranges::copy(steps, strides.begin());
    storage.clear();
    written.clear();
    origin = reinterpret_cast<std::byte*>(address);
}

void Array::snapshot() {
    Array copy;
    copy.allocate(element, extents);
    for (int64_t position = 0; position < copy.size(); ++position) {
        int64_t offset = 0;
        for (size_t axis = 0; axis < extents.size(); ++axis) {
            offset += offsetOf(axis, position / copy.strides[axis] % extents[axis]);
        }
        copy.store(position, load(offset));
    }
    *this = std::move(copy);
}

void Array::refuseIndex(size_t axis, int64_t index) const {
    throw std::logic_error(fmt::format("the unchecked index {} is outside axis {} of an array of shape [{}]", index,
                                       axis, fmt::join(extents, ", ")));
}

Scalar Array::load(int64_t offset) const {
    if (!written.empty() && !written[offset]) {
        throw std::logic_error(
            fmt::format("element {} of an array of shape [{}] was never written", offset, fmt::join(extents, ", ")));
    }
    const std::byte* place = origin + offset * bytes;
    if (ir::isComplex(element)) {
        return {read(place, bytes / 2), read(place + bytes / 2, bytes / 2)};
    }
    return fromLowBits(element, read(place, bytes));
}

void Array::store(int64_t offset, Scalar value) {
    if (!written.empty()) {
        written[offset] = true;
    }
    std::byte* place = origin + offset * bytes;
    if (ir::isComplex(element)) {
        std::memcpy(place, &value.bits, bytes / 2);
        std::memcpy(place + bytes / 2, &value.imaginary, bytes / 2);
    } else {
        std::memcpy(place, &value.bits, bytes);
    }
}

std::string Array::text(size_t axis, int64_t offset) const {
    if (axis == extents.size()) {
        return textOf(element, load(offset));
    }
    std::vector<std::string> items;
    for (int64_t index = 0; index < extents[axis]; ++index) {
        items.push_back(text(axis + 1, offset + offsetOf(axis, index)));
    }
    return fmt::format("[{}]", fmt::join(items, " "));
}

} // namespace arrayc::interp
