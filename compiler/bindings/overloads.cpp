#include "bindings/overloads.h"

#include "bindings/parameters.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace arrayc::bindings {
namespace {

using Role = ir::Slot::Role;

class Overload {
public:
    Overload(const ir::Signature& signature, std::span<const std::string> names, bool allocates)
        : signature(signature), names(names), allocates(allocates) {
        for (size_t position = 0; position < names.size(); ++position) {
            add(position);
        }
    }

    [[nodiscard]] std::string text() const {
        const std::string type = resultTypes.empty() ? "void"
                                 : resultTypes.size() == 1
                                     ? resultTypes[0]
                                     : fmt::format("std::tuple<{}>", fmt::join(resultTypes, ", "));
        const std::string returned = results.empty() ? ""
                                     : results.size() == 1
                                         ? fmt::format("    return {};\n", results[0])
                                         : fmt::format("    return {{{}}};\n", fmt::join(moved, ", "));
        return fmt::format("\n{} {{\n"
                           "    arrayc::detail::call<{}> arrayc_the_call({}());\n"
                           "{}    arrayc_the_call.run();\n{}{}}}\n",
                           declarator(fmt::format("inline {} {}", type, signature.name), parameters), names.size(),
                           signature.describingName(), before, after, returned);
    }

private:
    void add(size_t position) {
        const ir::Slot& slot = signature.slots[position];
        const std::string& name = names[position];
        const std::string element = cTypeOf(slot.element);
        const std::string value = fmt::format("arrayc_the_call.values[{}]", position);
        if (slot.role == Role::Size || slot.role == Role::Strides) {
            return;
        }
        if (!slot.dimensions.empty()) {
            addArray(position);
        } else if (slot.isParameter()) {
            parameters.push_back(fmt::format("{} {}", element, name));
            before += assignment(value, slot, slot.isByValue() ? name : "&" + name);
        } else {
            before += fmt::format("    {} {}{{}};\n", element, name) + assignment(value, slot, "&" + name);
            if (slot.role == Role::Length && allocates) {
                after += fmt::format("    {}.truncate({});\n", names[position - 1], name);
            } else {
                addResult(element, name, name);
            }
        }
    }

    void addArray(size_t position) {
        const ir::Slot& slot = signature.slots[position];
        const std::string& name = names[position];
        const std::string kind =
            fmt::format("<{}{}, {}>", isReadOnly(slot) ? "const " : "", cTypeOf(slot.element), slot.dimensions.size());
        if (slot.role == Role::Output && allocates) {
            before += fmt::format("    auto {} = arrayc_the_call.allocate{}({});\n", name, kind, position);
            addResult("arrayc::array" + kind, name, fmt::format("std::move({})", name));
        } else {
            parameters.push_back(fmt::format("arrayc::view{} {}", kind, name));
            before += fmt::format("    arrayc_the_call.pass({}, {});\n", position, name);
        }
    }

    void addResult(std::string type, const std::string& name, std::string inTuple) {
        moved.push_back(std::move(inTuple));
        resultTypes.push_back(std::move(type));
        results.push_back(name);
    }

    const ir::Signature& signature;
    std::span<const std::string> names;
    bool allocates;
    std::vector<std::string> parameters;
    std::vector<std::string> resultTypes;
    std::vector<std::string> results;
    /// The same as they go into a tuple.
    std::vector<std::string> moved;
    /// The statements on each side of the call.
    std::string before;
    std::string after;
};

} // namespace

std::string overloadsOf(const ir::Signature& signature, std::span<const std::string> names) {
    // It would have the very parameters of the C function.
    if (std::ranges::all_of(signature.slots, &ir::Slot::isByValue)) {
        return "";
    }
    const auto isArrayResult = [](const ir::Slot& slot) {
        return slot.role == Role::Output && !slot.dimensions.empty();
    };
    return Overload(signature, names, false).text() +
           (std::ranges::any_of(signature.slots, isArrayResult) ? Overload(signature, names, true).text() : "");
}

} // namespace arrayc::bindings
