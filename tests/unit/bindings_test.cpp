#include "bindings/header.h"
#include "bindings/reserved_names.h"
#include "catch.h"

using namespace arrayc;
using ir::Element;
using Role = ir::Slot::Role;

namespace {

std::string headerOf(const ir::Signature& signature) {
    return bindings::cHeader({&signature, 1});
}

std::string headerWithScalars(const std::vector<std::string>& names) {
    ir::Signature signature = {.name = "f"};
    for (const std::string& name : names) {
        signature.slots.push_back({Role::Scalar, name, Element::Bool});
    }
    return headerOf(signature);
}

bool has(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

} // namespace

TEST_CASE("a slot's role decides how it is passed") {
    const std::string header = headerOf({.name = "update",
                                         .comment = "Two lines\nof comment.",
                                         .slots = {{Role::Size, "n", Element::I64},
                                                   {Role::Scalar, "a", Element::F32},
                                                   {Role::Input, "x", Element::U8, {"n", "n - 1"}},
                                                   {Role::Inout, "y", Element::I16, {"n"}},
                                                   {Role::Output, "", Element::F64}}});
    CHECK(has(header, "/*\n"
                      " * Two lines\n"
                      " * of comment.\n"
                      " *\n"
                      " *   x       in     u8[n, n - 1]\n"
                      " *   y       inout  i16[n]\n"
                      " *   result  out    f64\n"
                      " */\n"
                      "int update(int64_t n, float a, const uint8_t *x, int16_t *y, double *result);\n"));
}

TEST_CASE("an export without arguments has a C prototype") {
    CHECK(has(headerOf({.name = "f"}), "\n\nint f(void);\n"));
}

TEST_CASE("taken parameter names are renamed, and free ones never") {
    CHECK(has(headerWithScalars({"class", "errno", "int8_t"}), "(bool class_, bool errno_, bool int8_t_)"));
    CHECK(has(headerWithScalars({"new", "new_"}), "(bool new_2, bool new_)"));
    CHECK(has(headerWithScalars({"__x86_64__", "ARRAYC_OK"}), "(bool arg__x86_64__, bool argARRAYC_OK)"));
    CHECK(has(headerWithScalars({"", "result", ""}), "(bool result_2, bool result, bool result_3)"));
    CHECK(has(headerWithScalars({"x", "x"}), "(bool x, bool x_2)"));
}

TEST_CASE("a user's comment stays text") {
    CHECK(has(headerOf({.name = "f", .comment = "a */ b /*/ c"}), " * a * / b / * / c\n"));
    CHECK(has(headerOf({.name = "f", .comment = "/ why?\?/"}), " * / why?? /\n"));
    CHECK(has(headerOf({.name = "f", .comment = "*\r/ \\  "}), " * * / \\\n"));
    CHECK(has(headerOf({.name = "f", .comment = "Ü *\u202A\u202C/ – €"}), " * Ü * / – €\n"));
}

TEST_CASE("arrayc knows its own headers") {
    CHECK(bindings::isGeneratedHeader(bindings::cHeader({})));
    CHECK_FALSE(bindings::isGeneratedHeader("/* Mine, for use with arrayc. */\n"));
    CHECK_FALSE(bindings::isGeneratedHeader(""));
}

TEST_CASE("names of C, C++, the C library and the runtime are taken") {
    for (const char* name : {"template", "main", "malloc", "exp", "expf", "y0", "read", "NULL", "uint_fast8_t", "_init",
                             "INT64_MAX", "pthread_create", "arrayc_rt_fail", "arrayc"}) {
        INFO(name);
        CHECK(bindings::isTaken(name));
    }
    for (const char* name : {"softmax", "sum", "expo", "my_exp", "integrate_t", "f", "arrays", "stride"}) {
        INFO(name);
        CHECK_FALSE(bindings::isTaken(name));
    }
}

TEST_CASE("an export with a taken name is an error that suggests a prefix") {
    Sources sources;
    const FileId file = sources.add("a.arr", "fine free");
    Diagnostics diagnostics;
    const std::vector<ir::Signature> exports = {{"fine", {file, 0, 4}}, {"free", {file, 5, 9}}};
    bindings::checkExportNames(exports, diagnostics);
    CHECK(diagnostics.count() == 1);
    CHECK(has(diagnostics.render(sources), "a.arr:1:6: error: cannot export 'free': the C library has taken"));
    CHECK(has(diagnostics.render(sources), "--prefix"));
}
