// Calls shapes.arr through the overloads for C++20.

#undef NDEBUG
#include "shapes.h"

#include <algorithm>
#include <cassert>
#include <span>
#include <string_view>

namespace {

/// As much of `std::mdspan` as the overloads use.
template <typename Element>
struct Matrix {
    using reference = Element&;

    Element* start;
    std::array<size_t, 2> extents;
    std::array<size_t, 2> strides;

    static constexpr size_t rank() { return 2; }
    Element* const& data_handle() const { return start; }
    size_t extent(size_t axis) const { return extents[axis]; }
    size_t stride(size_t axis) const { return strides[axis]; }
};

struct ScaledMatrix : Matrix<float> {
    using reference = float;
};

template <typename Result, typename Element = typename Result::value_type>
bool holds(const Result& result, std::initializer_list<std::type_identity_t<Element>> wanted) {
    return std::ranges::equal(result, wanted);
}

template <typename Call>
bool fails(int status, std::string_view words, Call call) {
    try {
        call();
    } catch (const arrayc::error& error) {
        return error.status() == status && std::string_view(error.what()).find(words) != std::string_view::npos;
    }
    return false;
}

template <typename Y, typename X>
concept CanAdd = requires(Y y, X x) { add_to(y, x); };
template <typename A>
concept CanShrink = requires(A a) { shrunk(a, 1); };

static_assert(CanAdd<std::vector<float>&, std::span<const float>>);
static_assert(!CanAdd<const std::vector<float>&, std::span<const float>>);
static_assert(!CanAdd<std::vector<float>&, std::vector<double>&>);
static_assert(!CanAdd<std::vector<float>&, Matrix<float>>);
static_assert(!CanAdd<std::vector<float>&, arrayc::array<float, 2>&>);
static_assert(CanShrink<Matrix<float>> && !CanShrink<ScaledMatrix> && !CanShrink<std::vector<float>&>);

void checkVectors() {
    std::vector<float> y = {1, 2, 3};
    const std::array<float, 4> x = {10, 20, 30, 40};
    add_to(y, std::span(x).first(3));
    assert(holds(y, {11, 22, 33}));
    assert(fails(ARRAYC_ERROR_SHAPE, "add_to: axis 0 of 'x' has the extent 4, but its dimension 'n' needs 3",
                 [&] { add_to(y, x); }));
    assert(fails(ARRAYC_ERROR_ARGUMENT, "align", [&] { add_to(std::span(y).last(2), std::span(x).last(2)); }));
    assert(holds(y, {11, 22, 33}));
    const float up[] = {0, 0, 1};
    assert(holds(cross(y, up), {22, -11, 0}));
    assert(fails(ARRAYC_ERROR_SHAPE, "'3' needs 3", [&] { cross(x, up); }));

    assert(holds(lengths(std::vector<int64_t>{0, 2, 7}), {2, 5}));
    assert(lengths(std::vector<int64_t>{4}).size() == 0);
    assert(fails(ARRAYC_ERROR_SHAPE, "too few for its dimension 'rows + 1'", [] { lengths(std::vector<int64_t>{}); }));
}

void checkResults() {
    const std::vector<double> x = {1, 2, 3, 4, 5};
    const auto [head, rest, total] = split(x, 2);
    assert(holds(head, {1, 2}) && holds(rest, {3, 4, 5}) && total == 15);
    std::vector<double> one(1);
    std::vector<double> four(4);
    assert(split(x, 3, one, four) == 15 && holds(four, {2, 3, 4, 5}));
    assert(fails(ARRAYC_ERROR_SHAPE, "'head'", [&] { split(x, 3, four, one); }));
    assert(fails(ARRAYC_ERROR_ARITHMETIC, "zero", [&] { split(x, 0); }));

    const std::vector<uint8_t> bytes = {0, 5};
    const auto [large, last] = flags(bytes, 1);
    assert(holds(large, {false, true}) && last == 5);
    assert(fails(ARRAYC_ERROR_INDEX, "shapes.arr:", [&] { flags(bytes, 2); }));
    assert(mean_of(1, 2) == 1.5 && require(false) == ARRAYC_ERROR_ASSERT);
    const std::vector<int16_t> shorts = {1, 2};
    assert(outer_i16(shorts, shorts, 10)(1, 1) == 14);
}

void checkLayouts() {
    const std::vector<int32_t> mixed = {1, -2, 3, 4, -5};
    assert(holds(positives(mixed), {1, 3, 4}));
    assert(holds(positives({&mixed[4], {3}, {-2}}), {3, 1}));
    std::vector<int32_t> room(8);
    assert(positives(mixed, room) == 3 && room[2] == 4);
    assert(fails(ARRAYC_ERROR_SHAPE, "'k <= n' needs 5", [&] { positives(mixed, std::span(room).first(4)); }));

    std::vector<float> image(18);
    image[14] = 3;
    const arrayc::array<float, 2> small = shrunk(Matrix<float>{image.data(), {3, 6}, {6, 1}}, 2);
    assert(small.extent(0) == 2 && small.extent(1) == 2 && small(1, 0) == 6);
    assert(shrunk(small, 1).extent(0) == 1);
    shrunk({image.data(), size_t{3}, 6}, 1, arrayc::view(image.data(), 2, 2));
    assert(image[2] == 3);
    assert(fails(ARRAYC_ERROR_ARGUMENT, "'a' must be dense and row-major",
                 [&] { shrunk(Matrix<float>{image.data(), {3, 6}, {1, 3}}, 1); }));

    const std::vector<double> columns = {1, 2, 3, 4, 5, 6};
    const auto rotated = turned(Matrix<const double>{columns.data(), {2, 3}, {1, 2}}, {0, 1});
    assert(rotated.extent(0) == 3 && rotated(2, 0) == arrayc_c128(0, 5));
    assert(fails(ARRAYC_ERROR_ARGUMENT, "column-major", [&] { turned({columns.data(), 2, 3}, 1); }));
    assert(turned({columns.data(), 1, 6}, 1)(5, 0) == 6.0);
}

} // namespace

int main() {
    checkVectors();
    checkResults();
    checkLayouts();
}
