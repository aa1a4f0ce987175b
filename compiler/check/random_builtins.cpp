#include "check/builtins.h"
#include "check/operators.h"

#include <fmt/format.h>

namespace arrayc::check {

namespace {

/// `uniform` or `normal`. The prelude gives the number at each position.
Value draw(Context& context, const Arguments& arguments) {
    arguments.expect(context, 2, 2, {"stream"});
    ir::Builder& builder = context.builder;
    const TypeValue type = arguments.type(context);
    if (!ir::isFloat(type.element)) {
        context.failAt(arguments.positional[0].span,
                       fmt::format("'{}' gives f32 or f64, not {}", arguments.callee, ir::nameOf(type.element)),
                       "for whole numbers below k, write i64(uniform(f64[n], seed) * k)");
    }
    const ValueId seed = arguments.integer(context, 1);
    ValueId stream = builder.index(0);
    if (const Arguments::Item* given = arguments.option("stream")) {
        const At at(context, given->span);
        stream = expectInteger(context, given->value, "the stream");
    }
    return tabulate(context, type.shape, false, [&](const Values& indices) {
        const ValueId position = builder.position(type.shape, indices);
        return callPrelude(context, fmt::format("{}_{}", arguments.callee, ir::nameOf(type.element)),
                           Values{seed, stream, position});
    });
}

} // namespace

void addRandomBuiltins(BuiltinTable& table) {
    table["uniform"] = draw;
    table["normal"] = draw;
}

} // namespace arrayc::check
