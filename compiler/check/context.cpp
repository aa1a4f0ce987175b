#include "check/context.h"

#include "analysis/formula.h"
#include "analysis/prover.h"
#include "ir/walk.h"

#include <fmt/ranges.h>

namespace arrayc::check {

using analysis::Wide;

namespace {

/// In one export, once its calls are expanded. A statement on arrays takes about ten.
constexpr size_t maximumOperations = 250'000;
constexpr size_t maximumConstantElements = 1 << 20;
constexpr size_t callSitesShown = 8;

} // namespace

Context::Context(ir::Function& function, Prelude& prelude, const Sources& sources, Diagnostics& diagnostics)
    : function(function), builder(function, ir::Function::body), prelude(prelude), sources(sources),
      diagnostics(diagnostics), wrapping(function, analysis::Arithmetic::Wrapping),
      ideal(function, analysis::Arithmetic::Ideal) {}

Diagnostic& Context::report(Span span, std::string text) {
    Diagnostic& error = diagnostics.error(span, std::move(text));
    if (span == builder.span) {
        for (const Span operand : operands) {
            error.underline(operand);
        }
    }
    for (size_t depth = callSites.size(); depth-- > 0;) {
        if (depth == 0 || callSites.size() - depth < callSitesShown) {
            error.note("in this call", callSites[depth]);
        } else if (depth == 1) {
            error.note(fmt::format("inside {} more calls", callSites.size() - callSitesShown));
        }
    }
    if (!instance.empty()) {
        error.note("where " + instance);
    }
    return error;
}

void Context::failAt(Span span, std::string text, std::string help) {
    report(span, std::move(text)).help(std::move(help));
    throw Abandon{};
}

void Context::fail(std::string text, std::string help) {
    failAt(builder.span, std::move(text), std::move(help));
}

void Context::limitGrowth(size_t steps) {
    stepsTaken += steps;
    if (function.opCount() + stepsTaken > maximumOperations) {
        diagnostics
            .error(
                outermostCall.file ? outermostCall : builder.span,
                fmt::format("'{}' expands to more than {} operations here", function.signature.name, maximumOperations))
            .help("each call is replaced by the body of its function, so repeat work with a loop");
        throw GiveUp{};
    }
}

void Context::limitConstants(size_t elements) {
    constantElements += elements;
    if (constantElements > maximumConstantElements) {
        report(builder.span,
               fmt::format("the constant arrays that are computed up to here have more than {} elements in all",
                           maximumConstantElements))
            .help("give one a type, as in i64(table), and what follows from it is computed at run time");
        throw GiveUp{};
    }
}

void Context::check(ValueId condition, ir::Status status, std::string_view message, const Values& numbers) {
    if (trusted) {
        return;
    }
    builder.check(condition, status,
                  fmt::format("{}: {}", escape(sources.describeWithoutFolder(builder.span)), message), numbers);
}

std::string Context::escape(std::string_view text) {
    std::string escaped;
    for (const char character : text) {
        escaped.append(character == '%' ? 2 : 1, character);
    }
    return escaped;
}

void Context::keepStrict(ir::RegionId body) {
    makeStrict(function, body);
    function.floatMode = std::min(function.floatMode, ir::FloatMode::Default);
}

ValueId Context::extentFrom(ValueId value) {
    return wrapping.rangeOf(wrapping.of(value)).low >= 0 ? value : builder.max(value, builder.index(0));
}

void Context::limitExtent(ValueId extent) {
    check(builder.atMost(extent, builder.index(ir::maximumExtent)), ir::Status::Memory,
          "there is no memory for an array with the extent %d", {extent});
}

bool Context::same(ValueId left, ValueId right) {
    return wrapping.of(left) == wrapping.of(right);
}

bool Context::isAtMost(ValueId left, ValueId right) {
    return analysis::Facts(wrapping).provesAtMost(left, right);
}

std::optional<uint64_t> Context::certainDifference(ValueId left, ValueId right) {
    const Wide gap = (ideal.unlessEmpty(ideal.of(left)) - ideal.unlessEmpty(ideal.of(right))).constant().value_or(0);
    return gap == 0 ? std::nullopt : std::optional(static_cast<uint64_t>(gap < 0 ? -gap : gap));
}

std::string Context::describeShape(const Values& shape) {
    const auto nameOf = [&](ValueId value) { return names.contains(value) ? names.at(value) : "?"; };
    std::vector<std::string> extents;
    for (const ValueId extent : shape) {
        extents.push_back(formulaOf(ideal, ideal.unlessEmpty(ideal.of(extent)), nameOf));
    }
    return fmt::format("[{}]", fmt::join(extents, ", "));
}

std::string Context::describe(const Value& value) {
    if (const auto* tensor = value.as<Tensor>()) {
        return std::string(ir::nameOf(tensor->element())) + (tensor->rank() == 0 ? "" : describeShape(tensor->shape()));
    }
    if (const auto* tuple = value.as<Tuple>()) {
        return fmt::format("a tuple of {}", tuple->size());
    }
    if (value.as<TypeValue>() != nullptr) {
        return "a type";
    }
    if (value.as<std::string>() != nullptr) {
        return "a string";
    }
    return value.as<Nothing>() != nullptr ? "a call that returns nothing" : "a function";
}

const Tensor& expectTensor(Context& context, const Value& value, std::string_view role) {
    if (const auto* tensor = value.as<Tensor>()) {
        return *tensor;
    }
    context.fail(fmt::format("{} must be a number or an array, not {}", role, context.describe(value)));
}

} // namespace arrayc::check
