#include "gpu/block.h"

#include "gpu/gpu.h"
#include "ir/memory.h"

namespace arrayc::gpu {

using namespace ir;

namespace {

/// Tries to replace the word around the element, until no other thread has come between.
void updateByExchange(Builder& builder, const Op& update, ValueId offset) {
    Function& function = builder.function;
    const ValueId array = update.operands[0];
    const Element element = function.elementOf(array);
    const int bytes = bytesOf(element);
    const Type word = Type::scalar(integerOf(std::max(bytes, 4), false));
    const Element bits = integerOf(bytes, false);
    ValueId shift = function.constant(word, 0);
    if (bytes < 4) {
        const ValueId address = builder.add(builder.convert(addressOfArray(builder, array), Element::I64),
                                            builder.multiply(offset, builder.index(bytes)));
        shift =
            builder.convert(builder.multiply(builder.both(address, builder.index(3)), builder.index(8)), word.element);
    }
    const OpId loop = builder.openLoop(Opcode::While, builder.index(INT64_MAX), Order::Sequential);
    const ValueId expected = addAccumulator(function, loop, {.initial = function.constant(word, 0)});
    builder.within(function[loop].body(), [&] {
        const ValueId old = builder.convert(builder.apply(Opcode::ShiftRight, {expected, shift}), bits);
        const ValueId total =
            builder.combine(update.reducers[0],
                            element == Element::Bool ? builder.convert(old, element) : builder.bitcast(old, element),
                            update.operands.back());
        const ValueId change =
            builder.convert(builder.apply(Opcode::Xor, {old, builder.bitcast(total, bits)}), word.element);
        const ValueId wanted =
            builder.apply(Opcode::Xor, {expected, builder.apply(Opcode::ShiftLeft, {change, shift})});
        const ValueId found =
            builder.produce({.code = Opcode::CompareExchange, .operands = {array, offset, expected, wanted}}, word);
        function[builder.region].yields = {found, builder.apply(Opcode::NotEqual, {found, expected})};
    });
}

} // namespace

Block::Block(Builder& builder, const Op& served, ValueId blocks, std::string purpose)
    : builder(builder), body(builder.function.addRegion()),
      number(builder.function.addParameter(body, Type::scalar(Element::I64))),
      thread(builder.function.addParameter(body, Type::scalar(Element::I64))), outer(builder.region) {
    if (!served.plan.purpose.empty()) {
        purpose = served.plan.purpose + "; it " + purpose;
    }
    builder.append({.code = Opcode::Launch,
                    .span = served.span,
                    .operands = {blocks},
                    .regions = {body},
                    .plan = {.labels = served.plan.labels, .purpose = std::move(purpose)}});
    builder.region = body;
}

Block::~Block() {
    builder.region = outer;
}

ValueId Block::keep(Element element, Values shape) {
    Builder start(builder.function, body, builder.span);
    ValueId array;
    start.insertAt(0, [&] { array = start.allocate(element, std::move(shape)); });
    return array;
}

ValueId Block::share(Element element, Values shape) {
    const ValueId array = keep(element, std::move(shape));
    builder.function[builder.function[array].definition].shared = true;
    return array;
}

void Block::barrier() {
    builder.append({.code = Opcode::Barrier});
}

Values Block::attempt(ValueId condition, llvm::function_ref<Values()> then) {
    Values values;
    const auto run = [&] {
        values = then();
        values.push_back(builder.truth(true));
        return values;
    };
    const auto skip = [&] {
        for (ValueId& value : values) {
            value = builder.function.constant(builder.function.typeOf(value), 0);
        }
        return values;
    };
    Values results = builder.branch(condition, run, skip);
    builder.last().catches = true;
    return results;
}

ValueId Block::memberOf(ValueId bits) {
    return builder.both(thread,
                        builder.subtract(builder.apply(Opcode::ShiftLeft, {builder.index(1), bits}), builder.index(1)));
}

ValueId Block::slotsFor(Element element, bool isSecond) {
    ValueId& array = slots[{element, isSecond}];
    if (!array) {
        array = share(element, {builder.index(threadsInBlock)});
    }
    return array;
}

Values Block::reduce(std::span<const Reducer> reducers, const Values& values, ValueId bits) {
    Values totals;
    while (totals.size() < values.size()) {
        const size_t count = isOfPair(reducers[totals.size()]) ? 2 : 1;
        const std::span own = std::span(values).subspan(totals.size(), count);
        std::ranges::copy(reduceOne(reducers.subspan(totals.size(), count), {own.begin(), own.end()}, bits),
                          std::back_inserter(totals));
    }
    return totals;
}

Values Block::reduceOne(std::span<const Reducer> reducers, const Values& values, ValueId bits) {
    Values arrays;
    for (const ValueId value : values) {
        arrays.push_back(slotsFor(builder.function.elementOf(value), !arrays.empty()));
    }
    const auto load = [&](ValueId place) {
        Values loaded;
        for (const ValueId array : arrays) {
            loaded.push_back(builder.load(array, {place}));
        }
        return loaded;
    };
    const auto store = [&](const Values& stored) {
        for (size_t slot = 0; slot < arrays.size(); ++slot) {
            builder.store(arrays[slot], {thread}, stored[slot]);
        }
    };
    const ValueId member = memberOf(bits);
    store(values);
    barrier();
    builder.loop(bits, Order::Sequential, {}, [&](ValueId step, const Values&) {
        const ValueId left = builder.subtract(builder.subtract(bits, step), builder.index(1));
        const ValueId half = builder.apply(Opcode::ShiftLeft, {builder.index(1), left});
        builder.when(builder.less(member, half), [&] {
            const Values own = load(thread);
            store(builder.combine(reducers, own, load(builder.add(thread, half))));
        });
        barrier();
        return Values{};
    });
    Values totals = load(builder.subtract(thread, member));
    barrier();
    return totals;
}

ValueId Block::broadcast(ValueId value, ValueId bits) {
    const ValueId array = slotsFor(builder.function.elementOf(value), false);
    builder.store(array, {thread}, value);
    barrier();
    const ValueId first = builder.load(array, {builder.subtract(thread, memberOf(bits))});
    barrier();
    return first;
}

void dropRepeatedBarriers(Function& function) {
    walk(function, Function::body, [&](OpId id) {
        for (const RegionId region : function[id].regions) {
            bool hasJustWaited = false;
            std::erase_if(function[region].ops, [&](OpId each) {
                const Opcode code = function[each].code;
                const bool isBarrier = code == Opcode::Barrier;
                return std::exchange(hasJustWaited, isBarrier || (hasJustWaited && isPure(code))) && isBarrier;
            });
        }
    });
}

void makeAtomic(Function& function, RegionId region, const ValueSet& arrays) {
    rewrite(function, region, [&](Builder& builder, OpId id) -> std::optional<Values> {
        const Op& op = function[id];
        if (op.code != Opcode::Accumulate || !arrays.contains(op.operands[0])) {
            return std::nullopt;
        }
        const ValueId array = op.operands[0];
        const ValueId offset = builder.offset(array, function.indicesOf(op));
        if (op.reducers[0] == Reducer::Add && bytesOf(function.elementOf(array)) >= 4) {
            builder.append({.code = Opcode::AtomicAdd, .operands = {array, offset, op.operands.back()}});
        } else {
            updateByExchange(builder, op, offset);
        }
        return Values{};
    });
}

} // namespace arrayc::gpu
