// The functions that this calls are those of `runtime/gpu/abi.h`.

#include "analysis/effects.h"
#include "gpu/gpu.h"
#include "gpu/words.h"
#include "ir/memory.h"

namespace arrayc::gpu {

using namespace ir;

namespace {

/// As `arrayc_rt_device_view` takes them.
enum class Origin : uint8_t { Input, Inout, Output, Table };
static_assert(Role::Input < Role::Inout && static_cast<int>(Role::Output) == static_cast<int>(Origin::Output));

/// Whether it must not run once a kernel has failed. A C function may trap on what a check would have kept from it.
bool mustFollowChecks(const Op& op) {
    return op.code == Opcode::Print || op.code == Opcode::Trace || op.code == Opcode::Extern;
}

class Binder {
public:
    explicit Binder(Function& function) : function(function) {
        walk(function, Function::body, [&](OpId id) {
            const Op& op = function[id];
            kernelsAssert = kernelsAssert || (op.code == Opcode::Launch && op.status == Status::Assert);
            if (op.code == Opcode::Launch || op.code == Opcode::Detach) {
                std::ranges::copy_if(op.operands, std::inserter(inBuffers, inBuffers.end()),
                                     [&](ValueId value) { return function.typeOf(value).isArray; });
            } else if (op.code == Opcode::View && !staysOnHost(op)) {
                inBuffers.insert(op.result());
            }
        });
    }

    std::optional<Values> visit(Builder& builder, OpId id) {
        const Op& op = function[id];
        if (definesArray(op.code)) {
            return inBuffers.contains(op.result()) ? std::optional(define(builder, id)) : std::nullopt;
        }
        if (op.code == Opcode::Snapshot) {
            snapshots[op.operands[1]] = op.operands[0];
            return Values{op.operands[1]};
        }
        if (op.code == Opcode::Launch) {
            launch(builder, op);
            return Values{};
        }
        if (op.code == Opcode::Enter) {
            builder.append(call("enter", {}));
            return std::nullopt;
        }
        if (isLoop(op.code) || sorts(op.code) || mustFollowChecks(op)) {
            const bool isWholeOnHost = !needsBuffers(id);
            if (mayNeverEnd(id) || (isWholeOnHost && contains(function, id, mustFollowChecks))) {
                builder.append(call("check", {}));
            }
            return isWholeOnHost ? std::optional(runOnHost(builder, id)) : std::nullopt;
        }
        const bool usesBuffer = analysis::touchesArray(function, op) && inBuffers.contains(op.operands[0]);
        return usesBuffer ? std::optional(useBuffer(builder, op)) : std::nullopt;
    }

private:
    /// Strides, and a complex scalar, are passed like scalars.
    [[nodiscard]] bool staysOnHost(const Op& view) const {
        const Values& parameters = function[Function::body].parameters;
        const size_t position = std::ranges::find(parameters, view.operands.back()) - parameters.begin();
        return position < parameters.size() && function.signature.slots[position].isOnHost();
    }

    /// An assertion in a kernel may be what ends the loop, or keeps its count small.
    [[nodiscard]] bool mayNeverEnd(OpId id) const {
        return kernelsAssert && contains(function, id, [&](const Op& op) {
                   return op.code == Opcode::While || (isLoop(op.code) && !function.isConstant(op.operands[0]));
               });
    }

    [[nodiscard]] bool needsBuffers(OpId id) const {
        return contains(function, id, [&](const Op& op) {
            return op.code == Opcode::Launch || (definesArray(op.code) && inBuffers.contains(op.result()));
        });
    }

    /// The `packed` operands go to the runtime as one array.
    static Op call(std::string name, Values operands, const Values& packed = {}) {
        operands.insert(operands.end(), packed.begin(), packed.end());
        return {.code = Opcode::DeviceCall,
                .operands = std::move(operands),
                .number = static_cast<int>(packed.size()),
                .text = std::move(name)};
    }

    /// Gives the array that stands for the operation's result, which still tells its shape and its address.
    Values define(Builder& builder, OpId id) {
        const Op& op = function[id];
        const ValueId array = op.result();
        const Type handle = Type::scalar(Element::Pointer);
        if (op.code == Opcode::Allocate) {
            handles[array] = builder.produce(call("allocate", {bytesOfArray(builder, array)}), handle);
            Op view = {.code = Opcode::View, .operands = op.operands, .role = Role::Adopted};
            view.operands.push_back(handles[array]);
            const ValueId shown = builder.produce(std::move(view), function.typeOf(array));
            handles[shown] = handles[array];
            inBuffers.insert(shown);
            return {shown};
        }
        function[builder.region].ops.push_back(id);
        if (op.role == Role::Adopted) {
            handles[array] = op.operands.back();
            return {array};
        }
        const Origin origin =
            op.code == Opcode::Table || staysOnHost(op) ? Origin::Table : static_cast<Origin>(op.role);
        const Values strides = function.stridesOf(array);
        Values layout = {builder.index(bytesOf(function.elementOf(array))), builder.index(std::ssize(strides))};
        for (size_t axis = 0; axis < strides.size(); ++axis) {
            layout.insert(layout.end(), {op.operands[axis], strides[axis]});
        }
        const Values span = {builder.index(static_cast<int64_t>(origin)), addressOfArray(builder, array),
                             bytesBelowArray(builder, array), bytesOfArray(builder, array)};
        handles[array] = builder.produce(call("view", span, layout), handle);
        if (op.code == Opcode::View && snapshots.contains(op.operands.back())) {
            builder.append(call("snapshot", {handles[array], toWord(builder, snapshots.at(op.operands.back()))}));
        }
        return {array};
    }

    void launch(Builder& builder, const Op& op) {
        Values words = op.operands;
        for (ValueId& word : words) {
            word = handles.contains(word) ? handles.at(word) : word;
        }
        builder.append(call("launch", {builder.index(op.number)}, words));
    }

    /// One element at a time leaves the array where it is.
    Values useBuffer(Builder& builder, const Op& op) {
        const ValueId handle = handles.at(op.operands[0]);
        if (op.code == Opcode::Detach) {
            return {handle};
        }
        if (op.code == Opcode::Free) {
            builder.append(call("free", {handle}));
            return {};
        }
        const Element element = function.elementOf(op.operands[0]);
        const ValueId bytes = builder.index(bytesOf(element));
        const ValueId offset = builder.multiply(op.operands[1], bytes);
        if (op.code == Opcode::Write) {
            builder.append(call("put", {handle, offset, bytes, toWord(builder, op.operands.back())}));
            return {};
        }
        return {fromWord(builder, builder.produce(call("get", {handle, offset, bytes}), Type::scalar(Element::I64)),
                         element)};
    }

    Values runOnHost(Builder& builder, OpId id) {
        const analysis::Effects effects = analysis::effectsOf(function, id);
        Mapping mapping;
        for (const ValueId array : freeValues(function, id)) {
            if (inBuffers.contains(array)) {
                const ValueId writes = builder.index(effects.writes.contains(array) ? 1 : 0);
                Op view = {.code = Opcode::View, .operands = function.shapeOf(array), .role = Role::Inout};
                view.operands.push_back(
                    builder.produce(call("open", {handles.at(array), writes}), Type::scalar(Element::Pointer)));
                mapping.set(array, builder.produce(std::move(view), function.typeOf(array)));
            }
        }
        clone(builder, id, mapping);
        return mapping(function[id].results);
    }

    Function& function;
    bool kernelsAssert = false;
    ValueSet inBuffers;
    std::unordered_map<ValueId, ValueId> handles;
    /// For the pointer of an input, whether a result would overwrite it.
    std::unordered_map<ValueId, ValueId> snapshots;
};

} // namespace

void bindBuffers(Function& function) {
    Binder binder(function);
    rewriteOutermost(function, Function::body, [&](Builder& builder, OpId id) { return binder.visit(builder, id); });
}

} // namespace arrayc::gpu
