#pragma once

#include "analysis/symbolic.h"
#include "check/stage_names.h"
#include "check/unit.h"
#include "check/value.h"
#include "support/diagnostics.h"

#include <fmt/format.h>
#include <llvm/Support/SaveAndRestore.h>

#include <functional>
#include <map>

namespace arrayc::check {

/// Thrown after an error has been reported. The checker goes on with the next statement.
struct Abandon {};

/// Thrown after the program has been reported as too large. Nothing more is checked.
struct GiveUp {};

/// Both have one shape.
struct Filtered {
    Tensor source;
    Tensor mask;
};

/// The function that is being made, and the place in the source that the checker is at.
class Context {
public:
    Context(ir::Function& function, Prelude& prelude, const Sources& sources, Diagnostics& diagnostics);

    ir::Function& function;
    /// Its span is where errors and checks point.
    ir::Builder builder;
    Prelude& prelude;
    const Sources& sources;
    /// Specialises a call of a function value. The evaluator provides it.
    std::function<Value(const Value&, const Tuple&)> call;
    /// It goes to the start of the function, and holds the constants.
    ir::RegionId prologue = function.addRegion();
    /// The tables of weak integers, in each type that they have been converted to.
    std::map<std::pair<ValueId, Element>, ValueId> convertedTables;
    /// The arrays that are `source[mask]`, by their value. A reduction of one can skip the filter.
    std::unordered_map<ValueId, Filtered> filtered;
    StageNames stages{function};
    /// The types that an export is being checked with, such as `T = f32`.
    std::string instance;
    /// Underlined in an error.
    std::vector<Span> operands;
    /// The calls of functions that are being specialised, outermost first.
    std::vector<Span> callSites;
    /// The call in the export's own body that all others are inside, if any.
    Span outermostCall;
    /// Whether a constant condition rules this code out. Its constants may then divide by zero.
    bool unreachable = false;
    /// The prelude needs no run-time checks.
    bool trusted = false;
    /// Whether this code is inside a `parfor`, in this function or in one that calls it.
    bool inParfor = false;
    /// As in `Program`.
    bool isForGpu = false;

    Diagnostic& report(Span span, std::string text);
    [[noreturn]] void fail(std::string text, std::string help = {});
    [[noreturn]] void failAt(Span span, std::string text, std::string help = {});

    /// Gives up if the function has grown too large. `steps` counts work that may leave no operation, such as a call.
    void limitGrowth(size_t steps);
    /// The same for the elements of arrays that are computed at compile time.
    void limitConstants(size_t elements);
    /// A run-time check. `message` may hold `%d` and `%u`; users' text goes through `escape` first.
    void check(ValueId condition, ir::Status status, std::string_view message, const Values& numbers = {});
    static std::string escape(std::string_view text);

    /// The region is the body of a strict export, which keeps its promise not to round differently when it is called.
    void keepStrict(ir::RegionId body);

    /// `max(value, 0)`
    ValueId extentFrom(ValueId value);
    /// Fails at run time unless the number is small enough to be an extent, so that sums of such cannot wrap.
    void limitExtent(ValueId extent);
    /// Whether two extents are equal for certain, and whether the first is no larger.
    bool same(ValueId left, ValueId right);
    bool isAtMost(ValueId left, ValueId right);
    /// By how much two extents differ whenever neither is empty, if that is a constant other than 0.
    std::optional<uint64_t> certainDifference(ValueId left, ValueId right);

    /// Lets messages call the value by a name.
    void name(ValueId value, const std::string& text) { names.try_emplace(value, text); }
    /// `[h, w - 2]`
    std::string describeShape(const Values& shape);
    /// `f32[n]`, `a tuple`, ...
    std::string describe(const Value& value);

private:
    Diagnostics& diagnostics;
    size_t stepsTaken = 0;
    size_t constantElements = 0;
    analysis::Symbolic wrapping;
    analysis::Symbolic ideal;
    std::unordered_map<ValueId, std::string> names;
};

/// Points errors and checks at `span` until the end of the scope.
class At {
public:
    At(Context& context, Span span, std::vector<Span> operands = {})
        : span(context.builder.span, span), operands(context.operands, std::move(operands)) {}

private:
    llvm::SaveAndRestore<Span> span;
    llvm::SaveAndRestore<std::vector<Span>> operands;
};

/// Fails unless the value is a scalar or an array. `role` says what it is for, such as "an index".
const Tensor& expectTensor(Context& context, const Value& value, std::string_view role);

} // namespace arrayc::check
