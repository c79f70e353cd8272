// Runs the generated code on calls in a fake memory, and answers each request with one line.
// driver.py describes both formats.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "isocall.h"

enum action {
    COMPARE,
    COLLECT,
    DELIVER
};
enum {
    MAX_REGIONS = 256,
    MAX_ITEMS = 8192,
    POOL_SIZE = 1 << 22
};

static const char *const statuses[] = {
    [ISO_OK] = "ok",       [ISO_STOPPED] = "stopped", [ISO_TOO_BIG] = "too-big",
    [ISO_UNFIT] = "unfit", [ISO_FAULT] = "fault",     [ISO_MALFORMED] = "malformed",
};

struct pool {
    size_t used;
    uint8_t bytes[POOL_SIZE];
};

struct region {
    uint64_t address, size;
    uint8_t *bytes;
};

static struct iso_call call;

static struct {
    size_t count;
    struct region regions[MAX_REGIONS];
    struct pool pool;
} image;

static struct { // the latest collected outcome
    int64_t result;
    size_t count, delivered;
    struct iso_item items[MAX_ITEMS];
    struct pool pool;
} outcome;

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "driver: expected %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static uint8_t *allocate(struct pool *pool, size_t size) {
    require(size <= POOL_SIZE - pool->used, "less data");
    pool->used += size;
    return pool->bytes + pool->used - size;
}

static uint64_t read_number(void) {
    uint8_t bytes[sizeof(uint64_t)];
    require(fread(bytes, sizeof bytes, 1, stdin) == 1, "a number");
    return ISO_GET(bytes);
}

static void read_image(void) {
    image.pool.used = 0;
    image.count = read_number();
    require(image.count <= MAX_REGIONS, "fewer regions");
    for (struct region *region = image.regions; region < image.regions + image.count; region++) {
        region->address = read_number();
        region->size = read_number();
        region->bytes = allocate(&image.pool, region->size);
        require(fread(region->bytes, 1, region->size, stdin) == region->size, "a region's bytes");
    }
}

// Cuts `size` to what is mapped there.
static uint8_t *locate(uint64_t address, size_t *size) {
    for (struct region *region = image.regions; region < image.regions + image.count; region++) {
        uint64_t offset = address - region->address;
        if (offset < region->size) {
            *size = iso_min(*size, region->size - offset);
            return region->bytes + offset;
        }
    }
    *size = 0;
    return image.pool.bytes;
}

static size_t read_memory(struct iso_memory *self, uint64_t address, void *to, size_t size) {
    (void)self;
    const uint8_t *from = locate(address, &size);
    memcpy(to, from, size);
    return size;
}

static size_t write_memory(struct iso_memory *self, uint64_t address, const void *from,
                           size_t size) {
    (void)self;
    uint8_t *to = locate(address, &size);
    memcpy(to, from, size);
    return size;
}

static uint64_t cookie_alias(struct iso_aliases *self, uint64_t token) {
    (void)self;
    return ~token;
}

static uint64_t position_alias(struct iso_aliases *self, uint64_t position) {
    (void)self;
    return position >> 33;
}

static void print_bytes(const uint8_t *bytes, size_t size) {
    static char digits[2 * POOL_SIZE];
    require(size <= POOL_SIZE, "less data");
    for (size_t i = 0; i < size; i++) {
        digits[2 * i] = "0123456789abcdef"[bytes[i] >> 4];
        digits[2 * i + 1] = "0123456789abcdef"[bytes[i] & 15];
    }
    fwrite(digits, 2, size, stdout);
}

static enum iso_flow skip_item(struct iso_stream *self, const struct iso_item *item) {
    (void)self, (void)item;
    return ISO_FLOW_MORE;
}

static enum iso_flow print_item(struct iso_stream *self, const struct iso_item *item) {
    (void)self;
    printf(" %s:", iso_operations[call.form->operation].arguments[item->argument].name);
    if (item->type != ISO_TYPE_BYTES)
        printf("%s:", iso_types[item->type].name);
    print_bytes(item->data, item->size);
    fputs(item->is_fault ? "!" : item->is_last ? "" : "+", stdout);
    return ISO_FLOW_MORE;
}

static enum iso_flow keep_item(struct iso_stream *self, const struct iso_item *item) {
    require(outcome.count < MAX_ITEMS, "fewer items");
    struct iso_item *kept = &outcome.items[outcome.count++];
    *kept = *item;
    kept->data = memcpy(allocate(&outcome.pool, item->size), item->data, item->size);
    return print_item(self, item);
}

static bool next_item(struct iso_stream *self, struct iso_item *item) {
    (void)self;
    if (outcome.delivered == outcome.count)
        return false;
    *item = outcome.items[outcome.delivered++];
    return true;
}

static enum iso_status compare(void) {
    const struct iso_operation *operation = &iso_operations[call.form->operation];
    fputs(operation->name, stdout);
    for (size_t i = 0; i < operation->count; i++)
        printf(" %s=%" PRIx64, operation->arguments[i].name, call.values[i]);
    enum iso_status status = iso_put_inputs(&call, &(struct iso_stream){.put = print_item});
    if (call.refusal)
        printf(" refused=%d", call.refusal);
    return status;
}

static enum iso_status collect(void) {
    uint64_t returned = read_number();
    read_image();
    iso_collect_result(&call, returned);
    outcome.result = call.result;
    outcome.count = outcome.pool.used = 0;
    printf("%" PRIx64, (uint64_t)call.result);
    return iso_put_outputs(&call, &(struct iso_stream){.put = keep_item});
}

static enum iso_status deliver(void) {
    outcome.delivered = 0;
    enum iso_status status =
        iso_deliver(&call, outcome.result, &(struct iso_stream){.get = next_item});
    printf("%" PRIx64, iso_cut((uint64_t)call.native_result, call.abi->word_size));
    for (size_t i = 0; i < image.count; i++) {
        putchar(' ');
        print_bytes(image.regions[i].bytes, image.regions[i].size);
    }
    bool is_in_step = status == ISO_OK || status == ISO_UNFIT;
    return is_in_step && outcome.delivered < outcome.count ? ISO_MALFORMED : status;
}

static const struct iso_abi *read_abi(void) {
    char name[16] = {0};
    require(fread(name, sizeof name, 1, stdin) == 1, "an ABI's name");
    size_t i = 0;
    while (strncmp(iso_abis[i]->name, name, sizeof name) != 0)
        require(++i < ISO_ABI_COUNT, "a known ABI");
    return iso_abis[i];
}

int main(void) {
    static struct iso_scratch scratch;
    static struct iso_memory memory = {read_memory, write_memory};
    static struct iso_aliases aliases = {cookie_alias, position_alias};
    call.scratch = &scratch;
    call.memory = &memory;
    for (int action; (action = getchar()) != EOF;) {
        call.abi = read_abi();
        call.aliases = read_number() ? &aliases : NULL;
        struct iso_registers registers = {call.abi->audit_arch, (uint32_t)read_number(), {0}};
        for (size_t i = 0; i < ISO_MAX_WORDS; i++)
            registers.words[i] = read_number();
        read_image();
        iso_decode(&call, &registers);
        if (action != COMPARE)
            iso_put_inputs(&call, &(struct iso_stream){.put = skip_item});
        enum iso_status status = action == COMPARE   ? compare()
                                 : action == COLLECT ? collect()
                                                     : deliver();
        printf(status == ISO_OK ? "\n" : " %s\n", statuses[status]);
    }
    return EXIT_SUCCESS;
}
