// A struct's members as JSON, by a table of parameters. One value stands for all of a member's, and a colour's alpha
// may be left out.
#include <float.h>
#include <string.h>

#include "base/words.h"
#include "formats/scene_file/parts.h"

enum { MOST_KEYS = 127 };
static const double AS_GOOD_AS_INFINITE = 1e30; // JSON has no infinity.

static double unit(const Parameter *parameter) { return parameter->angle ? to_radians(1) : 1; }

static double load(const Parameter *parameter, const void *values, size_t index) {
    const void *member = (const char *)values + parameter->offset;
    switch (parameter->type) {
    case PARAMETER_FLOAT: return (double)((const float *)member)[index];
    case PARAMETER_DOUBLE: return ((const double *)member)[index];
    case PARAMETER_FLAG: return ((const bool *)member)[index];
    default: return ((const uint32_t *)member)[index];
    }
}

static void store(const Parameter *parameter, void *values, size_t index, double value) {
    void *member = (char *)values + parameter->offset;
    switch (parameter->type) {
    case PARAMETER_FLOAT: ((float *)member)[index] = (float)value; break;
    case PARAMETER_DOUBLE: ((double *)member)[index] = value; break;
    case PARAMETER_FLAG: ((bool *)member)[index] = value != 0; break;
    case PARAMETER_WHOLE: ((uint32_t *)member)[index] = (uint32_t)value; break;
    }
}

static bool read_choice(const Parameter *parameter, const json_t *json, double *value, firn_error *error) {
    const char *text = json_is_string(json) ? json_string_value(json) : "";
    error_set(error, "must be one of");
    for (size_t i = 0; parameter->choices[i]; i++) {
        *value = (double)i;
        if (strcmp(text, parameter->choices[i]) == 0) return true;
        error_set(error, "%s%s \"%s\"", error->message, i > 0 ? "," : "", parameter->choices[i]);
    }
    return false;
}

static bool read_value(const Parameter *parameter, const json_t *json, double *value, firn_error *error) {
    if (parameter->choices) return read_choice(parameter, json, value, error);
    if (parameter->type == PARAMETER_FLAG) {
        *value = json_is_true(json);
        return json_is_boolean(json) || error_set(error, "must be true or false");
    }
    double number = json_number_value(json);
    if (!json_is_number(json)) return error_set(error, "must be %s", parameter->count > 1 ? "numbers" : "a number");
    if ((float)number < parameter->low || (float)number > parameter->high)
        return error_set(error, "%g is not between %g and %g", number, (double)parameter->low, (double)parameter->high);
    *value = number * unit(parameter);
    return parameter->type != PARAMETER_WHOLE || number == floor(number) || error_set(error, "must be a whole number");
}

static bool read_parameter(const Parameter *parameter, const json_t *json, void *values, firn_error *error) {
    size_t without_alpha = parameter->count == 4 ? 3 : parameter->count;
    size_t count = json_is_array(json) ? json_array_size(json) : without_alpha;
    if (count != parameter->count && count != without_alpha)
        return error_set(error, "must have %zu values, not %zu", without_alpha, count);
    for (size_t i = 0; i < count; i++) {
        double value;
        if (!read_value(parameter, json_is_array(json) ? json_array_get(json, i) : json, &value, error)) return false;
        store(parameter, values, i, value);
    }
    return true;
}

bool read_parameters(Document *document, const json_t *object, const Parameter *table, const char *const other_keys[],
                     void *values) {
    const char *keys[MOST_KEYS + 1] = {}, **end = keys;
    for (const Parameter *parameter = table; parameter->name; parameter++) *end++ = parameter->name;
    while (other_keys && *other_keys) *end++ = *other_keys++;
    if (other_keys) document_allow_keys(document, object, keys);
    for (const Parameter *parameter = table; parameter->name; parameter++) {
        const json_t *json = document_member(object, parameter->name);
        if (json && !read_parameter(parameter, json, values, &document->cause))
            document_blame(document, object, parameter->name);
    }
    return !document->failed;
}

json_t *write_number(double value) {
    if (isinf(value)) return json_real(copysign(AS_GOOD_AS_INFINITE, value));
    return value == floor(value) && fabs(value) < 1e15 ? json_integer((json_int_t)value) : json_real(value);
}

// With the fewest digits that read back as the same value.
static json_t *write_value(const Parameter *parameter, double value) {
    if (parameter->choices) return json_string(parameter->choices[(size_t)value]);
    if (parameter->type == PARAMETER_FLAG) return json_boolean(value != 0);
    double shown = value / unit(parameter);
    for (int digits = 1; digits <= FLT_DECIMAL_DIG && isnormal(shown); digits++) {
        double scale = pow(10, digits - 1 - floor(log10(fabs(shown)))), rounded = round(shown * scale) / scale;
        double read = rounded * unit(parameter);
        if ((parameter->type == PARAMETER_FLOAT ? (double)(float)read : read) == value) return write_number(rounded);
    }
    return write_number(shown);
}

json_t *write_parameters(const Parameter *table, const void *values, const void *usual) {
    json_t *object = json_object();
    for (const Parameter *parameter = table; parameter->name; parameter++) {
        json_t *array = json_array();
        bool differs = false;
        for (size_t i = 0; i < parameter->count; i++) {
            differs |= load(parameter, values, i) != load(parameter, usual, i);
            json_array_append_new(array, write_value(parameter, load(parameter, values, i)));
        }
        if (differs) json_object_set(object, parameter->name, parameter->count > 1 ? array : json_array_get(array, 0));
        json_decref(array);
    }
    return object;
}
