#include "base/options.h"
#include "base/memory.h"
#include "support/program.h"

static const Option OPTIONS[] = {
    {"output", OPTION_TEXT, "FILE", .help = "Where to write", .letter = 'o'},
    {"force", OPTION_FLAG, .help = "Replace", .letter = 'f'},
    {"count", OPTION_WHOLE, "N", .help = "How many", .least = 1, .most = 1e9},
    {"zoom", OPTION_NUMBER, "Z", .help = "How near", .least = -2, .most = 8},
    {"color", OPTION_CHOICE, "species|heading|speed", .help = "What the colour shows"},
    {0},
};
static const Usage USAGE = {"tool go", "FILE", 1, 2, "Go somewhere", NULL, "tool go a\ntool go b", OPTIONS};

static Arguments *parse(const char *const *words, Error *error) {
    int count = 0;
    while (words[count]) count++;
    Arguments *arguments = scratch_allocate(sizeof *arguments);
    return arguments_parse(&USAGE, count, (char *const *)words, arguments, error) ? arguments : NULL;
}

static Arguments *accepted(const char *const *words) {
    Error error = {0};
    Arguments *arguments = parse(words, &error);
    cr_assert_not_null(arguments, "%s", error.message);
    return arguments;
}

static void expect_refusal(const char *const *words, const char *message) {
    Error error = {0};
    cr_assert_null(parse(words, &error), "accepted, instead of: %s", message);
    cr_assert_eq(error.kind, ERROR_INPUT);
    ASSERT_CONTAINS(error.message, message);
}

Test(options, every_spelling_of_a_value_is_the_same) {
    const char *const *spellings[] = {WORDS("a", "--output", "x=y"), WORDS("--output=x=y", "a"),
                                      WORDS("-o", "x=y", "a"), WORDS("a", "-ox=y"),
                                      WORDS("-o", "first", "a", "-o=x=y")};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const Arguments *arguments = accepted(spellings[i]);
        cr_assert_str_eq(arguments_text(arguments, "output"), "x=y");
        cr_assert_eq(arguments->operand_count, 1);
        cr_assert_str_eq(arguments->operands[0], "a");
    }
}

Test(options, values_are_typed_and_missing_ones_fall_back) {
    const Arguments *arguments = accepted(WORDS("a", "--count", "1e6", "--zoom", "-1.5", "--color", "speed"));
    cr_assert_eq(arguments_whole(arguments, "count", 0), 1000000);
    cr_assert_eq(arguments_number(arguments, "zoom", 0), -1.5);
    cr_assert_eq(arguments_choice(arguments, "color", 0), 2);
    cr_assert_not(arguments_has(arguments, "force"));
    cr_assert_eq(arguments_whole(accepted(WORDS("a")), "count", 7), 7);
}

Test(options, a_dash_and_everything_after_two_dashes_are_operands) {
    const Arguments *arguments = accepted(WORDS("-", "--", "--help"));
    cr_assert_not(arguments->help);
    cr_assert_str_eq(arguments->operands[0], "-");
    cr_assert_str_eq(arguments->operands[1], "--help");
}

Test(options, a_value_may_begin_with_a_dash) {
    for (const char *const *value = WORDS("-", "-1", "-3:", "-file"); *value; value++)
        cr_assert_str_eq(arguments_text(accepted(WORDS("a", "-o", *value)), "output"), *value);
    cr_assert_str_eq(arguments_text(accepted(WORDS("a", "-o=-f")), "output"), "-f");
}

Test(options, mistakes_are_named) {
    expect_refusal(WORDS("a", "--froce"), "did you mean \"--force\"?");
    expect_refusal(WORDS("a", "-output", "x"), "did you mean \"--output\"?");
    expect_refusal(WORDS("a", "-x"), "see `tool go --help`");
    expect_refusal(WORDS("a", "--force=yes"), "--force takes no value");
    expect_refusal(WORDS("a", "-o"), "--output needs a value");
    expect_refusal(WORDS("a", "-o", "--force"), "--output needs a value");
    expect_refusal(WORDS("a", "-o", "-f"), "--output needs a value");
    expect_refusal(WORDS("a", "--output="), "--output needs a value");
    expect_refusal(WORDS("a", "--count", "2.5"), "must be a whole number");
    expect_refusal(WORDS("a", "--count", "0"), "at least 1");
    expect_refusal(WORDS("a", "--zoom", "9"), "at most 8");
    expect_refusal(WORDS("a", "--zoom", "nan"), "must be a number");
    expect_refusal(WORDS("a", "--color", "spe"), "one of species|heading|speed");
    expect_refusal(WORDS("--force"), "needs FILE");
    expect_refusal(WORDS("a", "b", "c"), "unexpected argument \"c\"");
}

Test(options, help_wins_over_mistakes_and_lists_everything) {
    cr_assert(accepted(WORDS("--nonsense", "-h"))->help);
    enum { PAGE_BYTES = 4096 };
    char *page = scratch_allocate(PAGE_BYTES);
    FILE *stream = fmemopen(page, PAGE_BYTES, "w");
    usage_write(&USAGE, stream);
    fclose(stream);
    ASSERT_CONTAINS(page, "Usage: tool go FILE [OPTIONS]\n");
    ASSERT_CONTAINS(page, "  -o, --output FILE       Where to write\n");
    ASSERT_CONTAINS(page, "Examples:\n  tool go a\n  tool go b\n");
}
