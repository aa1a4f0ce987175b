#include "syntax/dump.h"

#include "syntax/lexer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace arrayc::syntax {
namespace {

using namespace ast;

std::string_view classOf(TokenKind kind) {
    switch (kind) {
    case TokenKind::End:
        return "end";
    case TokenKind::Newline:
        return "newline";
    case TokenKind::Invalid:
        return "invalid";
    case TokenKind::Name:
        return "name";
    case TokenKind::Number:
        return "number";
    case TokenKind::String:
        return "string";
    default:
        return isKeyword(kind) ? "keyword" : "symbol";
    }
}

/// Each `show` gives the text of one kind of node. An absent expression is `_`.
class TreePrinter {
public:
    explicit TreePrinter(const File& file) : file(file) {}

    std::string run() {
        std::string text;
        for (const Import& import : file.imports) {
            text += fmt::format("import {:?}\n", import.path);
        }
        for (const Constant& constant : file.constants) {
            text += fmt::format("const {} = {}\n", constant.name.text, show(constant.value));
        }
        for (const Function& function : file.functions) {
            if (function.linkage != Linkage::Lambda) {
                text += show(function) + "\n";
            }
        }
        for (const Schedule& schedule : file.schedules) {
            text += fmt::format("schedule {}{}\n", schedule.function.text, showBlock(schedule.lines));
        }
        return text;
    }

private:
    const File& file;
    size_t indentation = 0;

    template <typename Item>
    std::string showAll(const std::vector<Item>& items, std::string_view separator = " ") {
        std::vector<std::string> texts;
        texts.reserve(items.size());
        for (const Item& item : items) {
            texts.push_back(show(item));
        }
        return fmt::format("{}", fmt::join(texts, separator));
    }

    template <typename Item>
    std::string showBlock(const std::vector<Item>& items) {
        llvm::SaveAndRestore deeper(indentation, indentation + 2);
        std::string lineStart = "\n" + std::string(indentation, ' ');
        return items.empty() ? "" : lineStart + showAll(items, lineStart);
    }

    /// `(head items...)`
    template <typename Item>
    std::string showForm(std::string_view head, const std::vector<Item>& items) {
        return fmt::format("({}{}{})", head, items.empty() ? "" : " ", showAll(items));
    }

    static std::string labelled(const Identifier& name, std::string_view separator, const std::string& text) {
        return name.text.empty() ? text : fmt::format("{}{}{}", name.text, separator, text);
    }

    std::string show(ExprId id) {
        return id ? std::visit([this](const auto& node) { return this->show(node); }, file[id].node) : "_";
    }
    static std::string show(const Identifier& node) { return node.text; }
    static std::string show(const IntegerLiteral& node) { return llvm::toString(node.value, 10, false); }
    static std::string show(const FloatLiteral& node) {
        std::string text = fmt::format("{}", node.value);
        return text + (text.find_first_of(".e") == std::string::npos ? ".0" : "") + (node.imaginary ? "j" : "");
    }
    static std::string show(const BoolLiteral& node) { return node.value ? "true" : "false"; }
    static std::string show(const StringLiteral& node) { return fmt::format("{:?}", node.value); }
    static std::string show(const None& /*node*/) { return "none"; }
    static std::string show(const Ellipsis& /*node*/) { return "..."; }
    static std::string show(const Name& node) { return node.text; }
    std::string show(const Slice& node) { return showForm<ExprId>("slice", {node.start, node.stop, node.step}); }
    std::string show(const Unary& node) { return showForm<ExprId>(spelling(node.op), {node.operand}); }
    std::string show(const Binary& node) { return showForm<ExprId>(spelling(node.op), {node.left, node.right}); }
    std::string show(const Comparison::Link& node) { return fmt::format("{} {}", spelling(node.op), show(node.right)); }
    std::string show(const Comparison& node) { return showForm("compare " + show(node.first), node.links); }
    std::string show(const Conditional& node) {
        return showForm<ExprId>("if", {node.condition, node.whenTrue, node.whenFalse});
    }
    std::string show(const Argument& node) { return labelled(node.name, "=", show(node.value)); }
    std::string show(const Call& node) { return showForm("call " + show(node.callee), node.arguments); }
    std::string show(const Index& node) { return showForm("index " + show(node.base), node.items); }
    std::string show(const Member& node) { return fmt::format("(. {} {})", show(node.base), node.name.text); }
    std::string show(const Tuple& node) { return showForm("tuple", node.items); }
    std::string show(const ArrayLiteral& node) { return showForm("array", node.items); }
    std::string show(const Range& node) {
        return showForm<ExprId>("range " + node.variable.text, {node.low, node.high, node.step});
    }
    std::string show(const Comprehension& node) { return showForm("comprehension " + show(node.element), node.ranges); }
    std::string show(const Generator& node) {
        return fmt::format("(generator {} {} {})", show(node.element), showAll(node.ranges), show(node.filter));
    }
    std::string show(const Lambda& node) { return fmt::format("({})", show(file[node.function])); }

    std::string show(StmtId id) {
        return std::visit([this](const auto& node) { return this->show(node); }, file[id].node);
    }
    std::string show(const Declare::Target& node) {
        return node.name.text + (node.type ? ": " + show(*node.type) : "");
    }
    std::string show(const Declare& node) {
        return fmt::format("{} {} = {}", node.isVariable ? "var" : "let", showAll(node.targets, ", "),
                           show(node.value));
    }
    std::string show(const Assign& node) {
        return fmt::format("{} {}= {}", showAll(node.targets, ", "), node.op ? spelling(*node.op) : "",
                           show(node.value));
    }
    std::string show(const If& node) {
        std::string text = fmt::format("if {}{}", show(node.condition), showBlock(node.then));
        if (node.otherwise.empty()) {
            return text;
        }
        bool continuesChain = node.otherwise.size() == 1 && std::holds_alternative<If>(file[node.otherwise[0]].node);
        return fmt::format("{}\n{:{}}else{}", text, "", indentation,
                           continuesChain ? " " + show(node.otherwise[0]) : showBlock(node.otherwise));
    }
    std::string show(const For& node) {
        return fmt::format("{}{} {}{}", node.unchecked ? "@unchecked " : "", node.parallel ? "parfor" : "for",
                           showAll(node.ranges), showBlock(node.body));
    }
    std::string show(const While& node) {
        return fmt::format("while {}{}", show(node.condition), showBlock(node.body));
    }
    static std::string show(const Break& /*node*/) { return "break"; }
    static std::string show(const Continue& /*node*/) { return "continue"; }
    std::string show(const Return& node) { return "return " + show(node.value); }
    std::string show(const Assert& node) { return fmt::format("assert {} {:?}", show(node.condition), node.message); }
    std::string show(const CallStatement& node) { return show(node.call); }

    std::string show(const Dimension& node) { return labelled(node.length, " <= ", show(node.extent)); }
    std::string show(const Type& node) {
        return show(node.element) + (node.dimensions.empty() ? "" : "[" + showAll(node.dimensions, ", ") + "]");
    }
    std::string show(const Attribute& node) {
        return "@" + node.name.text + (node.arguments.empty() ? " " : "(" + showAll(node.arguments) + ") ");
    }
    std::string show(const Parameter& node) {
        return fmt::format("{}{}{}{}", showAll(node.attributes, ""), node.inout ? "inout " : "", node.name.text,
                           node.type ? ": " + show(*node.type) : "");
    }
    std::string show(const Result& node) { return labelled(node.name, ": ", show(node.type)); }
    std::string show(const TypeParameter& node) { return labelled(node.name, ": ", showAll(node.choices, " | ")); }
    std::string show(const Function& node) {
        std::string text = showAll(node.attributes, "");
        text += node.linkage == Linkage::Export ? "export " : "";
        text += node.linkage == Linkage::Extern ? "extern " : "";
        text += "fn " + node.name.text;
        text += node.typeParameters.empty() ? "" : "<" + showAll(node.typeParameters, ", ") + ">";
        text += "(" + showAll(node.parameters, ", ") + ")";
        text += node.results.empty() ? "" : " -> (" + showAll(node.results, ", ") + ")";
        return text + showBlock(node.body);
    }
    std::string show(const Schedule::Directive& node) { return showForm(node.name.text, node.arguments); }
    std::string show(const Schedule::Line& node) { return node.stage.text + " " + showAll(node.directives); }
};

} // namespace

std::string dumpTokens(const Sources& sources, FileId file, Diagnostics& diagnostics) {
    std::string text;
    // Columns are counted on from the token before, since locating each token of a long line is quadratic.
    Span last{file, 0, 0};
    LineColumn place{1, 1};
    for (const Token& token : tokenize(sources, file, diagnostics)) {
        if (token.startsLine) {
            place = sources.locate(token.span);
        } else {
            place.column += llvm::count_if(sources.text({file, last.begin, token.span.begin}), startsCharacter);
        }
        last = token.span;
        std::string_view spelt = sources.text(token.span);
        text += fmt::format("{}:{} {}{}{}\n", place.line, place.column, classOf(token.kind), spelt.empty() ? "" : " ",
                            spelt);
    }
    return text;
}

std::string dumpTree(const ast::File& file) {
    return TreePrinter(file).run();
}

} // namespace arrayc::syntax
