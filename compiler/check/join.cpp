#include "check/join.h"

#include <functional>
#include <map>

namespace arrayc::check {
namespace {

using ir::Opcode;

/// Reads the joined value, once the arms have run.
using Reader = std::function<Value()>;

/// Each arm leaves its value in memory that is allocated before them all. Later passes turn scalars into results.
class Joiner {
public:
    Joiner(Context& context, ir::RegionId holder, std::string_view role) : context(context), role(role) {
        for (const ir::OpId op : context.function[holder].ops) {
            inside.merge(definedInside(context.function, op));
            inside.insert(context.function[op].results.begin(), context.function[op].results.end());
        }
    }

    Reader join(const std::vector<Arm>& arms) {
        const Value& first = arms.front().value;
        for (const Arm& arm : arms) {
            if (!alike(first, arm.value)) {
                context.failAt(arm.span, fmt::format("{} do not match: one is {} and another is {}", role,
                                                     context.describe(first), context.describe(arm.value)));
            }
        }
        if (const auto* tuple = first.as<Tuple>()) {
            return joinTuples(arms, tuple->size());
        }
        if (first.as<Nothing>() != nullptr) {
            return [] { return Nothing{}; };
        }
        if (first.as<Callee>() != nullptr || first.as<Builtin>() != nullptr) {
            context.failAt(arms.front().span, "which function this is must be known at compile time",
                           "choose inside one function: fn(x) => f(x) if c else g(x)");
        }
        std::vector<Tensor> tensors;
        tensors.reserve(arms.size());
        for (const Arm& arm : arms) {
            tensors.push_back(expectTensor(context, arm.value, "a value that is chosen at run time"));
        }
        return joinTensors(arms, tensors);
    }

private:
    static bool alike(const Value& left, const Value& right) {
        if (left.index() != right.index()) {
            return false;
        }
        if (const auto* tuple = left.as<Tuple>()) {
            return tuple->size() == right.as<Tuple>()->size();
        }
        return left.as<Tensor>() == nullptr || left.as<Tensor>()->rank() == right.as<Tensor>()->rank();
    }

    Reader joinTuples(const std::vector<Arm>& arms, size_t size) {
        std::vector<Reader> readers;
        for (size_t item = 0; item < size; ++item) {
            std::vector<Arm> items = arms;
            for (Arm& arm : items) {
                arm.value = Value((*arm.value.as<Tuple>())[item]);
            }
            readers.push_back(join(items));
        }
        return [readers] {
            Tuple items;
            for (const Reader& reader : readers) {
                items.push_back(reader());
            }
            return items;
        };
    }

    /// The size algebra does not see that two arms take the same steps, as they do for the bounds of `[k:k + 5]`.
    bool isSame(ValueId left, ValueId right) {
        const ir::Function& function = context.function;
        if (left == right || function.typeOf(left) != function.typeOf(right)) {
            return left == right;
        }
        if (const auto known = compared.find({left, right}); known != compared.end()) {
            return known->second;
        }
        const ir::Op* first = function.definitionOf(left);
        const ir::Op* second = function.definitionOf(right);
        const auto takeSameStep = [&] {
            return inside.contains(left) && inside.contains(right) && first != nullptr && second != nullptr &&
                   ir::isPure(first->code) &&
                   std::tie(first->code, first->exact, first->text) ==
                       std::tie(second->code, second->exact, second->text) &&
                   std::ranges::equal(first->operands, second->operands,
                                      [&](ValueId one, ValueId other) { return isSame(one, other); });
        };
        const bool same = (function.elementOf(left) == Element::I64 && context.same(left, right)) ||
                          (!ir::isInexact(function.elementOf(left)) && takeSameStep());
        return compared[{left, right}] = same;
    }

    Reader joinTensors(const std::vector<Arm>& arms, const std::vector<Tensor>& tensors) {
        Kind kind = commonKind(context, tensors);
        kind.weak = kind.weak && ir::isInexact(kind.element);
        Values shape = tensors.front().shape();
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            const auto agrees = [&](const Tensor& arm) { return isSame(arm.axes[axis].extent, shape[axis]); };
            const auto isPure = [](const ir::Op& op) { return ir::isPure(op.code); };
            shape[axis] = std::ranges::all_of(tensors, agrees)
                              ? recompute(context.builder, shape[axis], inside, isPure, copies)
                              : ValueId{};
        }
        if (std::ranges::count(shape, ValueId{}) > 0) {
            return joinShapes(arms, tensors, kind, shape);
        }
        const Tensor storage = whole(context, cell(kind.element, shape), kind.weak);
        for (size_t arm = 0; arm < arms.size(); ++arm) {
            const At at(context, arms[arm].span);
            context.builder.within(arms[arm].region,
                                   [&] { write(context, storage, cast(context, tensors[arm], kind)); });
        }
        return [this, storage] { return read(context, storage); };
    }

    /// Each arm allocates an array of its own shape, and hands it over. `shape` has the extents that all arms share.
    Reader joinShapes(const std::vector<Arm>& arms, const std::vector<Tensor>& tensors, Kind kind,
                      const Values& shape) {
        ir::Builder& builder = context.builder;
        Values cells;
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            cells.push_back(cell(Element::I64, {}));
        }
        cells.push_back(cell(Element::Pointer, {}));
        for (size_t arm = 0; arm < arms.size(); ++arm) {
            const At at(context, arms[arm].span);
            builder.within(arms[arm].region, [&] {
                Values handed = tensors[arm].shape();
                const ValueId array = builder.allocate(kind.element, handed);
                write(context, whole(context, array), cast(context, tensors[arm], kind));
                handed.push_back(
                    builder.produce({.code = Opcode::Detach, .operands = {array}}, ir::Type::scalar(Element::Pointer)));
                for (size_t position = 0; position < cells.size(); ++position) {
                    builder.store(cells[position], {}, handed[position]);
                }
            });
        }
        return [this, &builder, cells, kind, shape] {
            ir::Op view = {.code = Opcode::View, .role = ir::Role::Adopted};
            for (size_t axis = 0; axis < shape.size(); ++axis) {
                view.operands.push_back(shape[axis] ? shape[axis] : context.extentFrom(builder.load(cells[axis])));
            }
            view.operands.push_back(builder.load(cells.back()));
            return whole(context, builder.produce(std::move(view), ir::Type::array(kind.element, shape.size())),
                         kind.weak);
        };
    }

    ValueId cell(Element element, const Values& shape) { return context.builder.allocate(element, shape); }

    Context& context;
    std::string_view role;
    ir::ValueSet inside;
    ir::Mapping copies;
    std::map<std::pair<ValueId, ValueId>, bool> compared;
};

} // namespace

Value joinArms(Context& context, ir::RegionId holder, const std::vector<Arm>& arms, std::string_view role) {
    Joiner joiner(context, holder, role);
    const Reader reader = joiner.join(arms);
    context.builder.splice(holder);
    return reader();
}

} // namespace arrayc::check
