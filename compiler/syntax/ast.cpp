#include "syntax/ast.h"

#include <array>

namespace arrayc::ast {

std::string_view spelling(UnaryOperator op) {
    constexpr auto inOrder = std::to_array<std::string_view>({"-", "+", "~", "not"});
    static_assert(inOrder.size() == static_cast<size_t>(UnaryOperator::Not) + 1);
    return inOrder[static_cast<size_t>(op)];
}

std::string_view spelling(BinaryOperator op) {
    constexpr auto inOrder =
        std::to_array<std::string_view>({"+",  "-",  "*", "@",  "/", "//", "%",  "**", "&",   "|", "^",
                                         "<<", ">>", "<", "<=", ">", ">=", "==", "!=", "and", "or"});
    static_assert(inOrder.size() == static_cast<size_t>(BinaryOperator::Or) + 1);
    return inOrder[static_cast<size_t>(op)];
}

} // namespace arrayc::ast
