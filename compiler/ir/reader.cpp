#include "ir/reader.h"

#include "ir/fold.h"
#include "ir/scanner.h"
#include "ir/spelling.h"
#include "ir/verifier.h"
#include "support/names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>

namespace arrayc::ir {
namespace {

/// The passes recurse once for each level. A call nests its body, so this is far above the limit for source text.
constexpr int deepestRegion = 10'000;

/// Sets `value` if the word is one of `all`.
template <size_t Count, typename Enumeration>
bool lookUp(const std::array<std::string_view, Count>& all, std::string_view word, Enumeration& value) {
    const auto* found = std::ranges::find(all, word);
    value = found == all.end() ? value : static_cast<Enumeration>(found - all.begin());
    return found != all.end();
}

/// Reads one function.
class Reader {
public:
    explicit Reader(Scanner& scanner) : scanner(scanner) {}

    Function run() {
        if (!scanner.acceptWord("fn")) {
            scanner.failExpected("'fn'");
        }
        if (scanner.accept('.')) {
            choose(spelling::floatModes, function.floatMode);
        }
        function.signature.name = requireName(scanner.word("the name of the function"));
        function.signature.span = scanner.last();
        function.signature.comment = scanner.peek() == '"' ? scanner.string() : "";
        scanner.expect('(');
        for (scanner.skipBlankLines(); !scanner.accept(')'); scanner.endLine()) {
            parameter(Function::body);
            scanner.expect('=');
            function.signature.slots.push_back(slot());
        }
        body(Function::body);
        scanner.endLine();
        if (const std::optional<Problem> problem = verifyWhole(function)) {
            throw Misread{problem->span, problem->text};
        }
        return std::move(function);
    }

private:
    struct Definition {
        std::string name;
        Span span;
        Type type;
    };

    template <size_t Count, typename Enumeration>
    void choose(const std::array<std::string_view, Count>& all, Enumeration& value) {
        const std::string choices = fmt::format("one of {}", fmt::join(all, ", "));
        if (!lookUp(all, scanner.word(choices), value)) {
            scanner.fail("expected " + choices);
        }
    }

    /// It may go into C code. A result has an empty one.
    [[nodiscard]] std::string requireName(std::string_view text) const {
        if (!text.empty() && !isName(text)) {
            scanner.fail("a name has only letters, digits and '_', and starts with no digit");
        }
        return std::string(text);
    }

    void commaSeparated(llvm::function_ref<void()> item) {
        do {
            item();
        } while (scanner.accept(','));
    }

    Slot slot() {
        Slot slot;
        choose(spelling::slotRoles, slot.role);
        slot.name = requireName(scanner.string());
        slot.element = element();
        if (scanner.accept('[')) {
            commaSeparated([&] { slot.dimensions.push_back(scanner.string()); });
            scanner.expect(']');
        }
        if (scanner.peek() == '"') {
            commaSeparated([&] { attribute(slot); });
        }
        return slot;
    }

    void attribute(Slot& slot) {
        const std::string text = scanner.string();
        llvm::StringRef bytes = text;
        if (text == "@strided" || text == "@colmajor") {
            slot.layout = text == "@strided" ? Slot::Layout::Strided : Slot::Layout::ColumnMajor;
        } else if (!bytes.consume_front("@align(") || !bytes.consume_back(")") ||
                   bytes.getAsInteger(10, slot.alignment) || slot.alignment < 1 ||
                   !llvm::isPowerOf2_64(slot.alignment)) {
            scanner.fail("expected @strided, @colmajor, or @align with a power of two");
        }
    }

    Element element() {
        const std::string_view name = scanner.word("a type");
        const std::optional<Element> known = name == nameOf(Element::Pointer) ? Element::Pointer : elementNamed(name);
        if (!known) {
            scanner.fail(fmt::format("unknown type '{}'", name));
        }
        return *known;
    }

    template <typename Integer>
    Integer integer(Integer lowest, Integer highest) {
        Integer value = 0;
        if (llvm::StringRef(scanner.number()).getAsInteger(10, value) || value < lowest || value > highest) {
            scanner.fail(fmt::format("expected a whole number from {} to {}", lowest, highest));
        }
        return value;
    }

    Definition definition() {
        scanner.expect('%');
        Definition defined = {std::string(scanner.word("the name of a value")), scanner.last()};
        scanner.expect(':');
        defined.type = Type::scalar(element());
        if (scanner.accept('[')) {
            if (!scanner.acceptWord("rank")) {
                scanner.failExpected("'rank'");
            }
            // The parts of complex numbers may be one more axis.
            defined.type = Type::array(defined.type.element, integer(0, maximumRank + 1));
            scanner.expect(']');
        }
        return defined;
    }

    void define(const Definition& defined, ValueId value) {
        if (!values.try_emplace(defined.name, value).second) {
            throw Misread{defined.span, fmt::format("%{} is defined twice", defined.name)};
        }
    }

    void parameter(RegionId region) {
        const Definition defined = definition();
        define(defined, function.addParameter(region, defined.type));
    }

    /// In decimal, or its bits in hexadecimal.
    ValueId floatLiteral(Type type) {
        llvm::StringRef text = scanner.number();
        if (uint64_t bits = 0; text.consume_front("0x") && !text.getAsInteger(16, bits)) {
            return function.constant(type, bits);
        }
        llvm::APFloat real(partOf(type.element) == Element::F32 ? llvm::APFloat::IEEEsingle()
                                                                : llvm::APFloat::IEEEdouble());
        if (llvm::errorToBool(real.convertFromString(text, llvm::APFloat::rmNearestTiesToEven).takeError())) {
            scanner.fail("expected a number");
        }
        return function.constant(type, real.bitcastToAPInt().getZExtValue());
    }

    ValueId literal(Element kind) {
        const Type type = Type::scalar(kind);
        if (isInexact(kind)) {
            return floatLiteral(type);
        }
        if (isSigned(kind)) {
            return function.constant(type, integer(lowestOf(kind), static_cast<int64_t>(highestOf(kind))));
        }
        return function.constant(type, integer<uint64_t>(0, kind == Element::Pointer ? 0 : highestOf(kind)));
    }

    ValueId operand() {
        if (scanner.accept('%')) {
            const std::string name(scanner.word("the name of a value"));
            if (!values.contains(name)) {
                scanner.fail(fmt::format("%{} is not defined before here", name));
            }
            return values.at(name);
        }
        for (const bool truth : {false, true}) {
            if (scanner.acceptWord(truth ? "true" : "false")) {
                return function.constant(Type::scalar(Element::Bool), truth ? 1 : 0);
            }
        }
        if (!llvm::isAlpha(scanner.peek())) {
            return literal(Element::I64);
        }
        const Element kind = element();
        scanner.expect('(');
        const ValueId value = literal(kind);
        scanner.expect(')');
        return value;
    }

    Values operands() {
        Values all;
        if (!scanner.atLineEnd() && scanner.peek() != '(' && scanner.peek() != '{') {
            commaSeparated([&] { all.push_back(operand()); });
        }
        return all;
    }

    Opcode opcode() {
        const std::string_view name = scanner.word("an operation, 'yield' or '}'");
        const std::optional<Opcode> code = opcodeNamed(name);
        if (!code) {
            scanner.fail(fmt::format("unknown operation '{}'", name));
        }
        if (isLowered(*code)) {
            scanner.fail(fmt::format("'{}' belongs to scheduled or lowered IR, which cannot be read back", name));
        }
        return *code;
    }

    void attribute(Op& op) {
        const std::string_view word = scanner.word("an attribute");
        const bool reduces = isLoop(op.code) || op.code == Opcode::Accumulate;
        if (Reducer reducer{}; reduces && lookUp(spelling::reducers, word, reducer)) {
            op.reducers.push_back(reducer);
        } else if (isPure(op.code) && (word == "exact" || word == "strict")) {
            (word == "exact" ? op.exact : op.strict) = true;
        } else if (word == "number") {
            scanner.expect('(');
            op.number = integer(INT32_MIN, INT32_MAX);
            scanner.expect(')');
        } else if (!(op.code == Opcode::Loop && lookUp(spelling::orders, word, op.order)) &&
                   !(op.code == Opcode::View && lookUp(spelling::roles, word, op.role)) &&
                   !(op.code == Opcode::Check && lookUp(spelling::statuses, word, op.status))) {
            scanner.fail(fmt::format("'{}' has no attribute '{}'", infoOf(op.code).name, word));
        }
    }

    Label label() {
        Label label = {requireName(scanner.word("the name of a stage"))};
        scanner.expect('.');
        label.loop = requireName(scanner.word("the name of a loop"));
        return label;
    }

    RegionId region() {
        const RegionId id = function.addRegion();
        if (scanner.accept('(')) {
            commaSeparated([&] { parameter(id); });
            scanner.expect(')');
        }
        body(id);
        return id;
    }

    OpId operation() {
        std::vector<Definition> results;
        if (scanner.peek() == '%') {
            commaSeparated([&] { results.push_back(definition()); });
            scanner.expect('=');
        }
        Op op = {.code = opcode(), .span = scanner.last()};
        while (scanner.accept('.')) {
            attribute(op);
        }
        op.text = scanner.peek() == '"' ? scanner.string() : "";
        if (op.code == Opcode::Extern) {
            op.text = requireName(op.text);
        }
        while (scanner.accept('@')) {
            op.plan.labels.push_back(label());
        }
        op.operands = operands();
        if (!scanner.atLineEnd()) {
            do {
                op.regions.push_back(region());
            } while (scanner.acceptWord("else"));
        }
        if (op.code == Opcode::If && op.regions.size() == 1) {
            op.regions.push_back(function.addRegion());
        }
        const OpId id = function.addOp(std::move(op));
        for (const Definition& defined : results) {
            define(defined, function.addResult(id, defined.type));
        }
        return id;
    }

    void body(RegionId id) {
        scanner.expect('{');
        if (++depth > deepestRegion) {
            scanner.fail(fmt::format("more than {} regions are inside each other here", deepestRegion));
        }
        for (scanner.skipBlankLines(); !scanner.accept('}'); scanner.endLine()) {
            if (scanner.acceptWord("yield")) {
                function[id].yields = operands();
                scanner.endLine();
                scanner.expect('}');
                break;
            }
            function[id].ops.push_back(operation());
        }
        --depth;
    }

    Scanner& scanner;
    Function function;
    std::map<std::string, ValueId> values;
    int depth = 0;
};

} // namespace

std::vector<Function> read(const Sources& sources, FileId file, Diagnostics& diagnostics) {
    Scanner scanner(sources, file);
    std::vector<Function> functions;
    try {
        for (scanner.skipBlankLines(); !scanner.atLineEnd();) {
            functions.push_back(Reader(scanner).run());
        }
    } catch (const Misread& error) {
        diagnostics.error(error.span, error.text);
        return {};
    }
    return functions;
}

} // namespace arrayc::ir
