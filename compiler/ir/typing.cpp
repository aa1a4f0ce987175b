#include "ir/typing.h"

#include <algorithm>
#include <utility>

namespace arrayc::ir {
namespace {

using enum Opcode;
using Types = std::vector<Type>;

constexpr Type indexType = {.element = Element::I64};
constexpr Type truthType = {.element = Element::Bool};
constexpr Type pointerType = {.element = Element::Pointer};

bool isReal(Element element) {
    return element <= Element::F64;
}

/// Whether an operation whose operands have one type takes that of these elements.
bool takes(Opcode code, Element element) {
    if (isPolynomial(code) || code == Negate || code == Opaque) {
        return element != Element::Pointer;
    }
    if (code == Divide || code == Copysign || (code >= Sqrt && code <= Trunc) || code == MultiplyAdd || code == Fma) {
        return isFloat(element);
    }
    if (code == SaturatingMultiply || code == RangeCount || code == Size || code == InRange) {
        return element == Element::I64;
    }
    const bool onBits =
        code == FloorDivide || code == Modulo || (code >= And && code <= ShiftRight) || code == Not || code == Popcount;
    return onBits ? element < Element::F32 : isReal(element);
}

bool reduces(Reducer reducer, Element element) {
    if (isOfPair(reducer)) {
        return reducer == Reducer::Position ? element == Element::I64 : isReal(element);
    }
    return reducer == Reducer::Carried || takes(opcodeOf(reducer), element);
}

size_t regionCount(Opcode code) {
    return code == If ? 2 : code == Build || isLoop(code) || code == Parallel ? 1 : 0;
}

bool takesArray(Opcode code) {
    return isAccess(code) || sorts(code) || code == Detach || code == Address || (code >= Free && code <= Prefetch);
}

bool hasOneResult(Opcode code) {
    return isPure(code) || definesArray(code) || code == Load || code == Detach || code == Snapshot ||
           code == Address || code == Read || code == Extern || code == CompareExchange;
}

class Typer {
public:
    Typer(const Function& function, const Op& op)
        : function(function), op(op), operands(typesOf(op.operands)), results(typesOf(op.results)) {}

    std::string_view run() {
        // Their operands are whatever a kernel or the runtime takes.
        if (op.code == Launch || op.code == DeviceCall) {
            return "";
        }
        const int count = infoOf(op.code).operands;
        const bool needsOne = count < 0 && !definesArray(op.code) && op.code != Print;
        if ((count >= 0 && !std::cmp_equal(count, operands.size())) || (needsOne && operands.empty())) {
            return "has too few or too many operands";
        }
        if (op.regions.size() != regionCount(op.code)) {
            return "has too few or too many regions";
        }
        if (op.code != If && op.code != ReadRun && !isLoop(op.code) &&
            results.size() != (hasOneResult(op.code) ? 1 : 0)) {
            return "has too few or too many results";
        }
        const bool namesArray = takesArray(op.code);
        const bool mayNameArray = namesArray || op.code == Print;
        if (std::ranges::any_of(std::span(operands).subspan(mayNameArray && !operands.empty() ? 1 : 0),
                                &Type::isArray) ||
            (namesArray && !operands[0].isArray) ||
            std::ranges::any_of(results, &Type::isArray) != definesArray(op.code)) {
            return "has an array where a scalar belongs, or the reverse";
        }
        if (isLoop(op.code) || op.code == If) {
            return controlError();
        }
        if (isAccess(op.code)) {
            return accessError();
        }
        const bool isRight = isPure(op.code)         ? arithmeticIsRight()
                             : definesArray(op.code) ? arrayIsRight()
                                                     : restIsRight();
        return isRight ? "" : "has operands or results of the wrong types";
    }

private:
    [[nodiscard]] Types typesOf(std::span<const ValueId> values) const {
        Types types;
        for (const ValueId value : values) {
            types.push_back(function.typeOf(value));
        }
        return types;
    }

    [[nodiscard]] bool operandsAre(Type type, size_t begin, size_t end = SIZE_MAX) const {
        end = std::min(end, operands.size());
        return std::ranges::all_of(std::span(operands).first(end).subspan(std::min(begin, end)),
                                   [&](Type each) { return each == type; });
    }

    [[nodiscard]] bool arithmeticIsRight() const {
        const Type result = results[0];
        const Typing typing = infoOf(op.code).typing;
        if (typing != Typing::Given) {
            const Type wanted = typing == Typing::Same ? operands[0] : Type::vector(Element::Bool, operands[0].lanes);
            return operandsAre(operands[0], 1) && takes(op.code, operands[0].element) && result == wanted;
        }
        switch (op.code) {
        case Select:
            return operands[0].element == Element::Bool && operandsAre(result, 1);
        case Convert:
            return isReal(operands[0].element) && isReal(result.element);
        case Bitcast:
            return isReal(operands[0].element) && isReal(result.element) && result.element != Element::Bool &&
                   bytesOf(operands[0].element) == bytesOf(result.element);
        case Complex:
            return isComplex(result.element) && operandsAre(Type::scalar(partOf(result.element)), 0);
        case Real:
        case Imaginary:
            return isComplex(operands[0].element) && result.element == partOf(operands[0].element);
        default:
            return true;
        }
    }

    [[nodiscard]] bool arrayIsRight() const {
        const size_t rank = results[0].rank;
        const Type element = Type::scalar(results[0].element);
        if (operands.size() < rank || !operandsAre(indexType, 0, rank)) {
            return false;
        }
        const std::span rest = std::span(op.operands).subspan(rank);
        switch (op.code) {
        case Build:
            return rank > 0 && rest.empty() && typesOf(function[op.body()].parameters) == operands &&
                   typesOf(function[op.body()].yields) == Types{element};
        case View:
            return (rest.size() == 1 || rest.size() == rank + 1) && operandsAre(indexType, rank, operands.size() - 1) &&
                   operands.back() == pointerType;
        case Table:
            return function.constantSizeOf(std::span(op.operands).first(rank)) == std::ssize(rest) &&
                   operandsAre(element, rank) && isReal(element.element) &&
                   std::ranges::all_of(rest, [&](ValueId value) { return function.isConstant(value); });
        default:
            return rest.empty();
        }
    }

    [[nodiscard]] bool restIsRight() const {
        const auto hasGuard = [&] {
            return operands[0].element == Element::Bool &&
                   std::ranges::all_of(operands, [](Type each) { return isReal(each.element); });
        };
        switch (op.code) {
        case Sort:
        case ArgSort:
            return function.isMutable(op.operands[0]) && isReal(operands[0].element) && operandsAre(indexType, 1) &&
                   op.number >= 0 && op.number <= static_cast<int>(Element::F64) &&
                   (op.code == Sort || operands[0].element == Element::I64);
        case Detach:
            return function.definedBy(op.operands[0], Allocate) != nullptr && results[0] == pointerType;
        case Address:
            return results[0] == Type::scalar(Element::U64);
        case Extern:
            return hasGuard() && isReal(results[0].element) && !op.text.empty();
        case Trace:
            return hasGuard() && (operands.size() == 2 || (operands.size() == 3 && operands[1] == operands[2]));
        case Check:
            return hasGuard() && operands.size() >= 2 && operands.size() <= 4 && operands[1] == operands[0] &&
                   operandsAre(Type::vector(Element::I64, operands[0].lanes), 2) && op.status != Status::Ok;
        case Print:
            // The parts of complex numbers are an axis that has no extent here.
            return operands.empty() || (operands[0].isArray && operands[0].element != Element::Pointer &&
                                        operandsAre(indexType, 1) && operands.size() <= maximumRank + 1 &&
                                        (operands.size() == operands[0].rank + 1U ||
                                         (operands.size() == operands[0].rank && isFloat(operands[0].element))));
        default:
            return true;
        }
    }

    [[nodiscard]] std::string_view accessError() const {
        const Type array = operands[0];
        const bool writes = op.code != Load;
        if (operands.size() != array.rank + (writes ? 2U : 1U) || !operandsAre(indexType, 1, array.rank + 1U)) {
            return "needs an i64 index for each axis";
        }
        if ((writes ? operands.back() : results[0]) != Type::scalar(array.element)) {
            return "has the wrong element type";
        }
        if (op.code == Accumulate && (op.reducers.size() != 1 || op.reducers[0] == Reducer::Carried ||
                                      isOfPair(op.reducers[0]) || !reduces(op.reducers[0], array.element))) {
            return "needs one reducer that suits the elements";
        }
        return writes && !function.isMutable(op.operands[0]) ? "writes an immutable array" : "";
    }

    [[nodiscard]] bool reducersAreRight() const {
        bool needsPosition = false;
        for (size_t slot = 0; slot < op.reducers.size() && slot < results.size(); ++slot) {
            const Reducer reducer = op.reducers[slot];
            if (!reduces(reducer, results[slot].element) || needsPosition != (reducer == Reducer::Position) ||
                (op.code == While && reducer != Reducer::Carried)) {
                return false;
            }
            needsPosition = reducer == Reducer::ArgMin || reducer == Reducer::ArgMax;
        }
        return !needsPosition && op.reducers.size() == results.size();
    }

    [[nodiscard]] std::string_view controlError() const {
        if (op.code == If && operands[0] != truthType) {
            return "needs a bool";
        }
        if (isLoop(op.code) && (operands[0] != indexType || Types(operands.begin() + 1, operands.end()) != results)) {
            return "needs an i64 count, and an initial value for each result";
        }
        if (isLoop(op.code) && !reducersAreRight()) {
            return "needs a reducer that suits each result";
        }
        if (op.order != Order::Sequential && std::ranges::count(op.reducers, Reducer::Carried) > 0) {
            return "carries a value between independent iterations";
        }
        Types yields = results;
        yields.resize(results.size() + (op.code == While ? 1 : 0), truthType);
        for (const RegionId region : op.regions) {
            if (typesOf(function[region].parameters) != (op.code == If ? Types{} : operands)) {
                return "has a region with the wrong parameters";
            }
            if (typesOf(function[region].yields) != yields) {
                return "yields the wrong types";
            }
        }
        return "";
    }

    const Function& function;
    const Op& op;
    Types operands;
    Types results;
};

} // namespace

std::string_view findTypeError(const Function& function, const Op& op) {
    return Typer(function, op).run();
}

} // namespace arrayc::ir
