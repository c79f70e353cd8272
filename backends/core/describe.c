#include "describe.h"

static void describe_set(struct iso_text *text, const struct iso_set *set, uint64_t value) {
    const char *separator = "";
    uint64_t rest = value, named = 0;
    for (size_t i = 0; i < set->count; i++) {
        const struct iso_name *name = &set->names[i];
        if ((name->mask & named) == 0 && (value & name->mask) == name->bits) {
            iso_text_add(text, separator);
            iso_text_add(text, name->name);
            separator = "|";
            named |= name->mask;
            rest &= ~name->mask;
        }
    }
    if (rest == 0 && named != 0)
        return;
    iso_text_add(text, separator);
    if (set->is_flags)
        iso_text_number(text, rest, 16);
    else
        iso_text_signed(text, (int64_t)rest);
}

static const char *special_name(enum iso_kind kind, uint64_t value) {
    switch (kind) {
    case ISO_KIND_FD:
    case ISO_KIND_CLOSED_FD:
        if (value == ISO_CLASS_PRIVATE)
            return "private";
        return value == (uint64_t)ISO_AT_FDCWD ? "AT_FDCWD" : NULL;
    case ISO_KIND_PID:
        return value == ISO_CLASS_SELF ? "self" : NULL;
    case ISO_KIND_HANDLER:
        if (value == ISO_SIG_DFL)
            return "SIG_DFL";
        return value == ISO_SIG_IGN ? "SIG_IGN" : "<handler>";
    case ISO_KIND_CAPACITY:
    case ISO_KIND_ROOM:
        return value ? "<capacity>" : "0";
    case ISO_KIND_MEASURE:
        return value == ISO_CLASS_WHOLE ? "<whole>" : NULL;
    case ISO_KIND_COOKIE:
        return "<cookie>";
    case ISO_KIND_OUTPUT:
        return value ? "<output>" : "NULL";
    case ISO_KIND_ADDRESS:
    case ISO_KIND_PATH:
    case ISO_KIND_STRING:
    case ISO_KIND_INPUT:
    case ISO_KIND_INPUT_OUTPUT:
        return value ? "<address>" : "NULL";
    default:
        return NULL;
    }
}

void iso_describe_value(struct iso_text *text, enum iso_kind kind, unsigned set, uint64_t value) {
    const char *name = special_name(kind, value);
    if (name)
        iso_text_add(text, name);
    else if (kind == ISO_KIND_SET)
        describe_set(text, &iso_sets[set], value);
    else if (kind == ISO_KIND_HEX || kind == ISO_KIND_OCTAL)
        iso_text_number(text, value, kind == ISO_KIND_HEX ? 16 : 8);
    else if (kind == ISO_KIND_WAIT_MASK || kind == ISO_KIND_SIGNAL_MASK)
        iso_text_number(text, value, 16);
    else if (kind == ISO_KIND_UNSIGNED)
        iso_text_number(text, value, 10);
    else
        iso_text_signed(text, (int64_t)value);
}

void iso_describe_field(struct iso_text *text, const struct iso_field *field,
                        const uint8_t *shadow) {
    const uint8_t *bytes = shadow + field->offset;
    size_t size = field->size;
    if (field->kind == ISO_KIND_BYTES || field->kind == ISO_KIND_TEXT) {
        while (field->kind == ISO_KIND_TEXT && size > 0 && bytes[size - 1] == 0)
            size--;
        iso_text_quoted(text, bytes, size);
        return;
    }
    uint64_t value = iso_get(bytes, size);
    iso_describe_value(text, field->kind, field->set,
                       field->is_signed ? iso_extend_sign(value, size) : value);
}

static void describe_struct(struct iso_text *text, const struct iso_type *type,
                            const uint8_t *shadow) {
    if (type->is_scalar) {
        iso_describe_field(text, &type->fields[0], shadow);
        return;
    }
    for (size_t i = 0; i < type->count; i++) {
        iso_text_add(text, i ? ", " : "{");
        iso_text_add(text, type->fields[i].name);
        iso_text_add(text, "=");
        iso_describe_field(text, &type->fields[i], shadow);
    }
    iso_text_add(text, "}");
}

static void describe_structs(struct iso_text *text, const struct iso_item *item) {
    const struct iso_type *type = &iso_types[item->type];
    size_t count = item->size / type->size;
    bool is_list = count != 1 || type->is_scalar;
    iso_text_add(text, is_list ? "[" : "");
    for (size_t i = 0; i < count; i++) {
        iso_text_add(text, i ? ", " : "");
        describe_struct(text, type, item->data + (i * type->size));
    }
    iso_text_add(text, is_list ? "]" : "");
}

void iso_describe_item(struct iso_text *text, const struct iso_item *item) {
    if (item->size > 0 || !item->is_fault) {
        if (item->type == ISO_TYPE_BYTES)
            iso_text_quoted(text, item->data, item->size);
        else
            describe_structs(text, item);
    }
    if (item->is_fault)
        iso_text_add(text, "<bad address>");
    else if (!item->is_last)
        iso_text_add(text, "...");
}

void iso_describe_argument(struct iso_text *text, const struct iso_record *record, unsigned index) {
    const struct iso_argument *argument = &iso_operations[record->operation].arguments[index];
    uint64_t value = record->values[index];
    bool is_capacity = argument->kind == ISO_KIND_CAPACITY || argument->kind == ISO_KIND_ROOM;
    if (record->previews[index].data && value != 0)
        iso_describe_item(text, &record->previews[index]);
    else if (is_capacity && argument->is_compared)
        iso_text_number(text, value, 10);
    else if (is_capacity || argument->is_compared)
        iso_describe_value(text, argument->kind, argument->set, value);
    else
        iso_text_add(text, "<ignored>");
}

void iso_describe_result(struct iso_text *text, const struct iso_record *record) {
    const struct iso_argument *result = &iso_operations[record->operation].result;
    if (iso_is_error(record->result))
        iso_describe_value(text, ISO_KIND_SET, ISO_SET_ERRNO, (uint64_t)-record->result);
    else
        iso_describe_value(text, result->kind, result->set, (uint64_t)record->result);
}

void iso_describe_call(struct iso_text *text, const struct iso_record *record) {
    const struct iso_operation *operation = &iso_operations[record->operation];
    iso_text_add(text, operation->name);
    if (record->syscall) {
        iso_text_add(text, ".");
        iso_text_add(text, record->syscall);
    }
    iso_text_add(text, "(");
    const char *separator = "";
    for (unsigned i = 0; i < operation->count; i++) {
        if (operation->arguments[i].kind == ISO_KIND_PACKING)
            continue;
        iso_text_add(text, separator);
        separator = ", ";
        iso_text_add(text, operation->arguments[i].name);
        iso_text_add(text, "=");
        iso_describe_argument(text, record, i);
    }
    iso_text_add(text, ")");
    if (record->has_result) {
        iso_text_add(text, " = ");
        iso_describe_result(text, record);
    }
}
