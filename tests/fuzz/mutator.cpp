#include "mutator.h"

#include "check/builtins.h"
#include "syntax/lexer.h"
#include "syntax/parser.h"
#include "vocabulary.h"

#include <random>
#include <ranges>

namespace arrayc::fuzz {
namespace {

using syntax::Token;
using syntax::TokenKind;

/// Where the parts of a program are, as far as it parses.
struct Outline {
    explicit Outline(std::string_view program) : file(sources.add("", std::string(program))) {
        Diagnostics ignored;
        tokens = syntax::tokenize(sources, file, ignored);
        const ast::File tree = syntax::parse(sources, file, ignored);
        for (const ast::Expr& expression : tree.expressions) {
            expressions.push_back(expression.span);
            if (std::holds_alternative<ast::Name>(expression.node) && isVariable(expression.span)) {
                variables.push_back(expression.span);
            }
        }
        for (const ast::Stmt& statement : tree.statements) {
            statements.push_back(statement.span);
        }
    }

    [[nodiscard]] std::string text(Span span) const { return std::string(sources.text(span)); }

    [[nodiscard]] bool isVariable(Span name) const {
        return !check::builtins().contains(text(name)) && !ir::elementNamed(text(name));
    }

    [[nodiscard]] std::string replaced(Span span, std::string_view replacement) const {
        return std::string(sources.text(file)).replace(span.begin, span.end - span.begin, replacement);
    }

    Sources sources;
    FileId file;
    std::vector<Token> tokens;
    std::vector<Span> expressions;
    std::vector<Span> statements;
    std::vector<Span> variables;
};

class Mutator {
public:
    Mutator(std::string_view program, unsigned seed) : outline(program), random(seed) {}

    std::string mutate() {
        const unsigned choice = random() % 8;
        if (choice < 2) {
            const Token token = pick(outline.tokens);
            return outline.replaced(token.span, alternativeTo(token));
        }
        if (choice < 4 && !outline.statements.empty()) {
            return rewrite(pick(outline.statements), pick(statementPatterns));
        }
        return outline.expressions.empty() ? "" : rewrite(pick(outline.expressions), pick(expressionPatterns));
    }

    std::string graft(const Outline& donor) {
        if (random() % 3 == 0 && !outline.statements.empty() && !donor.statements.empty()) {
            const Span place = pick(outline.statements);
            return outline.replaced(place, renamed(donor, pick(donor.statements)) + "\n" + outline.text(place));
        }
        if (outline.expressions.empty() || donor.expressions.empty()) {
            return "";
        }
        return outline.replaced(pick(outline.expressions), renamed(donor, pick(donor.expressions)));
    }

private:
    template <typename Range>
    std::ranges::range_value_t<Range> pick(const Range& choices) {
        return *std::next(std::begin(choices), random() % std::size(choices));
    }

    std::string oneOf(const std::vector<Span>& spans) { return spans.empty() ? "0" : outline.text(pick(spans)); }

    std::string alternativeTo(const Token& token) {
        if (token.kind == TokenKind::Name) {
            const bool isType = ir::elementNamed(outline.text(token.span)).has_value();
            return fill(isType ? 'T' : outline.isVariable(token.span) ? 'V' : 'F');
        }
        if (token.kind == TokenKind::Number) {
            return fill('N');
        }
        if (token.kind == TokenKind::Assign || token.kind == TokenKind::Update) {
            return pick(assignments);
        }
        if (token.kind == TokenKind::For || token.kind == TokenKind::Parfor) {
            return token.kind == TokenKind::For ? "parfor" : "for";
        }
        if (token.kind == TokenKind::Let || token.kind == TokenKind::Var) {
            return token.kind == TokenKind::Let ? "var" : "let";
        }
        return syntax::binaryOperator(token.kind) ? fill('O') : "";
    }

    std::string fill(char hole) {
        switch (hole) {
        case 'X':
            return oneOf(outline.expressions);
        case 'S':
            return oneOf(outline.statements);
        case 'V':
            return oneOf(outline.variables);
        case 'N':
            return pick(literals);
        case 'T':
            return pick(types);
        case 'O':
            return pick(operators);
        default:
            return pick(check::builtins() | std::views::keys);
        }
    }

    std::string rewrite(Span place, std::string_view pattern) {
        std::string text;
        for (size_t position = 0; position < pattern.size(); ++position) {
            if (pattern[position] != '$') {
                text += pattern[position];
                continue;
            }
            const char hole = pattern[++position];
            text += hole == 'E' ? outline.text(place) : fill(hole);
        }
        return outline.replaced(place, text);
    }

    /// Each of the donor's variables becomes one of this program's, the same one wherever it stands.
    std::string renamed(const Outline& donor, Span part) {
        std::map<std::string, std::string> names;
        for (const Span variable : donor.variables) {
            names.try_emplace(donor.text(variable), fill('V'));
        }
        std::string text;
        for (const Token& token : donor.tokens) {
            if (token.span.begin >= part.begin && token.span.end <= part.end) {
                const std::string word = token.kind == TokenKind::Newline ? "\n" : donor.text(token.span);
                text += (text.empty() ? "" : " ") + (names.contains(word) ? names.at(word) : word);
            }
        }
        return text;
    }

    Outline outline;
    std::mt19937 random;
};

} // namespace

std::string mutate(std::string_view program, unsigned seed) {
    return Mutator(program, seed).mutate();
}

std::string graft(std::string_view program, std::string_view donor, unsigned seed) {
    return Mutator(program, seed).graft(Outline(donor));
}

} // namespace arrayc::fuzz
