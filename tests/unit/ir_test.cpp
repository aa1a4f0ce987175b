#include "catch.h"
#include "ir/fold.h"
#include "ir/printer.h"
#include "ir/verifier.h"
#include "ir/walk.h"

#include <cmath>

using namespace arrayc::ir;

namespace {

struct Fixture {
    Function function;
    Builder builder{function, Function::body};
    ValueId count = function.addParameter(Function::body, Type::scalar(Element::I64));

    ValueId constant(Element element, double value) { return builder.number(Type::scalar(element), value); }
    [[nodiscard]] bool breaks(std::string_view rule) const {
        return verify(function).value_or(Problem{}).text.find(rule) != std::string::npos;
    }
};

} // namespace

TEST_CASE_METHOD(Fixture, "integer constants wrap and round down") {
    CHECK(builder.add(constant(Element::I8, 127), constant(Element::I8, 1)) == constant(Element::I8, -128));
    CHECK(builder.floorDivide(builder.index(-7), builder.index(2)) == builder.index(-4));
    CHECK(builder.floorDivide(builder.index(INT64_MIN), builder.index(-1)) == builder.index(INT64_MIN));
    CHECK(builder.apply(Opcode::Modulo, {builder.index(7), builder.index(-3)}) == builder.index(-2));
    CHECK(builder.apply(Opcode::RangeCount, {builder.index(INT64_MIN), builder.index(INT64_MAX), builder.index(1)}) ==
          builder.index(INT64_MAX));
    CHECK(function[Function::body].ops.empty());
}

TEST_CASE_METHOD(Fixture, "float constants saturate when they become integers") {
    CHECK(builder.convert(constant(Element::F64, 1e30), Element::U8) == constant(Element::U8, 255));
    CHECK(builder.convert(constant(Element::F64, -INFINITY), Element::I64) == builder.index(INT64_MIN));
    CHECK(builder.convert(constant(Element::F32, NAN), Element::I32) == constant(Element::I32, 0));
}

TEST_CASE_METHOD(Fixture, "only -0.0 is the identity of float addition") {
    const ValueId x = function.addParameter(Function::body, Type::scalar(Element::F32));
    CHECK(builder.add(x, constant(Element::F32, -0.0)) == x);
    CHECK(builder.add(x, constant(Element::F32, 0.0)) != x);
    CHECK(builder.multiply(x, constant(Element::F32, 0.0)) != constant(Element::F32, 0.0));
}

TEST_CASE_METHOD(Fixture, "the verifier finds a value that is used outside its region") {
    ValueId index;
    builder.forEach({count}, [&](const Values& indices) { index = indices[0]; });
    CHECK(!verify(function));
    builder.add(index, count);
    CHECK(breaks("not defined there"));
}

TEST_CASE_METHOD(Fixture, "the verifier finds operands of different types") {
    builder.add(count, function.addParameter(Function::body, Type::scalar(Element::I32)));
    CHECK(breaks("wrong types"));
}

TEST_CASE_METHOD(Fixture, "the verifier finds an access of the wrong rank") {
    builder.load(builder.allocate(Element::F32, {count, count}), {count});
    CHECK(breaks("index for each axis"));
}

TEST_CASE_METHOD(Fixture, "the verifier finds a value carried between independent iterations") {
    const std::array carried = {Accumulator{.initial = count}};
    builder.loop(count, Order::Independent, carried, [](ValueId index, const Values&) { return Values{index}; });
    CHECK(breaks("carries a value"));
}

TEST_CASE_METHOD(Fixture, "a copy of a loop defines values of its own") {
    const std::array sum = {Accumulator{Reducer::Add, builder.index(0)}};
    const ValueId total = builder.loop(count, Order::Independent, sum, [&](ValueId index, const Values&) {
        return Values{builder.multiply(index, count)};
    })[0];
    Mapping mapping;
    clone(builder, function[total].definition, mapping);
    CHECK(!verify(function));
    CHECK(mapping(total) != total);
    CHECK(freeValues(function, function[mapping(total)].definition) == Values{count});
    CHECK(print(function).find("loop.independent.add") != std::string::npos);
}
