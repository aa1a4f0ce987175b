#pragma once

// A `schedule` block, once its form has been checked. Whether it suits the loops is found when it is applied.

#include "ir/function.h"

#include <array>

namespace arrayc::ir {

struct Directive {
    enum class Kind : uint8_t {
        Split,
        Reorder,
        Collapse,
        Skew,
        Parallel,
        Vectorize,
        Unroll,
        Serial,
        Inline,
        ComputeRoot,
        ComputeAt,
        StoreAt,
        Stage,
        Stream,
        GpuBlocks,
        GpuThreads,
    };
    struct Name {
        std::string text;
        Span span;
    };

    Kind kind{};
    Name stage;
    Span span;
    /// The loops, stages and arrays among the arguments.
    std::vector<Name> names;
    std::optional<int64_t> factor;
    /// Whether the last argument is `auto`.
    bool automatic = false;
    /// The position among the schedule's guards of the `when` that it follows, if any.
    std::optional<size_t> guard;

    /// Whether it says where the stage is computed or stored.
    [[nodiscard]] bool placesStage() const {
        return kind == Kind::Inline || kind == Kind::ComputeRoot || namesConsumer();
    }
    [[nodiscard]] bool namesConsumer() const { return kind == Kind::ComputeAt || kind == Kind::StoreAt; }
    [[nodiscard]] bool marksLoop() const {
        return kind == Kind::Parallel || kind == Kind::Vectorize || kind == Kind::Unroll;
    }
};

/// What a directive takes.
struct DirectiveForm {
    enum class Last : uint8_t { Nothing, Factor, OptionalFactor, OptionalFactorOrAuto, OptionalAuto };

    std::string_view name;
    size_t leastNames = 0;
    size_t mostNames = 0;
    Last last = Last::Nothing;
    std::string_view example;
};

/// In the order of `Directive::Kind`.
inline constexpr std::array directiveForms = {
    DirectiveForm{"split", 3, 3, DirectiveForm::Last::Factor, "split(y, strip, row, 32)"},
    DirectiveForm{"reorder", 2, SIZE_MAX, {}, "reorder(x, y)"},
    DirectiveForm{"collapse", 3, 3, {}, "collapse(y, x, pixel)"},
    DirectiveForm{"skew", 1, 1, DirectiveForm::Last::OptionalFactorOrAuto, "skew(t, 8)"},
    DirectiveForm{"parallel", 1, 1, {}, "parallel(y)"},
    DirectiveForm{"vectorize", 1, 1, DirectiveForm::Last::OptionalFactorOrAuto, "vectorize(x, 16)"},
    DirectiveForm{"unroll", 1, 1, DirectiveForm::Last::OptionalFactor, "unroll(x, 4)"},
    DirectiveForm{"serial", 1, SIZE_MAX, {}, "serial(y, x)"},
    DirectiveForm{"inline", 0, 0, {}, "inline()"},
    DirectiveForm{"compute_root", 0, 0, {}, "compute_root()"},
    DirectiveForm{"compute_at", 2, 2, {}, "compute_at(out, y)"},
    DirectiveForm{"store_at", 2, 2, {}, "store_at(out, strip)"},
    DirectiveForm{"stage", 2, 2, {}, "stage(b, k)"},
    DirectiveForm{"stream", 0, 0, DirectiveForm::Last::OptionalAuto, "stream()"},
    DirectiveForm{"gpu_blocks", 1, 3, {}, "gpu_blocks(y, x)"},
    DirectiveForm{"gpu_threads", 1, 3, {}, "gpu_threads(y, x)"},
};

constexpr const DirectiveForm& formOf(Directive::Kind kind) {
    return directiveForms.at(static_cast<size_t>(kind));
}

/// The condition of a `when`.
struct Guard {
    std::string text;
    /// It takes the sizes of the export, and yields a `bool`.
    Function holds;
};

struct Schedule {
    std::vector<Directive> directives;
    std::vector<Guard> guards;
};

} // namespace arrayc::ir
