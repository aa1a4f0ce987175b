#if defined(__cplusplus) && __cplusplus >= 202002L && defined(__cpp_exceptions) && !defined(ARRAYC_NO_OVERLOADS) &&    \
    !defined(ARRAYC_HAS_OVERLOADS)
#define ARRAYC_HAS_OVERLOADS
extern "C++" {

#include <array>
#include <concepts>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace arrayc {

/* What the overloads throw. */
class error : public std::runtime_error {
public:
    error(int status, const char* message) : std::runtime_error(message), status_(status) {}
    int status() const noexcept { return status_; }

private:
    int status_;
};

namespace detail {

template <class Pointer, class T>
concept points_to = std::is_pointer_v<Pointer> && std::is_convertible_v<std::remove_pointer_t<Pointer> (*)[], T (*)[]>;

/* An accessor that computes its elements has no real references. */
template <class M>
concept computes_elements = !std::is_lvalue_reference_v<typename M::reference>;

template <class M>
concept has_axes = requires(const M& source) {
    M::rank();
    source.extent(0);
};

template <class M>
auto data_of(M& source) -> decltype(source.data())
    requires(!requires { source.data_handle(); })
{
    return source.data();
}

template <class M>
auto data_of(M& source) -> std::remove_cvref_t<decltype(source.data_handle())> {
    return source.data_handle();
}

template <class M, class T, std::size_t Rank>
concept is_mdspan_of = has_axes<std::remove_cvref_t<M>> && std::remove_cvref_t<M>::rank() == Rank &&
                       !computes_elements<std::remove_cvref_t<M>> && requires(M& source) {
                           { detail::data_of(source) } -> points_to<T>;
                       };

template <class R, class T>
concept is_range_of = !has_axes<std::remove_cvref_t<R>> && requires(R& source) {
    { std::data(source) } -> points_to<T>;
    std::size(source);
};

} // namespace detail

/* Refers to an array, and owns nothing. Strides are in elements. */
template <class T, std::size_t Rank = 1>
class view {
public:
    using numbers = std::array<int64_t, Rank>;

    view(T* data, const numbers& extents, const numbers& strides) : data_(data), extents_(extents), strides_(strides) {}

    /* Dense and row-major. */
    template <std::integral... Extents>
        requires(sizeof...(Extents) == Rank)
    view(T* data, Extents... extents) : data_(data), extents_{static_cast<int64_t>(extents)...} {
        make_dense();
    }

    /* From a std::vector, std::span, std::array or the like. */
    template <detail::is_range_of<T> R>
        requires(Rank == 1)
    view(R&& source) : view(std::data(source), std::size(source)) {}

    /* From a std::mdspan or the like. One without strides is dense and row-major. */
    template <detail::is_mdspan_of<T, Rank> M>
    view(M&& source) : data_(detail::data_of(source)) {
        for (std::size_t axis = 0; axis < Rank; ++axis) {
            extents_[axis] = static_cast<int64_t>(source.extent(axis));
            if constexpr (requires { source.stride(axis); }) {
                strides_[axis] = static_cast<int64_t>(source.stride(axis));
            }
        }
        if constexpr (!requires { source.stride(0); }) {
            make_dense();
        }
    }

    static constexpr std::size_t rank() { return Rank; }
    T* data() const { return data_; }
    int64_t extent(std::size_t axis) const { return extents_[axis]; }
    int64_t stride(std::size_t axis) const { return strides_[axis]; }

private:
    void make_dense() {
        uint64_t step = 1;
        for (std::size_t axis = Rank; axis-- > 0;) {
            strides_[axis] = static_cast<int64_t>(step);
            step *= static_cast<uint64_t>(extents_[axis]);
        }
    }

    T* data_;
    numbers extents_{};
    numbers strides_{};
};

template <class T, std::integral... Extents>
view(T*, Extents...) -> view<T, sizeof...(Extents)>;

/* A result that an overload has allocated: dense and row-major. */
template <class T, std::size_t Rank = 1>
class array {
public:
    using value_type = T;

    array() = default;
    explicit array(const std::array<int64_t, Rank>& extents) : extents_(extents) { truncate(extents[0]); }

    static constexpr std::size_t rank() { return Rank; }
    int64_t extent(std::size_t axis) const { return extents_[axis]; }
    std::size_t size() const { return cells_.size(); }
    T* data() { return reinterpret_cast<T*>(cells_.data()); }
    const T* data() const { return reinterpret_cast<const T*>(cells_.data()); }
    T* begin() { return data(); }
    const T* begin() const { return data(); }
    T* end() { return data() + size(); }
    const T* end() const { return data() + size(); }
    T& operator[](std::size_t position) { return data()[position]; }
    const T& operator[](std::size_t position) const { return data()[position]; }
    T& operator()(std::integral auto... indices) { return data()[position_of(indices...)]; }
    const T& operator()(std::integral auto... indices) const { return data()[position_of(indices...)]; }

    /* Keeps the first rows. */
    void truncate(int64_t rows) {
        extents_[0] = rows;
        std::size_t count = 1;
        for (const int64_t each : extents_) {
            count *= static_cast<std::size_t>(each);
        }
        cells_.resize(count);
    }

private:
    /* A vector of these is not cleared first, and does not pack bools. */
    struct cell {
        cell() {}
        T value;
    };

    int64_t position_of(auto... indices) const {
        static_assert(sizeof...(indices) == Rank, "there must be an index for each axis");
        int64_t position = 0;
        std::size_t axis = 0;
        ((position = position * extents_[axis++] + static_cast<int64_t>(indices)), ...);
        return position;
    }

    std::array<int64_t, Rank> extents_{};
    std::vector<cell> cells_;
};

namespace detail {

/* Gathers the arguments of one call. */
template <std::size_t Count>
struct call {
    explicit call(const arrayc_signature* described) : signature(described) {}

    template <class T, std::size_t Rank>
    void pass(std::size_t position, view<T, Rank> given) {
        arrayc_array& entry = arrays[position];
        entry.data = given.data();
        entry.type = signature->arguments[position].type;
        entry.rank = static_cast<int64_t>(Rank);
        for (std::size_t axis = 0; axis < Rank; ++axis) {
            entry.extents[axis] = given.extent(axis);
            entry.strides[axis] = given.stride(axis);
        }
    }

    /* After all the parameters. */
    template <class T, std::size_t Rank>
    array<T, Rank> allocate(std::size_t position) {
        check(arrayc_find_sizes(signature, arrays, values));
        std::array<int64_t, Rank> shape{};
        if (const int64_t count = arrayc_find_shape(signature, values, static_cast<int64_t>(position), shape.data());
            count < 0) {
            check(static_cast<int>(-count));
        }
        array<T, Rank> made(shape);
        pass(position, view<T, Rank>(made));
        return made;
    }

    void run() { check(arrayc_call(signature, arrays, values)); }

    static void check(int status) {
        if (status != ARRAYC_OK) {
            throw error(status, arrayc_last_error());
        }
    }

    const arrayc_signature* signature;
    arrayc_array arrays[Count];
    arrayc_value values[Count] = {};
};

} // namespace detail
} // namespace arrayc
}
#endif
