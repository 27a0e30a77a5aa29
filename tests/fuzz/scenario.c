// The input is a scenario file. Lines at its start that begin with @ are overrides: @model.noise=2
#include "fuzz.h"

#include <string.h>

enum { MOST_OVERRIDES = 4 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    REQUIRE(text);
    Override overrides[MOST_OVERRIDES];
    size_t count = 0;
    char *rest = text;
    while (count < MOST_OVERRIDES && *rest == '@' && strchr(rest, '\n')) {
        char *value = strsep(&rest, "\n") + 1;
        char *path = strsep(&value, "=");
        overrides[count++] = (Override){path, value ? value : ""};
    }
    size_t skipped = (size_t)(rest - text);
    Error error = {0};
    Scenario *scenario =
        scenario_load(fuzz_file(data + skipped, size - skipped), overrides, count, &FUZZ_WARNER, &error);
    if (scenario)
        fuzz_require_sound(scenario);
    else
        fuzz_require_refusal(&error);
    scenario_free(scenario);
    free(text);
    return 0;
}
