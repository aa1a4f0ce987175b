#include "interp/interpreter.h"

#include "interp/arithmetic.h"
#include "interp/array.h"
#include "interp/c_function.h"

#include <fmt/format.h>
#include <llvm/ADT/SmallVector.h>

#include <memory>
#include <numeric>
#include <stdexcept>

namespace arrayc::interp {

using ir::Element;
using ir::Op;
using ir::Opcode;
using ir::Reducer;
using ir::ValueId;

namespace {

using Scalars = llvm::SmallVector<Scalar, 4>;
using Extents = llvm::SmallVector<int64_t, ir::maximumRank>;

class Machine;
struct Step;

/// A region, with all that running it would otherwise look up again and again.
struct Block {
    const ir::Region* region = nullptr;
    std::vector<Step> steps;
};

struct Step {
    const Op* op = nullptr;
    /// Of the first operand and of the first result.
    Element operandElement = Element::I64;
    ir::Type resultType;
    std::vector<Block> blocks;
    std::unique_ptr<Machine> callee;
    std::optional<CFunction> external;
};

/// Thrown when a check fails or the steps run out.
struct Stop {};

/// Whether the candidate of an `ArgMin` or `ArgMax` replaces the best so far. Each is a value and then its position.
bool replaces(Reducer reducer, Element element, std::span<const Scalar> candidate, std::span<const Scalar> best) {
    const auto isBetter = [&](Scalar a, Scalar b) {
        if (isNan(element, a) || isNan(element, b)) {
            return !isNan(element, b);
        }
        return (reducer == Reducer::ArgMin ? sortsBefore(element, a, b) : sortsBefore(element, b, a));
    };
    return isBetter(candidate[0], best[0]) ||
           (!isBetter(best[0], candidate[0]) && candidate[1].integer() < best[1].integer());
}

/// Runs one function. Nothing recurses, so each value needs only one place.
class Machine {
public:
    Machine(const ir::Module& module, const ir::Function& function, Outcome& outcome)
        : module(module), function(function), outcome(outcome), scalars(function.valueCount()),
          arrays(function.valueCount()), body(prepare(ir::Function::body)) {
        for (uint32_t index = 0; index < scalars.size(); ++index) {
            scalars[index].bits = function[ValueId{index}].bits.value_or(0);
        }
    }

    /// Gives the result of a math function.
    Scalar call(std::span<const Scalar> arguments) {
        set(body.region->parameters, arguments);
        run(body);
        return body.region->yields.empty() ? Scalar{} : scalar(body.region->yields[0]);
    }

private:
    Block prepare(ir::RegionId region) {
        Block block = {&function[region]};
        for (const ir::OpId id : block.region->ops) {
            block.steps.push_back(prepare(function[id]));
        }
        return block;
    }

    Step prepare(const Op& op) {
        Step step = {&op};
        std::vector<Element> operands;
        for (const ValueId operand : op.operands) {
            operands.push_back(function.elementOf(operand));
        }
        step.operandElement = operands.empty() ? Element::I64 : operands[0];
        step.resultType = op.results.empty() ? ir::Type{} : function.typeOf(op.result());
        for (const ir::RegionId region : op.regions) {
            step.blocks.push_back(prepare(region));
        }
        if (op.code == Opcode::Call) {
            step.callee = std::make_unique<Machine>(module, module.math.at(op.text), outcome);
        } else if (op.code == Opcode::Extern) {
            step.external.emplace(op.text, std::vector(operands.begin() + 1, operands.end()), step.resultType.element);
        }
        return step;
    }

    Scalar& scalar(ValueId value) { return scalars[value.index]; }
    Array& array(ValueId value) { return arrays[value.index]; }

    Scalars get(std::span<const ValueId> values) {
        Scalars found;
        for (const ValueId value : values) {
            found.push_back(scalar(value));
        }
        return found;
    }

    void set(std::span<const ValueId> values, std::span<const Scalar> contents) {
        for (size_t position = 0; position < values.size(); ++position) {
            scalar(values[position]) = contents[position];
        }
    }

    Extents integers(std::span<const ValueId> values) {
        Extents found;
        for (const ValueId value : values) {
            found.push_back(scalar(value).integer());
        }
        return found;
    }

    void run(const Block& block) {
        outcome.stepsLeft -= std::ssize(block.steps) + 1;
        if (outcome.stepsLeft < 0) {
            throw Stop{};
        }
        for (const Step& step : block.steps) {
            if (ir::isPure(step.op->code)) {
                scalar(step.op->result()) = evaluate(step);
            } else {
                perform(step);
            }
        }
    }

    Scalar evaluate(const Step& step) {
        const Op& op = *step.op;
        const auto operand = [&](size_t position) {
            return position < op.operands.size() ? scalar(op.operands[position]) : Scalar{};
        };
        switch (op.code) {
        case Opcode::Size:
        case Opcode::Opaque:
            return operand(0);
        case Opcode::Call:
            return step.callee->call(get(op.operands));
        case Opcode::HasFma:
            return scalarOf(true);
        case Opcode::KnownAtLeast:
            return scalarOf(false);
        case Opcode::Select:
            return operand(operand(0).isTrue() ? 1 : 2);
        case Opcode::Convert:
            return convert(step.operandElement, step.resultType.element, operand(0));
        case Opcode::Bitcast:
            return fromLowBits(step.resultType.element, operand(0).bits);
        case Opcode::Complex:
            return {operand(0).bits, operand(1).bits};
        default:
            return compute(op.code, step.operandElement, operand(0), operand(1), operand(2));
        }
    }

    void perform(const Step& step) {
        const Op& op = *step.op;
        switch (op.code) {
        case Opcode::Build:
        case Opcode::Allocate:
        case Opcode::Table:
            return makeArray(step);
        case Opcode::View:
            return view(step);
        case Opcode::Load:
        case Opcode::Store:
        case Opcode::Accumulate:
            return access(step);
        case Opcode::Sort:
        case Opcode::ArgSort:
            return sort(step);
        case Opcode::Detach:
            detached.emplace(++detachments, std::exchange(array(op.operands[0]), {}));
            scalar(op.result()) = {detachments};
            return;
        case Opcode::Address:
            scalar(op.result()) = {array(op.operands[0]).address()};
            return;
        case Opcode::Extern:
            scalar(op.result()) =
                scalar(op.operands[0]).isTrue() ? (*step.external)(get(std::span(op.operands).subspan(1))) : Scalar{};
            return;
        case Opcode::Check:
            return check(op);
        case Opcode::Enter:
            return snapshotInputs();
        case Opcode::Trace:
            return;
        case Opcode::Print:
            return print(op);
        case Opcode::If:
            return branch(step);
        case Opcode::Loop:
        case Opcode::While:
            return loop(step);
        default:
            throw std::logic_error(fmt::format("the checker makes no '{}'", ir::infoOf(op.code).name));
        }
    }

    void makeArray(const Step& step) {
        const std::span operands = step.op->operands;
        const size_t rank = step.resultType.rank;
        Array& made = array(step.op->result());
        made.allocate(step.resultType.element, integers(operands.first(rank)));
        if (step.op->code == Opcode::Table) {
            for (int64_t position = 0; position < made.size(); ++position) {
                made.store(position, scalar(step.op->operands.at(rank + position)));
            }
        } else if (step.op->code == Opcode::Build && made.size() > 0) {
            build(made, step.blocks[0], 0, 0);
        }
    }

    void build(Array& made, const Block& block, size_t axis, int64_t offset) {
        if (axis == made.shape().size()) {
            run(block);
            made.store(offset, scalar(block.region->yields[0]));
            return;
        }
        for (int64_t index = 0; index < made.shape()[axis]; ++index) {
            scalar(block.region->parameters[axis]) = scalarOf(index);
            build(made, block, axis + 1, offset + made.offsetOf(axis, index));
        }
    }

    void view(const Step& step) {
        const Op& op = *step.op;
        const std::span operands = op.operands;
        const size_t rank = step.resultType.rank;
        const Extents shape = integers(operands.first(rank));
        const uint64_t pointer = scalar(operands.back()).bits;
        if (op.role != ir::Role::Adopted) {
            const Extents strides = integers(operands.first(operands.size() - 1).subspan(rank));
            array(op.result()).view(step.resultType.element, shape, strides, pointer);
            if (op.role == ir::Role::Input) {
                inputs.push_back(op.result());
            }
            return;
        }
        auto adopted = detached.extract(pointer);
        if (!adopted || !std::ranges::equal(adopted.mapped().shape(), shape)) {
            throw std::logic_error("a view adopts no detached array of its shape");
        }
        array(op.result()) = std::move(adopted.mapped());
    }

    /// An input may overlap an array that is written.
    void snapshotInputs() {
        for (const ValueId input : inputs) {
            array(input).snapshot();
        }
    }

    void access(const Step& step) {
        const Op& op = *step.op;
        Array& accessed = array(op.operands[0]);
        int64_t offset = 0;
        for (size_t axis = 0; axis < accessed.shape().size(); ++axis) {
            offset += accessed.offsetOf(axis, scalar(op.operands[axis + 1]).integer());
        }
        if (op.code == Opcode::Load) {
            scalar(op.result()) = accessed.load(offset);
            return;
        }
        Scalar value = scalar(op.operands.back());
        if (op.code == Opcode::Accumulate) {
            value = compute(ir::opcodeOf(op.reducers[0]), step.operandElement, accessed.load(offset), value);
        }
        accessed.store(offset, value);
    }

    void sort(const Step& step) {
        const Op& op = *step.op;
        Array& sorted = array(op.operands[0]);
        const int64_t rows = scalar(op.operands[1]).integer();
        const int64_t length = scalar(op.operands[2]).integer();
        if (rows * length != sorted.size()) {
            throw std::logic_error("the rows of a sort are not those of its array");
        }
        const Element element = op.code == Opcode::Sort ? step.operandElement : static_cast<Element>(op.number);
        for (int64_t start = 0; start < sorted.size(); start += length) {
            std::vector<Scalar> keys;
            for (int64_t index = 0; index < length; ++index) {
                keys.push_back(fromLowBits(element, sorted.load(start + index).bits));
            }
            std::vector<int64_t> order(length);
            std::iota(order.begin(), order.end(), 0);
            std::ranges::sort(order, [&](int64_t a, int64_t b) {
                return sortsBefore(element, keys[a], keys[b]) || (!sortsBefore(element, keys[b], keys[a]) && a < b);
            });
            for (int64_t index = 0; index < length; ++index) {
                sorted.store(start + index, op.code == Opcode::Sort ? keys[order[index]] : scalarOf(order[index]));
            }
        }
    }

    void check(const Op& op) {
        if (!scalar(op.operands[0]).isTrue() || scalar(op.operands[1]).isTrue()) {
            return;
        }
        outcome.status = op.status;
        outcome.span = op.span;
        size_t next = 2;
        for (size_t position = 0; position < op.text.size(); ++position) {
            const char letter = op.text[position] == '%' ? op.text[++position] : '\0';
            if (letter == 'd' || letter == 'u') {
                const Scalar number = scalar(op.operands.at(next++));
                outcome.message += letter == 'd' ? fmt::to_string(number.integer()) : fmt::to_string(number.bits);
            } else {
                outcome.message += op.text[position];
            }
        }
        throw Stop{};
    }

    void print(const Op& op) {
        if (op.operands.empty() && op.text.empty()) {
            outcome.printed += '\n';
            return;
        }
        const bool startsLine = outcome.printed.empty() || outcome.printed.back() == '\n';
        outcome.printed += startsLine ? "" : " ";
        outcome.printed += op.operands.empty() ? op.text : array(op.operands[0]).text();
    }

    void branch(const Step& step) {
        const Block& arm = step.blocks[scalar(step.op->operands[0]).isTrue() ? 0 : 1];
        run(arm);
        set(step.op->results, get(arm.region->yields));
    }

    void loop(const Step& step) {
        const Op& op = *step.op;
        const Block& block = step.blocks[0];
        const std::span parameters = block.region->parameters;
        const int64_t count = scalar(op.operands[0]).integer();
        Scalars totals = get(std::span(op.operands).subspan(1));
        for (int64_t index = 0; index < count; ++index) {
            scalar(parameters[0]) = scalarOf(index);
            set(parameters.subspan(1), totals);
            run(block);
            const Scalars yielded = get(block.region->yields);
            combine(op, totals, yielded);
            if (op.code == Opcode::While && !yielded.back().isTrue()) {
                break;
            }
        }
        set(op.results, totals);
    }

    void combine(const Op& loop, std::span<Scalar> totals, std::span<const Scalar> yielded) const {
        for (size_t slot = 0; slot < totals.size(); ++slot) {
            const Reducer reducer = loop.reducers[slot];
            const Element element = function.elementOf(loop.results[slot]);
            if (reducer == Reducer::Carried) {
                totals[slot] = yielded[slot];
            } else if (reducer == Reducer::ArgMin || reducer == Reducer::ArgMax) {
                if (replaces(reducer, element, yielded.subspan(slot), totals.subspan(slot))) {
                    totals[slot] = yielded[slot];
                    totals[slot + 1] = yielded[slot + 1];
                }
            } else if (reducer != Reducer::Position) {
                totals[slot] = compute(ir::opcodeOf(reducer), element, totals[slot], yielded[slot]);
            }
        }
    }

    const ir::Module& module;
    const ir::Function& function;
    Outcome& outcome;
    /// Both by the value's id.
    std::vector<Scalar> scalars;
    std::vector<Array> arrays;
    Block body;
    ir::Values inputs;
    /// By the number that stands for their pointer.
    std::map<uint64_t, Array> detached;
    uint64_t detachments = 0;
};

} // namespace

Outcome run(const ir::Module& module, const ir::Function& function, std::span<const uint64_t> arguments,
            int64_t mostSteps) {
    const ir::Values& parameters = function[ir::Function::body].parameters;
    if (arguments.size() != parameters.size()) {
        throw std::logic_error(fmt::format("'{}' takes {} arguments, not {}", function.signature.name,
                                           parameters.size(), arguments.size()));
    }
    Scalars given;
    for (size_t position = 0; position < arguments.size(); ++position) {
        given.push_back(fromLowBits(function.elementOf(parameters[position]), arguments[position]));
    }
    Outcome outcome = {.stepsLeft = mostSteps};
    try {
        Machine(module, function, outcome).call(given);
    } catch (const Stop&) {
        return outcome;
    } catch (const std::bad_alloc&) {
        outcome.status = ir::Status::Memory;
        outcome.message = "an array is too large for the interpreter";
    }
    return outcome;
}

} // namespace arrayc::interp
