#include "syntax/descent.h"
#include "syntax/literals.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace arrayc::syntax {
namespace {

using Kind = TokenKind;
using ast::ExprId;

constexpr std::string_view rangeForm = "a range is written 'i in 0..n' or 'i in lo..hi step s'";

/// The precedence of a token as a binary operator.
std::optional<Precedence> precedenceOf(Kind kind) {
    switch (kind) {
    case Kind::Or:
        return Precedence::Or;
    case Kind::And:
        return Precedence::And;
    case Kind::Less:
    case Kind::LessEqual:
    case Kind::Greater:
    case Kind::GreaterEqual:
    case Kind::Equal:
    case Kind::NotEqual:
        return Precedence::Comparison;
    case Kind::Bar:
        return Precedence::BitOr;
    case Kind::Caret:
        return Precedence::BitXor;
    case Kind::Ampersand:
        return Precedence::BitAnd;
    case Kind::ShiftLeft:
    case Kind::ShiftRight:
        return Precedence::Shift;
    case Kind::Plus:
    case Kind::Minus:
        return Precedence::Sum;
    case Kind::Star:
    case Kind::At:
    case Kind::Slash:
    case Kind::SlashSlash:
    case Kind::Percent:
        return Precedence::Product;
    case Kind::StarStar:
        return Precedence::Power;
    default:
        return std::nullopt;
    }
}

/// Operators group to the left, but `**` groups to the right and lets its exponent have a sign.
Precedence rightOperandOf(Precedence precedence) {
    return precedence == Precedence::Power ? Precedence::Prefix
                                           : static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

std::optional<ast::UnaryOperator> unaryOperator(Kind kind) {
    switch (kind) {
    case Kind::Minus:
        return ast::UnaryOperator::Negate;
    case Kind::Plus:
        return ast::UnaryOperator::Plus;
    case Kind::Tilde:
        return ast::UnaryOperator::Invert;
    case Kind::Not:
        return ast::UnaryOperator::Not;
    default:
        return std::nullopt;
    }
}

} // namespace

ExprId Parser::expressionList() {
    Span start = cursor.peek().span;
    std::vector<ExprId> items;
    do {
        items.push_back(expression());
    } while (cursor.accept(Kind::Comma));
    return items.size() == 1 ? items[0] : addExpression(start, ast::Tuple{std::move(items)});
}

ExprId Parser::expression() {
    auto level = nest();
    // `a if p else b if q else c` groups to the right. It is gathered in a loop, as a chain and not as nesting.
    struct Arm {
        Span start;
        ExprId value;
        ExprId condition;
    };
    std::vector<Arm> arms;
    Span start = cursor.peek().span;
    ExprId value = operation(Precedence::Or);
    while (cursor.accept(Kind::If)) {
        arms.push_back({start, value, operation(Precedence::Or)});
        cursor.expect(Kind::Else, "a choice has two arms: 'a if condition else b'");
        start = cursor.peek().span;
        value = operation(Precedence::Or);
    }
    for (const Arm& arm : llvm::reverse(arms)) {
        value = addExpression(arm.start, ast::Conditional{arm.condition, arm.value, value});
    }
    return value;
}

ExprId Parser::operation(Precedence loosest) {
    Span start = cursor.peek().span;
    ExprId left = prefix(loosest);
    while (true) {
        std::optional<Precedence> precedence = precedenceOf(cursor.peek().kind);
        if (!precedence || *precedence < loosest) {
            return left;
        }
        if (*precedence == Precedence::Comparison) {
            left = comparison(start, left);
            continue;
        }
        const Token& token = cursor.take();
        auto level = nest();
        ExprId right = operation(rightOperandOf(*precedence));
        left = addExpression(start, ast::Binary{*binaryOperator(token.kind), token.span, left, right});
    }
}

ExprId Parser::comparison(Span start, ExprId first) {
    ast::Comparison chain{.first = first};
    while (precedenceOf(cursor.peek().kind) == Precedence::Comparison) {
        const Token& token = cursor.take();
        chain.links.push_back({*binaryOperator(token.kind), token.span, operation(Precedence::BitOr)});
        // Each link is evaluated only if those before it hold, so for later phases it is one level deeper.
        adopt(start.begin);
    }
    return addExpression(start, std::move(chain));
}

ExprId Parser::prefix(Precedence loosest) {
    std::optional<ast::UnaryOperator> op = unaryOperator(cursor.peek().kind);
    if (!op) {
        return postfix();
    }
    Span start = cursor.take().span;
    Precedence precedence = op == ast::UnaryOperator::Not ? Precedence::Not : Precedence::Prefix;
    if (precedence < loosest) {
        cursor.fail(start, "'not' binds more loosely than the operator before it", "write '(not ...)'");
    }
    auto level = nest();
    ExprId operand = operation(precedence);
    return addExpression(start, ast::Unary{*op, operand});
}

ExprId Parser::postfix() {
    Span start = cursor.peek().span;
    ExprId base = primary();
    while (true) {
        if (cursor.at(Kind::OpenParenthesis)) {
            base = addExpression(start, ast::Call{base, arguments()});
        } else if (cursor.at(Kind::OpenBracket)) {
            base = addExpression(start, ast::Index{base, indexItems()});
        } else if (cursor.accept(Kind::Dot)) {
            base = addExpression(start, ast::Member{base, cursor.expectName("the name of a property")});
        } else {
            return base;
        }
    }
}

ExprId Parser::primary() {
    const Token& token = cursor.peek();
    switch (token.kind) {
    case Kind::Name:
        return addExpression(cursor.take().span, ast::Name{std::string(cursor.text(token))});
    case Kind::Number:
        return number();
    case Kind::String:
        return addExpression(token.span, ast::StringLiteral{string()});
    case Kind::True:
    case Kind::False:
        return addExpression(cursor.take().span, ast::BoolLiteral{token.kind == Kind::True});
    case Kind::None:
        return addExpression(cursor.take().span, ast::None{});
    case Kind::OpenParenthesis:
        return parenthesized();
    case Kind::OpenBracket:
        return arrayOrComprehension();
    case Kind::Fn:
        return lambda();
    case Kind::OpenBrace:
        cursor.failExpected("an expression", "an array is written in square brackets: [1, 2, 3]");
    case Kind::If:
        cursor.failExpected("an expression", token.startsLine ? "" : "a choice is written 'a if condition else b'");
    default:
        cursor.failExpected("an expression");
    }
}

ExprId Parser::number() {
    const Token& token = cursor.take();
    auto value = readNumber(cursor.text(token));
    if (auto* integer = std::get_if<ast::IntegerLiteral>(&value)) {
        return addExpression(token.span, std::move(*integer));
    }
    return addExpression(token.span, std::get<ast::FloatLiteral>(value));
}

std::string Parser::string() {
    return std::get<std::string>(readString(cursor.text(cursor.take())));
}

ExprId Parser::parenthesized() {
    Span start = cursor.peek().span;
    std::vector<ExprId> items;
    bool hasComma = false;
    list(Kind::OpenParenthesis, [&](size_t) {
        items.push_back(expression());
        hasComma = hasComma || cursor.at(Kind::Comma);
        if (cursor.at(Kind::For) && !cursor.peek().startsLine) {
            cursor.fail(cursor.peek().span, "a generator must stand directly in a reduction's parentheses",
                        "write 'sum(e for i in 0..n)' or 'std(e for i in 0..n, ddof=1)', or make an array with "
                        "'[e for i in 0..n]'");
        }
    });
    if (items.empty()) {
        cursor.fail(cursor.since(start), "there is nothing between these parentheses", "a tuple is written '(a, b)'");
    }
    return hasComma ? addExpression(start, ast::Tuple{std::move(items)}) : items[0];
}

ExprId Parser::arrayOrComprehension() {
    Span start = cursor.peek().span;
    std::vector<ExprId> items;
    std::vector<ast::Range> loops;
    list(Kind::OpenBracket, [&](size_t before) {
        if (!loops.empty()) {
            cursor.failExpected("another range or ']'", std::string(rangeForm));
        }
        items.push_back(expression());
        if (!cursor.at(Kind::For)) {
            return;
        }
        if (before > 0) {
            cursor.fail(cursor.peek().span, "a comprehension has one element before 'for'",
                        "for several arrays at once, write '[(a, b) for i in 0..n]'");
        }
        cursor.take();
        loops = ranges();
        if (cursor.at(Kind::If)) {
            cursor.fail(cursor.peek().span, "a comprehension cannot leave elements out",
                        "filter with a mask, as in 'a[a > 0]', or reduce a generator: 'sum(e for i in 0..n if c)'");
        }
    });
    if (items.empty()) {
        cursor.fail(cursor.since(start), "an array literal needs at least one element",
                    "an empty array is written 'zeros(f64[0])'");
    }
    return loops.empty() ? addExpression(start, ast::ArrayLiteral{std::move(items)})
                         : addExpression(start, ast::Comprehension{items[0], std::move(loops)});
}

std::vector<ast::Argument> Parser::arguments() {
    std::vector<ast::Argument> all;
    bool onlyNamed = false;
    list(Kind::OpenParenthesis, [&](size_t) {
        Span start = cursor.peek().span;
        ast::Argument argument;
        if (cursor.at(Kind::Name) && cursor.peek(1).kind == Kind::Assign) {
            argument.name = cursor.expectName("a name");
            cursor.take();
        } else if (cursor.at(Kind::Inout)) {
            cursor.fail(start, "'inout' is not repeated at the call", "pass the array alone");
        }
        argument.value = expression();
        bool isNamed = !argument.name.text.empty();
        if (onlyNamed && !isNamed) {
            cursor.fail(cursor.since(start), "only named arguments can follow a named argument or a generator",
                        "move it to the front, or name it, as in 'axis=0'");
        }
        if (cursor.at(Kind::For) && !cursor.peek().startsLine && isNamed) {
            cursor.fail(cursor.peek().span, "a generator cannot be a named argument",
                        "make it an array: '[e for i in 0..n]'");
        }
        if (!isNamed && cursor.accept(Kind::For)) {
            argument.value = generator(start, argument.value);
            onlyNamed = true;
        }
        onlyNamed = onlyNamed || isNamed;
        all.push_back(std::move(argument));
    });
    return all;
}

std::vector<ExprId> Parser::positionalArguments() {
    std::vector<ExprId> all;
    list(Kind::OpenParenthesis, [&](size_t) { all.push_back(expression()); });
    return all;
}

ExprId Parser::generator(Span start, ExprId element) {
    ast::Generator node{.element = element, .ranges = ranges()};
    if (cursor.accept(Kind::If)) {
        auto level = nest();
        node.filter = operation(Precedence::Or);
    }
    return addExpression(start, std::move(node));
}

std::vector<ExprId> Parser::indexItems() {
    Span start = cursor.peek().span;
    std::vector<ExprId> items;
    list(Kind::OpenBracket, [&](size_t) { items.push_back(indexItem()); });
    if (items.empty()) {
        cursor.fail(cursor.since(start), "there is no index between these brackets",
                    "the whole array is 'a' or 'a[:]'");
    }
    return items;
}

ExprId Parser::indexItem() {
    Span start = cursor.peek().span;
    if (cursor.accept(Kind::Ellipsis)) {
        return addExpression(start, ast::Ellipsis{});
    }
    auto optionalPart = [&] {
        return cursor.at(Kind::Colon) || cursor.at(Kind::Comma) || cursor.at(Kind::CloseBracket) ||
                       cursor.at(Kind::CloseParenthesis)
                   ? ExprId{}
                   : expression();
    };
    ast::Slice slice{.start = cursor.at(Kind::Colon) ? ExprId{} : expression()};
    if (!cursor.accept(Kind::Colon)) {
        return slice.start;
    }
    slice.stop = optionalPart();
    if (cursor.accept(Kind::Colon)) {
        slice.step = optionalPart();
    }
    return addExpression(start, slice);
}

std::vector<ast::Range> Parser::ranges() {
    std::vector<ast::Range> all = {range()};
    while (cursor.at(Kind::Comma) && cursor.peek(2).kind == Kind::In) {
        cursor.take();
        all.push_back(range());
    }
    if (cursor.at(Kind::For)) {
        cursor.fail(cursor.peek().span, "several ranges share one 'for'", "write 'for i in 0..n, j in 0..m'");
    }
    return all;
}

ast::Range Parser::range() {
    auto level = nest();
    if (cursor.at(Kind::OpenParenthesis)) {
        cursor.failExpected("the name of the loop's variable", std::string(rangeForm));
    }
    ast::Range result{.variable = cursor.expectName("the name of the loop's variable")};
    cursor.expect(Kind::In, std::string(rangeForm));
    result.low = operation(Precedence::BitOr);
    cursor.expect(Kind::DotDot, fmt::format("{}; to visit an array, index it with 'i in 0..len(a)'", rangeForm));
    result.high = operation(Precedence::BitOr);
    if (cursor.atWord("step")) {
        cursor.take();
        result.step = operation(Precedence::BitOr);
    }
    return result;
}

} // namespace arrayc::syntax
