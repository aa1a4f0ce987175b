#include "ir/verifier.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace arrayc::ir {
namespace {

constexpr Type indexType = {.element = Element::I64};
constexpr Type truthType = {.element = Element::Bool};

class Verifier {
public:
    explicit Verifier(const Function& function) : function(function), states(function.valueCount()) {}

    std::optional<std::string> run() {
        region(Function::body);
        return problem;
    }

private:
    enum class State : uint8_t { Undefined, Visible, Ended };
    using Types = std::vector<Type>;

    void require(bool holds, std::string_view rule) {
        if (!holds && !problem) {
            problem = fmt::format("'{}' {}", current, rule);
        }
    }

    void define(const Values& values) {
        for (const ValueId value : values) {
            require(states[value.index] == State::Undefined, "defines a value again");
            states[value.index] = State::Visible;
        }
    }

    void use(const Values& values) {
        for (const ValueId value : values) {
            require(value && (function.isConstant(value) || states[value.index] == State::Visible),
                    "uses a value that is not defined there");
        }
    }

    void end(const Values& values) {
        for (const ValueId value : values) {
            states[value.index] = State::Ended;
        }
    }

    [[nodiscard]] Types typesOf(std::span<const ValueId> values) const {
        Types types;
        for (const ValueId value : values) {
            types.push_back(function.typeOf(value));
        }
        return types;
    }

    [[nodiscard]] bool allOfType(std::span<const ValueId> values, Type type) const {
        return typesOf(values) == Types(values.size(), type);
    }

    void region(RegionId id) {
        define(function[id].parameters);
        for (const OpId op : function[id].ops) {
            operation(op);
        }
        current = "yield";
        use(function[id].yields);
        end(function[id].parameters);
        for (const OpId op : function[id].ops) {
            end(function[op].results);
        }
    }

    void operation(OpId id) {
        const Op& op = function[id];
        for (const RegionId nested : op.regions) {
            region(nested);
        }
        const OpcodeInfo& info = infoOf(op.code);
        current = info.name;
        use(op.operands);
        require(info.operands < 0 || std::cmp_equal(info.operands, op.operands.size()), "has too few or many operands");
        for (const ValueId result : op.results) {
            require(function[result].definition == id, "is not the definition of its result");
        }
        if (!problem) {
            types(op);
        }
        define(op.results);
    }

    void types(const Op& op) {
        const std::span operands = op.operands;
        const Typing typing = infoOf(op.code).typing;
        if (typing != Typing::Given) {
            const Type type = function.typeOf(operands[0]);
            require(!type.isArray && allOfType(operands, type), "has operands of different types");
            require(allOfType(op.results, typing == Typing::Same ? type : Type::vector(Element::Bool, type.lanes)),
                    "has the wrong result type");
        } else if (op.code == Opcode::Select) {
            require(function.elementOf(operands[0]) == Element::Bool &&
                        allOfType(operands.subspan(1), function.typeOf(op.result())),
                    "has operands of the wrong types");
        } else if (definesArray(op.code)) {
            const Type type = function.typeOf(op.result());
            require(type.isArray && operands.size() >= type.rank && allOfType(operands.first(type.rank), indexType),
                    "has the wrong extents");
            require(op.code != Opcode::Build || (function[op.body()].parameters.size() == type.rank &&
                                                 typesOf(function[op.body()].yields) == Types{{type.element}}),
                    "has a region that does not suit the array");
        } else if (isAccess(op.code)) {
            access(op);
        } else if (op.code == Opcode::Check) {
            require(function.elementOf(operands[0]) == Element::Bool &&
                        allOfType(operands.first(2), function.typeOf(operands[0])) && operands.size() <= 4,
                    "has the wrong operands");
        } else if (op.code == Opcode::If) {
            require(allOfType(operands, truthType), "needs a bool");
            for (const RegionId arm : op.regions) {
                require(typesOf(function[arm].yields) == typesOf(op.results), "yields the wrong types");
            }
        } else if (isLoop(op.code)) {
            loop(op);
        }
    }

    void access(const Op& op) {
        const Type array = function.typeOf(op.operands[0]);
        const bool writes = op.code != Opcode::Load;
        require(array.isArray && op.operands.size() == array.rank + (writes ? 2U : 1U), "has the wrong rank");
        if (problem) {
            return;
        }
        require(allOfType(function.indicesOf(op), indexType), "has an index that is not an i64");
        require(function.typeOf(writes ? op.operands.back() : op.result()) == Type::scalar(array.element),
                "has the wrong element type");
        require(!writes || function.isMutable(op.operands[0]), "writes an immutable array");
    }

    void loop(const Op& op) {
        const Region& body = function[op.body()];
        Types state = typesOf(op.results);
        require(op.reducers.size() == state.size(), "needs a reducer for each result");
        require(op.order == Order::Sequential || std::ranges::count(op.reducers, Reducer::Carried) == 0,
                "carries a value between independent iterations");
        require(typesOf(body.parameters) == typesOf(op.operands) && function.typeOf(op.operands[0]) == indexType &&
                    typesOf(std::span(op.operands).subspan(1)) == state,
                "has the wrong parameters");
        if (op.code == Opcode::While) {
            state.push_back(truthType);
        }
        require(typesOf(body.yields) == state, "yields the wrong types");
    }

    const Function& function;
    std::vector<State> states;
    std::string_view current;
    std::optional<std::string> problem;
};

} // namespace

std::optional<std::string> verify(const Function& function) {
    return Verifier(function).run();
}

} // namespace arrayc::ir
