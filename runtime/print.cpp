// The `print` statement, and `--trace`. Arrays are laid out as NumPy does it, but each float has the fewest digits that
// read back, where NumPy would cut them at 8 and so hide the differences that one prints to find.

#include "runtime/process.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cinttypes>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace arrayc::runtime {
namespace {

/// NumPy's `threshold` and `edgeitems`: a larger array shows only the ends of each axis.
constexpr int64_t mostElementsShown = 1000;
constexpr int64_t edgeItems = 3;

using ElementText = std::array<char, 64>;

/// The line that a thread is putting together. It is written at once, so that lines do not mix.
class Line {
public:
    /// Where to write the next item. Without memory for the line, that is standard error itself.
    FILE* startItem() {
        if (stream != nullptr) {
            fputc(' ', stream);
        } else {
            FILE* buffer = open_memstream(&text, &length);
            stream = buffer != nullptr ? buffer : stderr;
        }
        return stream;
    }

    void end() {
        fputc('\n', stream != nullptr ? stream : stderr);
        if (stream != nullptr && stream != stderr) {
            fclose(stream);
            fwrite(text, 1, length, stderr);
            free(text);
        }
        *this = {};
    }

private:
    FILE* stream = nullptr;
    char* text = nullptr;
    size_t length = 0;
};

constinit thread_local Line line;

/// Threads are numbered from 1 in the order in which they first trace.
constinit std::atomic<int> tracingThreads = 0;
constinit thread_local int threadNumber = 0;

template <typename Value>
Value read(const char* address) {
    Value value;
    memcpy(&value, address, sizeof value);
    return value;
}

ElementText formatFloat(double value, bool isSingle) {
    ElementText text{};
    if (!std::isfinite(value)) {
        snprintf(text.data(), text.size(), "%g", std::isnan(value) ? std::fabs(value) : value);
        return text;
    }
    constexpr int mostDecimals = 16;
    int decimals = -1;
    do {
        snprintf(text.data(), text.size(), "%.*e", ++decimals, value);
    } while (decimals < mostDecimals &&
             (isSingle ? strtof(text.data(), nullptr) : strtod(text.data(), nullptr)) != value);

    const auto exponent = static_cast<int>(strtol(strchr(text.data(), 'e') + 1, nullptr, 10));
    if (exponent >= -4 && exponent < 16) {
        snprintf(text.data(), text.size(), "%.*f", std::max(decimals - exponent, 1), strtod(text.data(), nullptr));
    }
    return text;
}

ElementText formatElement(int kind, int bytes, const char* address) {
    if (kind == 'c') {
        const ElementText real = formatElement('f', bytes / 2, address);
        const ElementText imaginary = formatElement('f', bytes / 2, address + bytes / 2);
        ElementText text{};
        snprintf(text.data(), text.size(), "%.30s%s%.30sj", real.data(), imaginary[0] == '-' ? "" : "+",
                 imaginary.data());
        return text;
    }
    if (kind == 'f') {
        return bytes == sizeof(float) ? formatFloat(read<float>(address), true)
                                      : formatFloat(read<double>(address), false);
    }
    uint64_t bits = 0;
    memcpy(&bits, address, bytes);
    ElementText text{};
    if (kind == 'b') {
        snprintf(text.data(), text.size(), "%s", bits != 0 ? "true" : "false");
    } else if (kind == 'u') {
        snprintf(text.data(), text.size(), "%" PRIu64, bits);
    } else {
        const int unusedBits = 64 - 8 * bytes;
        snprintf(text.data(), text.size(), "%" PRId64, static_cast<int64_t>(bits << unusedBits) >> unusedBits);
    }
    return text;
}

struct ArrayPrinter {
    int kind;
    int bytes;
    int rank;
    const int64_t* shape;
    const char* data;
    bool isAbridged;

    /// The index along `axis` to show after `index`.
    [[nodiscard]] int64_t next(int axis, int64_t index) const {
        return isAbridged && index + 1 == edgeItems ? std::max(edgeItems, shape[axis] - edgeItems) : index + 1;
    }

    /// Of the elements shown in the subarray that is number `position` among those that start at `axis`.
    [[nodiscard]] int widest(int axis, int64_t position) const {
        if (axis == rank) {
            return static_cast<int>(strlen(formatElement(kind, bytes, data + position * bytes).data()));
        }
        int width = 0;
        for (int64_t index = 0; index < shape[axis]; index = next(axis, index)) {
            width = std::max(width, widest(axis + 1, position * shape[axis] + index));
        }
        return width;
    }

    void writeSeparator(FILE* out, int axis) const {
        for (int inner = axis + 1; inner < rank; ++inner) {
            fputc('\n', out);
        }
        fprintf(out, "%*s", axis + 1 == rank ? 1 : axis + 1, "");
    }

    void write(FILE* out, int width, int axis, int64_t position) const {
        if (axis == rank) {
            fprintf(out, "%*s", width, formatElement(kind, bytes, data + position * bytes).data());
            return;
        }
        fputc('[', out);
        for (int64_t index = 0; index < shape[axis]; index = next(axis, index)) {
            if (index > 0) {
                writeSeparator(out, axis);
            }
            write(out, width, axis + 1, position * shape[axis] + index);
            if (next(axis, index) != index + 1) {
                writeSeparator(out, axis);
                fputs("...", out);
            }
        }
        fputc(']', out);
    }
};

} // namespace
} // namespace arrayc::runtime

using namespace arrayc::runtime;

void arrayc_rt_print_text(const char* text) {
    fputs(text, line.startItem());
}

void arrayc_rt_print_values(int kind, int bytes, int rank, const int64_t* shape, const void* data) {
    FILE* out = line.startItem();
    if (std::find(shape, shape + rank, 0) != shape + rank) {
        fputs("[]", out);
        return;
    }
    int64_t elements = 1;
    for (int axis = 0; axis < rank; ++axis) {
        elements *= shape[axis];
    }
    // The program's locale may write a decimal comma.
    locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
    locale_t previous = uselocale(plain);
    const ArrayPrinter printer = {
        kind, bytes, rank, shape, static_cast<const char*>(data), elements > mostElementsShown};
    printer.write(out, printer.widest(0, 0), 0, 0);
    uselocale(previous);
    if (plain != nullptr) {
        freelocale(plain);
    }
}

void arrayc_rt_print_end() {
    line.end();
}

void arrayc_rt_trace(const char* text, int kind, int bytes, int lanes, const uint8_t* guards, const char* values,
                     const char* ends) {
    threadNumber = threadNumber == 0 ? ++tracingThreads : threadNumber;
    // In IR that was written by hand, a line may have been begun.
    const Line begun = std::exchange(line, {});
    for (ptrdiff_t lane = 0; lane < lanes; ++lane) {
        if (guards[lane] == 0) {
            continue;
        }
        fprintf(line.startItem(), "[thread %d] %s", threadNumber, text);
        arrayc_rt_print_values(kind, bytes, 0, nullptr, values + lane * bytes);
        if (ends != nullptr) {
            arrayc_rt_print_text("..");
            arrayc_rt_print_values(kind, bytes, 0, nullptr, ends + lane * bytes);
        }
        line.end();
    }
    line = begun;
}
