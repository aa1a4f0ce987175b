// `ReadRun` and `WriteRun`: a matrix with a row for each lane, whose columns are the vectors.

#include "codegen/instructions.h"

#include <llvm/Analysis/VectorUtils.h>

namespace arrayc::codegen {

using llvm::Value;
using Vectors = llvm::SmallVector<Value*>;

namespace {

/// The cheap shuffles stay within this many bytes of a vector, and a load or store can take such a piece of one.
constexpr int pieceBytes = 16;

class Run {
public:
    Run(llvm::IRBuilder<>& builder, ir::Type type, size_t length, llvm::ArrayRef<Value*> operands)
        : builder(builder), lanes(type.lanes), length(static_cast<int>(length)),
          side(std::min(this->length, pieceBytes / ir::bytesOf(type.element))),
          element(storedTypeFor(builder.getContext(), type)->getScalarType()), alignment(ir::bytesOf(type.element)),
          start(builder.CreateGEP(element, operands[0], operands[1])), stride(operands[2]) {}

    Vectors read() {
        Vectors columns;
        if (isDense()) {
            Value* all = builder.CreateAlignedLoad(vectorOf(lanes * length), start, alignment);
            for (int column = 0; column < length; ++column) {
                columns.push_back(builder.CreateShuffleVector(all, llvm::createStrideMask(column, length, lanes)));
            }
            return columns;
        }
        std::vector<Vectors> pieces(length);
        forEachPiece([&](int vector, int, Value* address) {
            pieces[vector].push_back(builder.CreateAlignedLoad(vectorOf(side), address, alignment));
        });
        for (const Vectors& parts : pieces) {
            columns.push_back(parts.size() == 1 ? parts[0] : llvm::concatenateVectors(builder, parts));
        }
        return transposeSquares(columns);
    }

    void write(Vectors columns) {
        for (Value*& column : columns) {
            column = builder.CreateZExtOrBitCast(column, vectorOf(lanes));
        }
        if (isDense()) {
            builder.CreateAlignedStore(builder.CreateShuffleVector(llvm::concatenateVectors(builder, columns),
                                                                   llvm::createInterleaveMask(lanes, length)),
                                       start, alignment);
            return;
        }
        const Vectors rows = transposeSquares(columns);
        forEachPiece([&](int vector, int firstLane, Value* address) {
            builder.CreateAlignedStore(
                builder.CreateShuffleVector(rows[vector], llvm::createSequentialMask(firstLane, side, 0)), address,
                alignment);
        });
    }

private:
    [[nodiscard]] llvm::Type* vectorOf(int count) const { return llvm::FixedVectorType::get(element, count); }
    [[nodiscard]] bool isDense() const { return stride == builder.getInt64(length) && length <= ir::longestDenseRun; }

    /// Visits the rows of each square of the matrix, with their places in the vectors. Those of one lane come together,
    /// since the lanes may compete for a set of the cache.
    void forEachPiece(llvm::function_ref<void(int, int, Value*)> visit) {
        Value* row = start;
        for (int lane = 0; lane < lanes; ++lane) {
            for (int column = 0; column < length; column += side) {
                visit(column + lane % side, lane - lane % side, builder.CreateConstGEP1_64(element, row, column));
            }
            row = builder.CreateGEP(element, row, stride);
        }
    }

    /// Interleaving the first half of a square's rows with the second, once for each bit of its side, transposes it.
    Vectors transposeSquares(Vectors vectors) {
        const int half = side / 2;
        for (int round = 1; round < side; round *= 2) {
            Vectors next;
            for (int vector = 0; vector < length; ++vector) {
                const int source = vector - vector % side + vector % side / 2;
                llvm::SmallVector<int> picks;
                for (int lane = 0; lane < lanes; ++lane) {
                    picks.push_back(lane % 2 * lanes + lane - lane % side + vector % 2 * half + lane % side / 2);
                }
                next.push_back(builder.CreateShuffleVector(vectors[source], vectors[source + half], picks));
            }
            vectors = next;
        }
        return vectors;
    }

    llvm::IRBuilder<>& builder;
    int lanes;
    int length;
    /// Of a square.
    int side;
    llvm::Type* element;
    llvm::Align alignment;
    Value* start;
    Value* stride;
};

} // namespace

Vectors emitRun(llvm::IRBuilder<>& builder, const ir::Function& function, const ir::Op& op,
                llvm::ArrayRef<Value*> operands) {
    if (op.code == ir::Opcode::WriteRun) {
        const llvm::ArrayRef<Value*> written = operands.drop_front(3);
        Run(builder, function.typeOf(op.operands.back()), written.size(), operands).write(Vectors(written));
        return {};
    }
    const ir::Type type = function.typeOf(op.result());
    Vectors columns = Run(builder, type, op.results.size(), operands).read();
    for (Value*& column : columns) {
        column = type.element == ir::Element::Bool ? builder.CreateIsNotNull(column) : column;
    }
    return columns;
}

} // namespace arrayc::codegen
