#include "check/selection.h"

#include "check/filter.h"

#include <fmt/format.h>

#include <algorithm>

namespace arrayc::check {

using Form = Subscript::Form;

namespace {

bool isArray(const Subscript& item) {
    return item.form == Form::Gather || item.form == Form::Mask;
}

/// How many axes of the base an item other than `...` stands for.
size_t widthOf(const Subscript& item) {
    return item.form == Form::Mask                                     ? item.index.rank()
           : item.form == Form::NewAxis || item.form == Form::Ellipsis ? 0
                                                                       : 1;
}

/// NumPy's rule: beside an array, a scalar index counts as one too. If no other item stands between them, the picked
/// axes stay where they are; otherwise they come first.
bool picksAreAdjacent(std::span<const Subscript> items) {
    const auto picks = [](const Subscript& item) { return isArray(item) || item.form == Form::Index; };
    const auto first = std::ranges::find_if(items, picks);
    return std::none_of(std::find_if_not(first, items.end(), picks), items.end(), picks);
}

/// A mask stands for the indices of its true elements, on each of its axes.
void addMask(Context& context, Selection& selection, size_t first, const Tensor& mask) {
    ir::Builder& builder = context.builder;
    for (size_t axis = 0; axis < mask.rank(); ++axis) {
        requireEqual(context, selection.base.axes[first + axis].extent, mask.axes[axis].extent, axis, [&] {
            return fmt::format("the mask {} does not fit {}", context.describe(mask), context.describe(selection.base));
        });
    }
    Tensor rest = truePositions(context, flattened(context, mask));
    for (size_t axis = mask.rank(); axis-- > 1;) {
        const auto divided = [&](ir::Opcode code) {
            return map(context, {rest}, false, "divide",
                       [&](const Values& one) { return builder.apply(code, {one[0], mask.axes[axis].extent}); });
        };
        selection.picks.push_back({first + axis, divided(ir::Opcode::Modulo)});
        rest = divided(ir::Opcode::FloorDivide);
    }
    selection.picks.push_back({first, rest});
}

bool isPicked(const Selection& selection, size_t axis) {
    return std::ranges::count(selection.picks, axis, &Selection::Pick::axis) > 0;
}

Values shapeOf(const Selection& selection) {
    Values shape;
    for (size_t axis = 0; axis < selection.base.rank(); ++axis) {
        if (!isPicked(selection, axis)) {
            shape.push_back(selection.base.axes[axis].extent);
        }
    }
    shape.insert(shape.begin() + static_cast<ptrdiff_t>(selection.position), selection.picked.begin(),
                 selection.picked.end());
    return shape;
}

/// The indices in the base of one element of the selection, after checking them.
Values indicesInBase(Context& context, const Selection& selection, Values indices) {
    const auto first = indices.begin() + static_cast<ptrdiff_t>(selection.position);
    const Values picked(first, first + std::ssize(selection.picked));
    indices.erase(first, first + std::ssize(picked));
    for (size_t axis = 0; axis < selection.base.rank(); ++axis) {
        const auto pick = std::ranges::find(selection.picks, axis, &Selection::Pick::axis);
        if (pick == selection.picks.end()) {
            continue;
        }
        ValueId index = broadcastElementAt(context, pick->indices, picked);
        if (!pick->fromMask) {
            const At at(context, pick->span);
            const bool isConstant = context.function.definedBy(pick->indices.value, ir::Opcode::Table) != nullptr;
            index = checkedPosition(context, scalar(context, index), selection.base.axes[axis].extent, isConstant,
                                    pick->where);
        }
        indices.insert(indices.begin() + static_cast<ptrdiff_t>(axis), index);
    }
    return indices;
}

Tensor gather(Context& context, const Selection& selection) {
    if (selection.mask && selection.mask->rank() == selection.base.rank()) {
        return filter(context, read(context, atRunTime(context, selection.base)), *selection.mask);
    }
    return rearrange(context, selection.base, shapeOf(selection), [&](const Tensor& base, const Values& indices) {
        return elementAt(context, base, indicesInBase(context, selection, indices));
    });
}

/// Visits the address of each chosen element, with the element of `source` that goes there. With `inOrder`, visits of
/// one element keep their order.
void forEachChosen(Context& context, const Selection& target, const Tensor& source, bool inOrder,
                   llvm::function_ref<void(const Values&, ValueId)> visit) {
    ir::Builder& builder = context.builder;
    const Values shape = shapeOf(target);
    Tensor described = {.kind = target.base.kind};
    for (const ValueId extent : shape) {
        described.axes.push_back({extent});
    }
    requireStorable(context, source, described);

    // If every chosen row gets the same, there is no need to know which of them it is.
    if (target.mask && source.rank() < shape.size()) {
        builder.forEach(target.base.shape(), [&](const Values& indices) {
            const Values leading(indices.begin(), indices.begin() + static_cast<ptrdiff_t>(target.mask->rank()));
            builder.when(elementAt(context, *target.mask, leading), [&] {
                visit(addressOf(context, target.base, indices), broadcastElementAt(context, source, indices));
            });
        });
        return;
    }
    const bool mayRepeat = !std::ranges::all_of(target.picks, &Selection::Pick::fromMask);
    const llvm::SaveAndRestore outside(builder.region);
    Values indices;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        const bool ordered =
            inOrder && mayRepeat && axis >= target.position && axis < target.position + target.picked.size();
        const ir::Op& loop = context.function[builder.openLoop(
            ir::Opcode::Loop, shape[axis], ordered ? ir::Order::Sequential : ir::Order::Independent)];
        builder.region = loop.body();
        indices.push_back(context.function.indexOf(loop));
    }
    const Values address = addressOf(context, target.base, indicesInBase(context, target, indices));
    visit(address, broadcastElementAt(context, source, indices));
}

} // namespace

Selection select(Context& context, const Tensor& base, std::span<const Subscript> items, std::string_view name) {
    std::vector<Subscript> plain;
    size_t unnamed = base.rank();
    for (const Subscript& item : items) {
        plain.insert(plain.end(), isArray(item) ? widthOf(item) : 1,
                     isArray(item) ? Subscript{.span = item.span} : item);
        unnamed -= widthOf(item);
    }
    Selection selection = {.base = subscript(context, base, plain, name)};

    size_t source = 0;
    size_t axis = 0;
    std::optional<size_t> firstPicked;
    for (const Subscript& item : items) {
        const At at(context, item.span);
        if (item.form == Form::Gather) {
            selection.picks.push_back(
                {axis, atRunTime(context, item.index), false, describeAxis(source, name), item.span});
        } else if (item.form == Form::Mask) {
            addMask(context, selection, axis, item.index);
            if (axis == 0 && std::ranges::count_if(items, isArray) == 1) {
                selection.mask = item.index;
            }
        }
        firstPicked = isArray(item) ? firstPicked.value_or(axis) : firstPicked;
        const size_t width = item.form == Form::Ellipsis ? unnamed : widthOf(item);
        source += width;
        axis += item.form == Form::NewAxis ? 1 : item.form == Form::Index ? 0 : width;
    }
    std::vector<Values> shapes;
    for (const Selection::Pick& pick : selection.picks) {
        shapes.push_back(pick.indices.shape());
    }
    selection.picked = broadcastShapes(context, shapes, "index with");
    selection.position = picksAreAdjacent(items) ? firstPicked.value_or(0) : 0;
    limitRank(context, shapeOf(selection).size());
    return selection;
}

Value read(Context& context, const Value& value) {
    if (const auto* tuple = value.as<Tuple>()) {
        Tuple items;
        for (const Value& item : *tuple) {
            items.push_back(read(context, item));
        }
        return items;
    }
    if (const auto* selection = value.as<Selection>()) {
        return gather(context, *selection);
    }
    const auto* tensor = value.as<Tensor>();
    return tensor != nullptr ? read(context, *tensor) : value;
}

void write(Context& context, const Selection& target, const Tensor& source, std::optional<ir::Reducer> reducer) {
    forEachChosen(context, target, source, !reducer, [&](const Values& address, ValueId element) {
        context.builder.write(reducer, target.base.value, address, element);
    });
}

void update(Context& context, const Selection& target, const Tensor& source,
            llvm::function_ref<ValueId(ValueId, ValueId)> combine) {
    forEachChosen(context, target, source, true, [&](const Values& address, ValueId element) {
        context.builder.store(target.base.value, address,
                              combine(context.builder.load(target.base.value, address), element));
    });
}

} // namespace arrayc::check
